# Popular actions that aren't agents, by their whole names. One with no row passes on all that it
# is given, and may do what its credentials allow. An `example` is a step's `with`, in which TEXT
# stands for the text under test. A test runs it with each action of its row.

- role: checks-out
  uses: actions/checkout
  example: "ref: TEXT"
- role: uploads
  uses: actions/upload-artifact
  has_no_token: true
  example: "{name: said, path: TEXT}"
- role: downloads
  uses: actions/download-artifact
  has_no_token: true
  example: "name: said"
- role: downloads
  uses: dawidd6/action-download-artifact
  reads: logs
  example: "name: said"
- role: makes-token
  uses:
    - actions/create-github-app-token
    - tibdex/github-app-token
    - getsentry/action-github-app-token
    - peter-murray/workflow-application-token-action
    - octo-sts/action
  example: "app-id: 1"
- role: signs-in
  uses: [aws-actions/configure-aws-credentials, google-github-actions/auth, azure/login]
  example: "audience: cloud"
- role: approves
  uses: trstringer/manual-approval
  fails_if: inputs.fail-on-denial != 'false'
  example: "approvers: ada"
- role: dispatches
  uses: benc-uk/workflow-dispatch
  operation: dispatch
  target: workflow
  says: inputs
  event: workflow_dispatch
  example: "{workflow: b.yml, inputs: TEXT}"
- role: dispatches
  uses: peter-evans/repository-dispatch
  operation: dispatch
  target: event-type
  says: client-payload
  event: repository_dispatch
  example: "{event-type: go, client-payload: TEXT}"
- role: runs
  uses: [nick-fields/retry, nick-invision/retry, wandalen/wretry.action]
  says: command
  example: "command: TEXT"
- role: runs
  uses: [coactions/setup-xvfb, gabrielbb/xvfb-action]
  says: run
  example: "run: TEXT"

# These say no to whoever lacks the level that `says` names, which is write access by default.
- role: checks-access
  uses: [lannonbr/repo-permission-check-action, prince-chrismc/check-actor-permissions-action]
  says: permission
  example: "permission: write"
- role: checks-access
  uses: sushichop/action-repository-permission
  says: required-permission
  fails_if: inputs.relax == '' || inputs.relax == 'false'
  example: "required-permission: write"
- role: checks-access
  uses: xt0rted/slash-command-action
  says: permission-level
  fails_if: github.event.action != 'deleted'
  text_outputs: command-arguments
  open_outputs: command-name
  example: "permission-level: write"
# It succeeds, without a check, for a comment that lacks its command.
- role: checks-access
  uses: github/command
  says: permissions
  fails_if: "false"
  text_outputs: [comment_body, params]
  open_outputs: [triggered, issue_number, comment_id, actor, actor_handle]
  example: "permissions: write"
- role: reports-access
  uses: actions-cool/check-user-permission
  example: "require: write"
- role: reports-membership
  uses: tspascoal/get-user-teams-membership
  example: "{team: core, username: '${{ github.actor }}'}"

- role: caches
  uses: [actions/cache, actions/cache/restore, actions/cache/save]
  has_no_token: true
  example: "{key: said, path: TEXT}"
- role: prepares
  uses:
    - actions/setup-node
    - actions/setup-python
    - actions/setup-go
    - actions/setup-dotnet
    - actions/configure-pages
    - actions-rs/toolchain
    - actions-rust-lang/setup-rust-toolchain
    - android-actions/setup-android
    - astral-sh/setup-uv
    - azure/setup-helm
    - azure/setup-kubectl
    - bazel-contrib/setup-bazel
    - conda-incubator/setup-miniconda
    - dart-lang/setup-dart
    - denoland/setup-deno
    - determinatesystems/magic-nix-cache-action
    - docker/metadata-action
    - docker/setup-buildx-action
    - docker/setup-qemu-action
    - dtolnay/rust-toolchain
    - erlef/setup-beam
    - extractions/setup-just
    - foundry-rs/foundry-toolchain
    - github/gh-aw-actions/setup
    - github/gh-aw-actions/setup-cli
    - github/gh-aw/actions/setup
    - github/gh-aw/actions/setup-cli
    - google-github-actions/setup-gcloud
    - gradle/actions/setup-gradle
    - hashicorp/setup-terraform
    - jdx/mise-action
    - jlumbroso/free-disk-space
    - mozilla-actions/sccache-action
    - pdm-project/setup-pdm
    - pnpm/action-setup
    - prefix-dev/setup-pixi
    - re-actors/alls-green
    - ruby/setup-ruby
    - shivammathur/setup-php
    - sigstore/cosign-installer
    - snok/install-poetry
    - step-security/harden-runner
    - subosito/flutter-action
    - swatinem/rust-cache
    - taiki-e/install-action
  example: "version: TEXT"
# These leave the secrets that they are given on the runner.
- role: stores-secrets
  uses:
    - atlassian/gajira-login
    - cachix/cachix-action
    - crazy-max/ghaction-import-gpg
    - docker/login-action
    - actions/setup-java
    - cachix/install-nix-action
    - determinatesystems/nix-installer-action
    - oven-sh/setup-bun
    - webfactory/ssh-agent
  example: "password: TEXT"

- role: fetches
  uses: [xt0rted/pull-request-comment-branch, alessbell/pull-request-comment-branch]
  reads: pull
  example: "{}"
- role: fetches
  uses: [tj-actions/changed-files, step-security/changed-files, technote-space/get-diff-action]
  reads: pull
  example: "files: src"
# It names the changed files only if it is asked to list them.
- role: fetches
  uses: dorny/paths-filter
  reads: pull
  says: list-files
  example: "list-files: shell"
- role: fetches
  uses: peter-evans/find-comment
  reads: thread
  example: "body-includes: report"
- role: fetches
  uses: [stefanbuck/github-issue-parser, issue-ops/parser, zentered/issue-forms-body-parser]
  reads: issue
  example: "template-path: bug.yml"
- role: fetches
  uses: github/issue-metrics
  reads: lists
  example: "{}"

- role: writes
  uses:
    - peter-evans/create-or-update-comment
    - marocchino/sticky-pull-request-comment
    - thollander/actions-comment-pull-request
    - mshick/add-pr-comment
    - actions-ecosystem/action-create-comment
    - actions-cool/maintain-one-comment
    - unsplash/comment-on-pr
  operation: comment
  says: [body, message, msg]
  example: "body: TEXT"
- role: writes
  uses:
    - actions/labeler
    - actions-ecosystem/action-add-labels
    - actions-ecosystem/action-remove-labels
    - andymckay/labeler
    - github/issue-labeler
  operation: label
  says: [labels, add-labels]
  example: "labels: TEXT"
- role: writes
  uses: [dacbd/create-issue-action, jasonetco/create-an-issue, peter-evans/create-issue-from-file]
  operation: open-issue
  says: labels
  example: "title: TEXT"
- role: writes
  uses:
    - actions/stale
    - actions/add-to-project
    - peter-evans/close-issue
    - abirismyname/create-discussion
  operation: edit-item
  example: "title: TEXT"
- role: writes
  uses: actions-cool/issues-helper
  operation: edit-item
  reads: issue
  example: "{actions: create-comment, body: TEXT}"
- role: writes
  uses:
    - slackapi/slack-github-action
    - 8398a7/action-slack
    - rtcamp/action-slack-notify
    - act10ns/slack
    - ilshidur/action-discord
    - sarisia/actions-status-discord
    - tsickert/discord-webhook
    - appleboy/telegram-action
  operation: message
  example: "text: TEXT"
- role: writes
  uses:
    - softprops/action-gh-release
    - ncipollo/release-action
    - actions/create-release
    - release-drafter/release-drafter
  operation: notes
  example: "body: TEXT"
- role: writes
  uses: [github/codeql-action/upload-sarif, dorny/test-reporter, louisbrunner/checks-action]
  operation: report
  example: "name: TEXT"
- role: writes
  uses: [pascalgn/automerge-action, peter-evans/enable-pull-request-automerge]
  operation: merge
  example: "pull-request-number: TEXT"

# These send the workspace's files on.
- role: ships
  uses: [peter-evans/create-pull-request, repo-sync/pull-request,
         gr2m/create-or-update-pull-request-action, googleapis/code-suggester]
  operation: open-pull
  example: "title: Fix"
- role: ships
  uses:
    - stefanzweifel/git-auto-commit-action
    - endbug/add-and-commit
    - ad-m/github-push-action
    - planetscale/ghcommit-action
    - actions-js/push
    - devops-infra/action-commit-push
    - github-actions-x/commit
    - iarekylew00t/verified-bot-commit
    - mikeal/publish-to-github-action
    - qoomon/actions--create-commit
    - suzuki-shunsuke/commit-action
    - peaceiris/actions-gh-pages
    - jamesives/github-pages-deploy-action
  operation: push
  example: "branch: main"
