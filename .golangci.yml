version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocritic
    - gocyclo
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
    - depguard
  settings:
    gocyclo:
      min-complexity: 20
    depguard:
      rules:
        everywhere:
          deny:
            - pkg: sigs.k8s.io/controller-runtime
              desc: this project is built on client-go alone
            - pkg: github.com/fission/fission
              desc: one build works with every version of Fission
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/fission-tenancy/fission-tenancy]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
