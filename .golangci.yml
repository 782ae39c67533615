version: "2"

run:
  tests: true

# go vet runs by itself.
linters:
  default: none
  enable:
    - depguard
    - errcheck
    - errorlint
    - forbidigo
    - gocritic
    - ineffassign
    - misspell
    - revive
    - staticcheck
    - unparam
    - unused
  settings:
    depguard:
      rules:
        shared:
          files: ["**/internal/shared/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/podstead/podstead/internal/shared
          deny:
            - {pkg: github.com/podstead/podstead/internal, desc: "see the direction of imports in docs/architecture.md"}
        workload:
          files: ["**/internal/workload/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/podstead/podstead/internal/workload
            - github.com/podstead/podstead/internal/shared
          deny:
            - {pkg: github.com/podstead/podstead/internal, desc: "see the direction of imports in docs/architecture.md"}
        operator:
          files: ["**/internal/operator/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/podstead/podstead/internal/operator
            - github.com/podstead/podstead/internal/workload
            - github.com/podstead/podstead/internal/shared
          deny:
            - {pkg: github.com/podstead/podstead/internal, desc: "see the direction of imports in docs/architecture.md"}
        cli:
          files: ["**/internal/cli/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/podstead/podstead/internal/cli
            - github.com/podstead/podstead/internal/workload
            - github.com/podstead/podstead/internal/shared
          deny:
            - {pkg: github.com/podstead/podstead/internal, desc: "see the direction of imports in docs/architecture.md"}
        node:
          files: ["**/internal/node/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/podstead/podstead/internal/node
            - github.com/podstead/podstead/internal/shared
          deny:
            - {pkg: github.com/podstead/podstead/internal, desc: "see the direction of imports in docs/architecture.md"}
        standalone:
          files: ["**/internal/standalone/**", "!$test"]
          deny:
            - {pkg: github.com/podstead/podstead/internal/cli, desc: "see the direction of imports in docs/architecture.md"}
        api:
          files: ["**/api/**", "!$test"]
          deny:
            - {pkg: github.com/podstead/podstead/internal, desc: "other programs import the API"}
        decisions:
          files: ["**/internal/workload/**", "!**/internal/workload/lookup/**", "!$test"]
          deny:
            - {pkg: sigs.k8s.io/controller-runtime, desc: "decisions do no I/O"}
            - {pkg: k8s.io/client-go/kubernetes, desc: "decisions do no I/O"}
            - {pkg: k8s.io/client-go/rest, desc: "decisions do no I/O"}
            - {pkg: k8s.io/client-go/dynamic, desc: "decisions do no I/O"}
        product:
          files: ["**/api/**", "**/charts/**", "**/cmd/**", "**/internal/**", "!$test"]
          deny:
            - {pkg: github.com/podstead/podstead/test, desc: "only tests use it"}
            - {pkg: github.com/podstead/podstead/hack, desc: "only the build uses it"}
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
      # A test prints an error that it did not expect, and that may be nil.
      - path: _test\.go
        linters: [errorlint]
        text: non-wrapping format verb

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
