# Programs by their whole names. The row with the longest name wins: `npm ci` over `npm`.

# Text and files
- names: cat|tac|uniq|rev|nl|comm|column|expand|xxd|od|strings|diff|cmp|envsubst|dos2unix|openssl|rg|json.tool
  roles: reads
  example: cat notes.md
- names: head|tail|fold|fmt|base64
  roles: reads
  with_value: [-n, -c, -w, --lines, --bytes]
  example: head -n 1 notes.md
- names: cut|paste|join
  roles: reads
  with_value: [-d, -f, -c, -b]
  example: cut -d , -f 1 notes.csv
- names: sort|iconv
  roles: reads
  with_value: [-o, --output, -k, -t]
  example: sort -k 2 notes.csv
- names: grep|egrep|fgrep
  roles: reads
  with_value: [-e, --regexp, -f, --file, -m, -A, -B, -C]
  example: grep -r TODO .
- names: [jq|yq, yq e|eval]
  roles: reads
  has_operand: true
  example: jq .name package.json
- names: wc|md5sum|sha1sum|sha256sum|sha512sum|shasum
  roles: reads
  counts: true
  example: wc -l notes.md
- names:
    - echo|printf|printenv|tr|seq|expr|bc|date|test|true|false|sleep|wait|uuidgen|mkdir|mktemp
    - ls|tree|fd|file|stat|du|df|pwd|cd|which|type|basename|dirname|realpath|readlink
    - whoami|id|uname|hostname|nproc
  roles: reads
  takes_text: true
  example: date +%F
- names: find
  roles: [reads, hosts]
  example: find . -name "*.md"
- names: sed
  roles: [reads, edits]
  has_operand: true
  with_value: [-e, --expression, -f]
  example: sed -i s/a/b/ notes.md
- names: install
  roles: edits
  with_value: [-m, --mode, -o, --owner, -g, --group, -t]
  example: install -m 600 a b
- names: cp|mv|ln
  roles: [reads, edits]
  with_value: -t
  example: cp notes.md docs/
- names: tee|rm|rmdir|touch|chmod|chown|patch|truncate|tar|zip|unzip|gzip|gunzip
  roles: [reads, edits]
  example: tee notes.md
- names: awk|gawk|mawk
  roles: [reads, runs-anything]
  has_operand: true
  with_value: [-F, -v, -f]
  example: awk 1 notes.md
- names: eval|source|.
  roles: runs-anything
  example: eval date

# Wrappers
- names: nohup|command|builtin|setsid|unbuffer|chronic|busybox|winpty|caffeinate
  roles: [wraps, runs-anything]
  example: nohup make
- names: sudo|doas
  roles: [wraps, runs-anything]
  with_value: [-u, --user, -g, --group, -p, -C, -h, -T]
  chdir: [-D, --chdir]
  example: sudo -u runner make
- names: env|cross-env
  roles: [wraps, runs-anything]
  with_value: [-u, --unset]
  inline: [-S, --split-string]
  chdir: [-C, --chdir]
  example: env -u HOME CI=1 make
- names: timeout|gtimeout
  roles: [wraps, runs-anything]
  with_value: [-s, --signal, -k, --kill-after]
  has_operand: true
  example: timeout --signal TERM 20m make
- names: nice|ionice|time|stdbuf|exec
  roles: [wraps, runs-anything]
  with_value: [-n, --adjustment, -c, -f, --format, -i, -o, -e, -a]
  example: nice -n 5 make
- names: xargs
  roles: [wraps, runs-anything]
  with_value: [-I, -n, -P, -d, -L, -s, -a, -E, --max-args, --max-procs, --delimiter, --arg-file]
  example: xargs -n 1 make
- names: sshpass
  roles: [wraps, runs-anything]
  with_value: [-p, -f]
  example: sshpass -e ssh builder make
- names: xvfb-run
  roles: [wraps, runs-anything]
  with_value: [-s, --server-args, -n, --server-num, -e, -f]
  example: xvfb-run -a make
- names: retry
  roles: [wraps, runs-anything]
  with_value: [-t, --times, -d, --delay, -u, --until, -w, --while]
  example: retry -t 3 -- make
- names: runuser
  roles: [wraps, runs-anything]
  with_value: [-u, --user, -g, -s, --shell]
  inline: [-c, --command]
  example: runuser -u runner -- make
- names: su|flock|sg|script
  roles: [wraps, runs-anything]
  with_value: [-w, --timeout, -s, --shell]
  inline: [-c, --command]
  has_operand: true
  example: flock build.lock make
- names: ssh
  roles: [wraps, runs-anything, network]
  with_value: [-i, -o, -p, -l, -F, -J, -L, -R, -D, -E, -b, -c]
  has_operand: true
  example: ssh -p 22 builder make
- names: [uv|poetry|pdm|hatch|pipenv|rye|pixi|conda run, bundle|pnpm|yarn exec]
  roles: [wraps, runs-anything]
  with_value: [--with, --with-requirements, -p, --python, --project, --group, --extra, --package,
    --env-file, -n, --name, -e]
  chdir: --directory
  example: uv run --with requests make
- names: [npx|bunx|pnpx|uvx, pipx run, pnpm|yarn dlx, npm exec|x, bun x, uv tool run]
  roles: [wraps, fetches-package, runs-anything]
  with_value: [-p, --package, --with, --python, --from, --spec, --registry]
  inline: [-c, --call]
  example: npx -y -p tools make

# Interpreters
- names: sh|bash|zsh|dash|ksh|ash
  roles: [interprets, runs-anything]
  language: shell
  inline: -c
  with_value: [-o, -O, --rcfile]
  example: bash -euo pipefail -c date
- names: python
  roles: [interprets, runs-anything]
  language: python
  inline: -c
  with_value: [-W, -X]
  example: python3.12 -c pass
- names: [node|nodejs|tsx|ts-node|zx, deno run]
  roles: [interprets, runs-anything]
  language: javascript
  inline: [-e, --eval, -p, --print]
  with_value: [-r, --require, --import, --loader, --input-type, --env-file, --tsconfig, --config]
  example: node -e 1
- names: [bun, bun run, deno]
  roles: [interprets, builds, runs-anything]
  language: javascript
  inline: [-e, --eval, -p, --print]
  chdir: --cwd
  example: bun run tools/a.ts
- names: perl|ruby|osascript|lua|Rscript
  roles: [interprets, runs-anything]
  language: other
  inline: [-e, -E]
  example: perl -e 1
- names: php
  roles: [interprets, runs-anything]
  language: other
  inline: -r
  example: php -r 1
- names: fish|cmd
  roles: [interprets, runs-anything]
  language: other
  inline: [-c, -C, /c, /C]
  example: cmd /c dir
- names: psql|mysql|mariadb|sqlite3|duckdb|mongosh|redis-cli|at|batch|crontab
  roles: [obeys, runs-anything]
  inline: [-c, --command, -e, --execute, --eval]
  example: psql -c "select 1"
- names: pwsh|powershell
  roles: [interprets, runs-anything]
  language: powershell
  inline: [-c, -C, -Command, -command]
  with_value: [-ExecutionPolicy, -WorkingDirectory]
  example: pwsh -Command Get-Date

# Builds and tests
- names: make|just|task|npm|pnpm|yarn|uv|pip|pipx|poetry|pdm|hatch|cargo|go|mvn|gradle|dotnet|bundle|composer|mise|gem|nix|bazel|cmake|rake|mix|swift|turbo|nx|./gradlew|./mvnw
  roles: [builds, runs-anything]
  with_value: [-C, --prefix, --cwd, --dir, --directory, --filter, --workspace]
  example: make -C docs html
- names:
    - npm|pnpm|yarn|bun|cargo|go|dotnet|mix|swift|deno test
    - pytest|jest|vitest|mocha|playwright|tox|nox|rspec|phpunit|ctest
  roles: [builds, tests]
  example: npm test
- names:
    - npm|pnpm|yarn|bun|cargo|go|dotnet|mix|swift|deno build|check|lint|fmt|vet|clippy
    - coverage|pre-commit
    - eslint|prettier|biome|tsc|ruff|mypy|pyright|black|isort|flake8|pylint|rubocop|golangci-lint
    - go env|version|list
    - npm|pnpm|yarn audit|outdated|version|ls|list|view|pack
    - go mod tidy|verify|vendor|edit
    - gofmt|goimports|gofumpt|staticcheck|govulncheck
    - rustfmt|shellcheck|actionlint|markdownlint|yamllint|mkdocs|sphinx-build
  roles: builds
  example: npm build
- names:
    - npm|pnpm|yarn|bun|uv|pip|pipx|poetry|pdm|cargo|go|bundle|composer|mise|gem install|i|ci|add|sync|config|cache
    - uv pip|tool|python install
    - uv venv
    - venv|virtualenv|ensurepip
    - dotnet restore
    - go mod download
    - go get
    - apt|apt-get|apk|dnf|yum|brew|corepack|rustup
  roles: [installs, runs-anything]
  example: npm ci
- names: [docker|podman|kubectl run|exec, docker compose run|exec, nix develop|shell, mise exec|x]
  roles: [hosts, runs-anything]
  example: docker run alpine sh -c date
- names: docker|podman|kubectl|terraform|helm
  roles: runs-anything
  with_value: [-n, --namespace, -c, --context, -H]
  example: docker build .
- names: [git, git config|rebase|submodule|bisect|filter-branch|difftool]
  roles: runs-anything
  with_value: [-C, -c, --git-dir, --work-tree]
  example: git config core.pager cat
- names: [gh|glab, gh alias|extension]
  roles: runs-anything
  with_value: [-R, --repo]
  one_row: [--add-label, --remove-label, --label, -l]
  example: gh extension list

# The network
- names: curl
  roles: [network, fetches]
  with_value: [-H, --header, -X, --request, -o, --output, -u, --user, -w, --write-out, -m,
    --max-time, --connect-timeout, --retry, --retry-delay, --retry-max-time, -A, --user-agent, -b,
    --cookie, -c, --cookie-jar, -D, --dump-header, -e, --referer, -x, --proxy, -K, --config, --url,
    --oauth2-bearer, --proto, --cacert, --max-redirs, --max-filesize]
  sending: [-d, --data, --data-raw, --data-binary, --data-ascii, --data-urlencode, --json, -F,
    --form, --form-string, -T, --upload-file]
  example: curl -fsS https://example.com
- names: wget
  roles: [network, fetches]
  with_value: [--header, --method, -O, --output-document, -o, -P, -T, --timeout, -t, --tries, -U,
    --user-agent, --user, --password]
  sending: [--post-data, --post-file, --body-data, --body-file]
  example: wget -qO- https://example.com
- names: nc|ncat|socat|scp|sftp|ftp|telnet|http|https|dig|nslookup|ping
  roles: network
  example: nc example.com 80
- names: rsync
  roles: [reads, edits, network]
  example: rsync -a site/ public/
- names: gh|glab api
  roles: fetches
  with_value: [-X, --method, -H, --header, -q, --jq, -t, --template, -p, --preview, --hostname, --cache]
  sending: [-f, -F, --field, --raw-field, --input]
  example: gh api repos/acme/site/issues
- names:
    - gh pr view|list|diff|checkout|status
    - gh issue view|list|status
    - gh release|gist|run|repo view
    - gh release|run download
    - gh search
    - glab mr view|list|diff|checkout
    - glab|jira issue view|list
  roles: fetches
  example: gh -R acme/site issue view 1
- names:
    - git push|send-email
    - gh pr create|merge|comment|review|edit|close|reopen|ready
    - gh issue create|comment|edit|close|reopen|delete
    - gh release create|upload|edit|delete
    - gh gist create|edit
    - gh workflow run
    - glab mr create|merge|note|approve|update|close
    - glab issue create|note|update|close
    - glab release create|upload
    - jira issue create|edit|move|comment
    - npm|pnpm|yarn|bun|cargo|poetry|uv|hatch|flit|pdm publish
    - twine upload
    - docker|podman|gem|helm push
    - docker image|compose push
    - mvn deploy
    - kubectl|terraform apply
    - sendmail
  roles: publishes
  example: git -C site push
