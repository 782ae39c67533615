version: "2"

run:
  tests: true

# go vet runs by itself.
linters:
  default: none
  enable:
    - errcheck
    - forbidigo
    - ineffassign
    - staticcheck
    - unused
  settings:
    forbidigo:
      forbid:
        - pattern: ^(t|tb|b|f)\.Skip(f|Now)?$
          msg: use isolate.Skip, which fails in CI
  exclusions:
    presets:
      - std-error-handling
    rules:
      - path: test/framework/isolate/isolate.go
        linters: [forbidigo]

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
