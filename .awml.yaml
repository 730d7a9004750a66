exclude:
  # These fail, or are old, on purpose.
  - fixtures/checks
  - fixtures/convert
  - fixtures/guide
  - fixtures/pictures
  - fixtures/steered
  - fixtures/system
  - fixtures/n8n/inbox-assistant.json
  - fixtures/github/.github/workflows/triage.yml
