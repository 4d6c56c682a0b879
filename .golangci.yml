version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gochecknoinits
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  exclusions:
    presets:
      - std-error-handling # Close, Flush and printing; check them by hand where data is at stake
    rules:
      - path: _test\.go
        linters: [misspell] # tests of spelling need misspelt words

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [websearch]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
