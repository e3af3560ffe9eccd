version: "2"

linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, unconvert]
  settings:
    errcheck:
      # These return their receiver, for chaining.
      exclude-functions:
        - (*github.com/sandboa/sandboa/internal/py/object.Exception).With
        - (*github.com/sandboa/sandboa/internal/py/object.Exception).From
        - (*github.com/sandboa/sandboa/internal/py/object.Exception).During
    errorlint:
      # The interpreter's errors are never wrapped, and its hot paths compare them directly.
      asserts: false
      comparison: false
    staticcheck:
      # ST1005: messages are Python's own, capitals and full stops included.
      checks: [all, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
  exclusions:
    presets: [std-error-handling]
    rules:
      # MCP has deprecated roots, but servers still ask for them.
      - path: ^gateway/
        linters: [staticcheck]
        text: "SA1019: .*Root"

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
