exclude:
  # These fail, or are old, on purpose.
  - fixtures/checks
  - fixtures/convert
