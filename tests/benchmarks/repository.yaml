# The files of a generated repository. SET and NUMBER_HERE are filled in, so no two are the same.
.github/workflows/SET-ci.yml: |
  name: Tests of SET
  on: {push: {branches: [main]}, pull_request: {}}
  permissions: {contents: read}
  jobs:
    test:
      runs-on: ${{ matrix.os }}
      strategy:
        matrix: {os: [ubuntu-latest, macos-latest], python: ["3.11", "3.12"]}
      steps:
        - uses: actions/checkout@v5
        - uses: actions/setup-python@v5
          with: {python-version: "${{ matrix.python }}"}
        - run: pip install -e '.[test]'
        - run: |
            pytest --junitxml=report-NUMBER_HERE.xml
            if [ -s coverage.txt ]; then
              echo "total=$(tail -n 1 coverage.txt | cut -d' ' -f2)" >> "$GITHUB_OUTPUT"
            fi
        - uses: actions/upload-artifact@v4
          with: {name: report, path: "*.xml"}

.github/workflows/SET-triage.yml: |
  name: Triage of SET
  on:
    issues: {types: [opened]}
    issue_comment: {types: [created]}
    workflow_dispatch: {inputs: {number: {required: true}}}
  permissions: {contents: write, issues: write}
  jobs:
    triage:
      if: ${{ !github.event.issue.pull_request }}
      runs-on: ubuntu-latest
      env:
        GH_TOKEN: ${{ github.token }}
        NUMBER: ${{ github.event.issue.number || inputs.number }}
      steps:
        - uses: actions/checkout@v5
        - id: issue
          run: |
            # NUMBER_HERE
            gh issue view "$NUMBER" --json title,body,labels > issue.json
            for field in title body; do
              jq -r ".$field" issue.json | head -c 4000 > "$field.txt"
            done
            if jq -e '.labels | length > 0' issue.json; then
              echo "sorted=true" >> "$GITHUB_OUTPUT"
            fi
        - name: Triage
          if: steps.issue.outputs.sorted != 'true'
          uses: anthropics/claude-code-action@v1
          with:
            anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
            github_token: ${{ github.token }}
            allowed_non_write_users: "*"
            claude_args: --allowedTools "Read,Bash(gh:*)"
            prompt: Read title.txt and body.txt, and label issue ${{ env.NUMBER }}.

.github/workflows/SET-review.yml: |
  name: Review of SET
  on:
    pull_request_target: {types: [opened, synchronize]}
  permissions: {contents: read, pull-requests: write}
  jobs:
    review:
      runs-on: ubuntu-latest
      steps:
        - uses: actions/checkout@v5
        - run: pip install openai
        - run: python scripts/SET_review.py > review.md
          env:
            GH_TOKEN: ${{ github.token }}
            OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
            NUMBER: ${{ github.event.pull_request.number }}
        - uses: actions/github-script@v8
          with:
            script: |
              const body = require('fs').readFileSync('review.md', 'utf8').trim();
              if (body) {
                await github.rest.issues.createComment({...context.repo, issue_number: context.issue.number, body});
              }

scripts/SET_review.py: |
  import os
  import subprocess

  from openai import OpenAI

  LIMIT = NUMBER_HERE


  def changes(number):
      done = subprocess.run(["gh", "pr", "diff", number], capture_output=True, text=True)
      files = {}
      for piece in done.stdout.split("diff --git ")[1:]:
          name, _, rest = piece.partition("\n")
          if not name.endswith((".lock", ".svg")):
              files[name] = rest[:LIMIT]
      return files


  def review(client, name, change):
      messages = [
          {"role": "system", "content": "Review this change in three sentences."},
          {"role": "user", "content": f"{name}\n{change}"},
      ]
      reply = client.chat.completions.create(model="gpt-4o", messages=messages)
      return reply.choices[0].message.content.strip()


  client = OpenAI()
  for name, change in changes(os.environ["NUMBER"]).items():
      print(f"### {name}\n\n{review(client, name, change)}\n")
