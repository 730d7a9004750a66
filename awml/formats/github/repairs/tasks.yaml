# The commands that a prompt calls for without naming them. A row holds if each of its patterns is
# found in what the prompt asks for, as in its example.

- command: gh issue view
  words: ['\b(issue|report|bug)s?\b']
  example: Find the cause of issue 12.
- command: gh issue list
  words: ['\b(issues|duplicates?|backlog)\b']
  example: Go through the open issues.
- command: gh search issues
  words: ['\bduplicat|\b(search|similar|related)\b.*\bissues\b']
  example: Look for duplicates.
- command: gh label list
  words: ['\blabels?\b']
  example: Add the labels that fit.
- command: gh issue edit
  words: ['\bissues?\b', '\b(label|assign|milestone|triage)']
  example: Label the issue.
- command: gh issue comment
  words:
    - '\bissues?\b'
    - &speaks
      '\b(comment|repl[iy]|respon[ds]|post|answer|ask|tell|explain|greet|welcom|thank|notif|inform|suggest|feedback)'
  example: Reply to the issue.
- command: gh issue close
  words: ['\bissues?\b', '\bclose\b']
  example: Close stale issues.
- command: gh issue create
  words: ['\b(create|open|file) (an?|one|new) [\w ]{0,30}issues?\b']
  example: Create a summary issue.
- command: gh pr view
  words: [&pull '\b(pull.requests?|prs?)\b']
  example: Sum up the pull request.
- command: gh pr diff
  words: [*pull, '\b(diff|changes|changed|review)\b']
  example: Review the PR.
- command: gh pr list
  words: ['\b(pull.requests|prs)\b']
  example: List the merged PRs.
- command: gh pr comment
  words: [*pull, *speaks]
  example: Comment on the PR.
- command: gh pr comment
  words: [*pull, '\breview']
  example: Review this pull request.
- command: gh pr review
  words: [*pull, '\b(approve|request changes|submit (a|the|your) review)\b']
  example: Approve the PR if it is sound.
- command: gh pr edit
  words: ['\b(label|update|edit|rewrite)\b.*\b(pull.requests?|prs?)\b']
  example: Label the pull request.
- command: gh run list
  words: [&runs '\b(workflow|ci) (runs?|logs?|failures?)\b']
  example: Find out why the CI run failed.
- command: gh run view
  words: [*runs]
  example: Read the workflow logs.
- command: git log
  words: ['\b(commits|git history)\b']
  example: Go through this week's commits.
- command: echo
  words: ['\benv(ironment)? var|\$\{?(issue|pr|pull|comment|github)_']
  example: The title is in $ISSUE_TITLE.
