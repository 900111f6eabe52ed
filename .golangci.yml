version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - funlen
    - gochecknoinits
    - gocognit
    - gocritic
    - gocyclo
    - lll
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    lll: { line-length: 120, tab-width: 4 }
    misspell: { ignore-rules: [mosquitto] }
    funlen: { lines: 80, statements: 45 }
    gocognit: { min-complexity: 20 }
    gocyclo: { min-complexity: 16 }
    depguard:
      rules:
        pure:
          files: ["**/core/**", "**/readers/**", "**/curated/**", "!$test"]
          deny:
            - { pkg: os, desc: "the machine comes in as an argument" }
            - { pkg: net, desc: "the machine comes in as an argument" }
            - { pkg: database/sql, desc: "storage belongs to native/store" }
            - { pkg: syscall, desc: "the machine comes in as an argument" }
            - { pkg: path/filepath, desc: "paths use slashes here, whatever the build runs on" }
            - { pkg: math/rand, desc: "an answer depends on its input alone" }
            - { pkg: ambit/native, desc: "data flows from the core to the shells" }
        core:
          files: ["**/core/**", "!$test"]
          deny:
            - { pkg: ambit/readers, desc: "the core takes values, not bytes" }
            - { pkg: ambit/curated, desc: "the tree and catalog come in as arguments" }
        hooks:
          files: ["**/native/gate/**", "**/native/source/**", "**/native/ambit-hook/**", "!$test"]
          deny:
            - { pkg: ambit/native/ops, desc: "ambit-hook must start fast, and the operations link MCP and HTTP" }
            - { pkg: ambit/native/verify, desc: "ambit-hook must start fast, and the checks link MCP and HTTP" }
    staticcheck:
      # QF1008 would drop the name that tells two embedded fields apart for a reader.
      checks: [all, -QF1008, -ST1000, -ST1003]
    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: '^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker|Local)$', msg: "the time comes in as an argument" }
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path: '^(native|scripts)/'

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [ambit]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
