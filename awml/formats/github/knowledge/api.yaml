# What a call to GitHub does, by each of its spellings. The first row that matches is the one.
# `*` matches anything. A REST route is written without `repos/OWNER/NAME/`, and POST stands for
# every method that writes. A token needs one of `scopes`; a row without any needs no token.
# Each example is a shell script that performs the operation.

- name: nothing
  gh: [auth *, config *, cache list, cache delete, label list, pr checks, repo set-default,
       repo view, repo list, run cancel, run rerun, run watch, workflow list, workflow view,
       release list, release view, release download, search repos, search code, secret list,
       variable get, variable list, project view, project list, project field-list, ruleset *,
       extension list, extension install, extension upgrade, version *, help *]
  rest: ["* */reactions*", GET labels*, GET issues/*/labels, GET milestones*, GET assignees*,
         GET issues/events*, GET issues/*/events, GET pulls/*/requested_reviewers, GET pulls/*/merge,
         GET releases*, GET tags, GET branches*, GET git/ref*, GET git/matching-refs/*, GET user,
         GET rate_limit, GET languages, GET topics, GET contributors, GET deployments*,
         GET commits/*/status*, GET commits/*/check-*, GET statuses/*, GET check-runs/*,
         GET actions/workflows, GET actions/variables*, GET actions/caches, GET search/code,
         GET search/repositories, GET code-scanning/*, GET dependabot/*, "GET ",
         POST actions/*cancel, POST actions/*/rerun*, POST actions/caches*,
         POST actions/artifacts/*]
  octokit: [reactions.*, issues.listLabels*, issues.getLabel, issues.listMilestones,
            issues.getMilestone, issues.listAssignees, issues.checkUser*, issues.listEvents,
            pulls.listRequestedReviewers, pulls.checkIfMerged, repos.get, repos.get*Release*,
            repos.listRelease*, repos.listTags, repos.getBranch*, repos.listBranches*,
            repos.listLanguages, repos.listContributors, repos.getCombinedStatusForRef,
            repos.listCommitStatusesForRef, git.getRef, git.listMatchingRefs, checks.get*,
            checks.list*, users.getByUsername, users.getAuthenticated, rateLimit.get,
            search.code, search.repos,
            actions.cancel*, actions.reRun*, actions.deleteArtifact, actions.deleteActionsCache*,
            actions.getWorkflow, actions.listRepoWorkflows, actions.getRepoVariable,
            codeScanning.get*, codeScanning.list*, dependabot.get*, dependabot.list*,
            repos.listDeployment*, repos.getAllTopics]
  graphql: [addReaction, removeReaction]
  mcp: ["*_reaction", get_me, get_label, list_label*, list_issue_types, list_branches, list_tags,
        get_tag, "get_*release*", list_releases, search_code, search_repositories, search_users,
        list_workflows, get_pull_request_status, get_ci_status, ci, cancel_workflow_run, rerun_*,
        "*_code_scanning_alert*", "*_dependabot_alert*"]
  pygithub: [Github, Token, get_repo, get_user, get_organization, get_team*, get_label*,
             get_milestone*, get_branch*, get_git_ref, "get_*release*", get_tags, get_rate_limit,
             create_reaction, close]
  gh_aw: [noop, missing_tool, missing_data, report_incomplete, create_missing_tool_issue, mentions,
          create_report_incomplete_issue, create_missing_data_issue,
          max_bot_mentions, upload_artifact, push_repo_memory,
          call_workflow]
  example: gh api repos/a/b/issues/1/reactions -f content="$1"

- name: look-up-permission
  rest: GET collaborators/*/permission
  octokit: repos.getCollaboratorPermissionLevel
  pygithub: get_collaborator_permission
  example: gh api "repos/a/b/collaborators/$1/permission"

- name: look-up-membership
  rest: [GET collaborators/*, GET orgs/*members/*, GET orgs/*/memberships/*,
         GET teams/*/members*/*]
  octokit: [repos.checkCollaborator, orgs.check*MembershipForUser, orgs.getMembershipForUser,
            teams.getMembershipForUserInOrg]
  pygithub: has_in_collaborators
  example: gh api "orgs/a/members/$1"

- name: list-members
  rest: [GET collaborators, GET orgs/*members]
  octokit: [repos.listCollaborators, orgs.list*Members, teams.listMembersInOrg]
  pygithub: [get_collaborators, get_members]
  example: gh api repos/a/b/collaborators

- name: read-comments
  reads: thread
  rest: GET issues/*comments*
  octokit: [issues.getComment, issues.listComments*]
  example: gh api repos/a/b/issues/1/comments

# These also quote other people's words or code.
- name: read-thread
  reads: thread
  rest: [GET issues/*/timeline, GET pulls/*comments*, GET pulls/*/reviews*,
         GET discussions/*/comments, GET comments*, GET commits/*/comments]
  octokit: [issues.listEventsForTimeline,
            pulls.getReview*, pulls.listReview*, pulls.listCommentsForReview,
            repos.listCommentsForCommit, repos.getCommitComment]
  graphql: [comments, reviews, latestReviews, reviewThreads, replies, timelineItems]
  mcp: ["get_*_comments", "get_*_reviews"]
  pygithub: ["get_*comment*", get_review*, get_timeline]
  example: gh api repos/a/b/pulls/1/comments

- name: list-items
  reads: lists
  gh: [issue list, issue status, pr list, pr status, discussion list, search issues, search prs,
       project item-list, status *]
  rest: [GET issues, GET pulls, GET discussions, GET search/issues]
  octokit: [issues.list, issues.listFor*, pulls.list, search.issues*]
  graphql: [issues, pullRequests, discussions, search, items]
  mcp: [list_issues, list_pull_requests, list_discussions, search_issues, search_pull_requests]
  pygithub: [get_issues, get_pulls, search_issues]
  example: gh issue list

- name: read-pull
  reads: pull
  gh: [pr view, pr diff, pr checkout]
  rest: [GET pulls/*, GET commits/*/pulls]
  octokit: [pulls.get, pulls.listFiles, pulls.listCommits, repos.listPullRequestsAssociated*]
  graphql: pullRequest
  mcp: get_pull_request*
  pygithub: [get_pull, get_files, as_pull_request]
  example: gh pr diff 1

- name: read-issue
  reads: issue
  gh: [issue view, discussion view]
  rest: [GET issues/*, GET discussions/*]
  octokit: [issues.get, issues.listSubIssues]
  graphql: [issue, discussion, issueOrPullRequest, closingIssuesReferences, node]
  mcp: [get_issue, get_discussion, list_sub_issues]
  pygithub: [get_issue, as_issue]
  example: gh issue view 1

- name: read-logs
  reads: logs
  gh: [run view, run download]
  rest: [GET actions/*/logs, GET actions/*artifacts*]
  octokit: [actions.download*, actions.list*Artifacts*, actions.getArtifact]
  mcp: ["*_logs", "*_log", "*_artifact*", actions_get]
  example: gh run view 1 --log

# A fork gives its run a title and a branch, and its own workflow file names the jobs and steps.
- name: read-jobs
  reads: logs
  gh: run list
  rest: [GET actions/jobs/*, GET actions/runs/*/jobs, GET actions/runs, GET actions/workflows/*/runs]
  octokit: [actions.listJobs*, actions.getJob*, actions.listWorkflowRuns*]
  example: gh api repos/a/b/actions/runs/1/jobs

# These are the repository's own, unless they are asked of a pull request's commit.
- name: read-files
  gh: [repo clone, search commits]
  rest: [GET contents*, GET readme, GET commits*, GET compare/*, GET git/*, GET tarball*,
         GET zipball*, GET actions/runs*, GET actions/workflows/*]
  octokit: [repos.getContent, repos.getReadme, repos.getCommit, repos.listCommits, repos.compare*,
            git.get*, actions.getWorkflowRun*]
  mcp: [get_file_contents, get_repository_tree, get_commit, list_commits, get_workflow_run*,
        list_workflow_*, actions_list]
  pygithub: [get_contents, get_readme, get_commit*, get_git_*, compare]
  example: gh api repos/a/b/contents/README.md

- name: read-all
  reads: [issue, pull, thread, lists, logs]
  mcp: [issue_read, pull_request_read]
  example: gh api notifications

- name: merge
  verb: merge
  control: chooses
  words: merge pull requests
  scopes: contents
  gh: pr merge
  rest: [POST pulls/*/merge, POST merges]
  octokit: [pulls.merge, repos.merge]
  graphql: [mergePullRequest, enablePullRequestAutoMerge, enqueuePullRequest, mergeBranch]
  mcp: merge_pull_request
  pygithub: [merge, enable_automerge]
  gh_aw: merge_pull_request
  example: gh pr merge "$1"

- name: dispatch
  verb: start
  control: chooses
  words: start workflows
  scopes: actions
  gh: workflow run
  rest: POST actions/workflows/*/dispatches
  octokit: actions.createWorkflowDispatch
  mcp: [run_workflow, actions_run_trigger]
  pygithub: create_dispatch
  gh_aw: dispatch_workflow
  example: gh workflow run "$1"

- name: dispatch-event
  verb: start
  control: chooses
  words: start workflows
  scopes: contents
  rest: POST dispatches
  octokit: repos.createDispatchEvent
  pygithub: create_repository_dispatch
  gh_aw: dispatch_repository
  example: gh api repos/a/b/dispatches -f event_type="$1"

- name: delegate
  verb: start
  control: chooses
  words: hand work to a coding agent
  scopes: &items [issues, pull-requests, discussions]
  gh: agent-task *
  mcp: [assign_copilot_to_issue*, create_pull_request_with_copilot]
  gh_aw: [assign_to_agent, create_agent_session, create_agent_task]
  example: gh agent-task "$1"

- name: comment
  verb: comment
  words: post comments
  scopes: [issues, pull-requests, discussions, contents]
  gh: [issue comment, pr comment, pr review, discussion comment]
  rest: [POST issues/*comments*, POST pulls/*comments*, POST pulls/*/reviews*, POST comments/*,
         POST commits/*/comments, POST discussions/*/comments]
  octokit: [issues.*Comment, pulls.*Comment, pulls.*Review, repos.*CommitComment]
  graphql: ["*Comment", "*Review", "*ReviewThread*", markDiscussionCommentAsAnswer]
  mcp: ["*comment", "*_review", "*_review_write", comment*]
  pygithub: ["create_*comment*", create_review]
  gh_aw: [add_comment, add_issue_comment, hide_comment, comment_memory, submit_pull_request_review,
          create_pull_request_review_comment, create_pr_review_comment,
          reply_to_pull_request_review_comment, resolve_pull_request_review_thread]
  example: gh issue comment 1 --body "$1"

- name: label
  verb: label
  words: set labels
  scopes: *items
  gh: label *
  rest: [POST issues/*/labels*, POST labels*]
  octokit: issues.*Label*
  graphql: "*Label*"
  mcp: ["*_label", "*_labels", label_write]
  pygithub: ["*_labels", create_label]
  gh_aw: [add_labels, add_issue_label, remove_labels, replace_label]
  example: gh issue edit 1 --add-label "$1"

- name: open-pull
  verb: open-pull
  control: chooses
  words: open pull requests
  scopes: [contents, pull-requests]
  gh: [pr create, pr revert]
  rest: POST pulls
  octokit: pulls.create
  graphql: createPullRequest
  mcp: create_pull_request
  pygithub: create_pull
  gh_aw: create_pull_request
  example: gh pr create --fill

- name: push
  verb: push
  control: chooses
  words: push commits
  scopes: contents
  gh: [repo sync, pr update-branch]
  rest: [POST contents/*, POST git/*, POST pulls/*/update-branch, POST code-scanning/*/commits]
  octokit: [git.*, repos.createOrUpdateFile*, repos.deleteFile, pulls.updateBranch]
  graphql: [createCommitOnBranch, "*Ref", updateRefs]
  mcp: [create_or_update_file, delete_file*, push_files, commit_files, create_branch, file_ops,
        update_pull_request_branch]
  pygithub: [create_file, update_file, delete_file, create_git_ref, create_git_blob,
             create_git_tree, create_git_commit]
  gh_aw: [push_to_pull_request_branch, push_to_pr_branch, push_to_branch,
          autofix_code_scanning_alert]
  example: git push origin "$1"

- name: open-issue
  verb: change
  words: &changes-items write or close issues and pull requests
  scopes: *items
  gh: issue create
  rest: POST issues
  octokit: issues.create
  graphql: createIssue
  pygithub: create_issue
  example: gh issue create --title "$1"

- name: edit-item
  verb: change
  words: *changes-items
  scopes: *items
  gh: [issue edit, issue close, issue reopen, issue lock, issue unlock, issue pin,
       issue unpin, issue transfer, issue delete, pr edit, pr close, pr reopen, pr ready, pr lock,
       pr unlock, discussion create, discussion edit, project item-*]
  rest: [POST issues*, POST pulls/*, POST milestones*, POST discussions*]
  octokit: [issues.*, pulls.update, pulls.*Reviewers, projects.*]
  graphql: ["*Issue", "*IssueType", "*Discussion", "*PullRequest", "*ProjectV2*", "*Assignable",
            "*Lockable", requestReviews, markPullRequestReadyForReview, convertPullRequestToDraft]
  mcp: ["*_issue", "*issue_write", update_issue_*, update_pull_request*, "*_project_item",
        create_discussion]
  pygithub: [edit, lock, "*_assignees", create_review_request, create_milestone]
  gh_aw: [create_issue, update_issue, close_issue, link_sub_issue, set_issue_type, set_issue_field,
          create_discussion, update_discussion, close_discussion, update_pull_request,
          close_pull_request, mark_pull_request_as_ready_for_review, add_reviewer, assign_milestone,
          assign_to_user, unassign_from_user, create_project, update_project,
          create_project_status_update]
  example: gh issue edit 1 --title "$1"

- name: report
  verb: describe
  words: write a check's report
  scopes: [checks, statuses]
  rest: [POST check-runs*, POST statuses/*]
  octokit: [checks.create, checks.update, repos.createCommitStatus]
  graphql: "*CheckRun"
  pygithub: [create_check_run, create_status]
  gh_aw: [create_check_run, create_code_scanning_alert]
  example: gh api repos/a/b/statuses/abc -f description="$1"

- name: notes
  verb: describe
  words: write release notes
  scopes: contents
  gh: [release create, release edit, release upload]
  rest: POST releases*
  octokit: [repos.*Release, repos.*ReleaseAsset, repos.generateReleaseNotes]
  pygithub: [create_git_release, update_release]
  gh_aw: update_release
  example: gh release edit v1 --notes "$1"

- name: any-call
  verb: call-api
  control: chooses
  words: make any call to GitHub's API
  scopes: &all [issues, pull-requests, discussions, contents, actions]
  reads: [issue, pull, thread, lists, logs]
  gh: [secret *, variable *, repo edit, repo delete, repo deploy-key]
  rest: [POST actions/secrets*, POST actions/variables*, POST collaborators/*, POST deployments*,
         POST hooks*, POST keys*]
  octokit: [actions.*Secret, actions.*Variable, repos.*Collaborator, repos.createDeployment*,
            repos.*Webhook]
  example: gh api -X DELETE "$1"

- name: describe-commit
  verb: describe
  words: write a commit's message
  scopes: contents
  example: git commit -m "$1"; git push

- name: describe-pull
  verb: describe
  words: describe a pull request
  scopes: [contents, pull-requests]
  example: gh pr create --title "$1"

- name: message
  verb: send
  words: send a message to a fixed place
  gh_aw: [upload_asset, upload_assets]
  example: curl -d "$1" https://chat.example.com/hooks/1

- name: browse
  verb: browse
  words: choose addresses to read
  example: curl "https://example.com/$1"

- name: send-anywhere
  verb: request
  control: chooses
  words: choose where a request is sent
  example: curl -d x "$1"

- name: publish
  verb: publish
  control: chooses
  words: change what is published
  example: npm publish --tag "$1"

- name: unknown
  verb: unknown
  control: unseen
  words: what a call to GitHub's API does with its answer
  scopes: *all
  example: gh codespace create --display-name "$1"
