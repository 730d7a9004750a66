# Popular packages and commands that ask no model, by their whole names. They still pass on all that
# they are given, and may do what their credentials allow.

- packages: [tenacity, backoff, rich, tqdm, colorama, termcolor, loguru, structlog, click, typer,
             tabulate, dateutil, pytz, bs4, markdown, markdownify, tiktoken, unidiff, pydantic,
             jinja2, numpy, pandas, sklearn, matplotlib, PIL, lxml, feedparser, git, jwt, toml,
             jsonschema, packaging, pygments, langdetect, frontmatter, json_repair, rapidfuzz]
  example: python -c 'import os, rich; rich.print(os.environ["TEXT"])'
- packages: [import, console, crypto, fs, path, process, url, util, os]
  example: node -e 'require("util").styleText("red", process.env.TEXT)'
- packages: [chalk, picocolors, ora, commander, yargs, minimist, p-retry, p-limit, dotenv, lodash,
             minimatch, micromatch, glob, fast-glob, semver, marked, gray-matter, parse-diff, diff,
             zod, ajv, dayjs, date-fns, moment, uuid, cheerio, handlebars, mustache, simple-git]
  example: node -e 'require("chalk").red(process.env.TEXT)'
- commands: [ps, pgrep, pkill, kill, free, uptime, lsof, ss, netstat, systemctl, sync, clear, tput,
             split, csplit, shuf, mkfifo, getent, useradd, sysctl, gpg, ssh-add, ssh-agent,
             ssh-keygen, ssh-keyscan, cloc, tokei, pandoc, ffmpeg, xz, zstd, zcat, lscpu, shred, dd]
  example: pandoc --metadata "title=$TEXT" notes.md
- commands: [vite, next, webpack, rollup, esbuild, astro, hugo, solhint, stylelint, knip,
             autopep8, autoflake, bandit, pip-audit, radon, semgrep, trivy, gitleaks, hadolint,
             shfmt, clang-format, gcc, clang, javac, flutter, dart, ktlint, swiftlint, xcodebuild,
             gosec, gocritic, gotestsum, kubectl, helm, terraform, ansible-playbook]
  example: semgrep --pattern "$TEXT"
