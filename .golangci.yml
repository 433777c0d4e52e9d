version: "2"

run:
  build-tags: [desktop, production, webkit2_41, llama]
  tests: true

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - misspell # with no locale, so both British and American spellings pass
    - modernize
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      # Imports run one way: app, host, gateway | agent | views, gate,
      # catalog | lsfa, upstream | confirm | passkey, store.
      # Tests may reach upward to assemble what they need.
      rules:
        store:
          files: ["${base-path}/store/**", "!$test"]
          deny:
            - { pkg: wicket/host, desc: the store is the lowest layer }
            - { pkg: wicket/app, desc: the store is the lowest layer }
            - { pkg: wicket/frontend, desc: the store is the lowest layer }
        host:
          files: ["${base-path}/host/**", "!$test"]
          deny:
            - { pkg: wicket/app, desc: the host knows no screen }
            - { pkg: wicket/frontend, desc: the host knows no screen }
            - { pkg: database/sql, desc: all SQL belongs in the store }
        standalone:
          files: ["${base-path}/host/mcplet/**", "${base-path}/host/redact/**", "!$test"]
          deny:
            - { pkg: wicket/, desc: this package imports nothing of ours }
        gate-and-below:
          files:
            - ${base-path}/host/{gate,catalog,lsfa,upstream,confirm,passkey}/**
            - "!$test"
          deny:
            - { pkg: wicket/host/gateway, desc: a call upward is a callback that host sets }
            - { pkg: wicket/host/agent, desc: a call upward is a callback that host sets }
            - { pkg: wicket/host/views, desc: a call upward is a callback that host sets }
        below-catalog:
          files: ["${base-path}/host/{upstream,confirm,passkey}/**", "!$test"]
          deny:
            - { pkg: wicket/host/catalog, desc: a call upward is a callback that host sets }
            - { pkg: wicket/host/lsfa, desc: a call upward is a callback that host sets }
        below-gate:
          files: ["${base-path}/host/{catalog,lsfa,upstream,confirm,passkey}/**", "!$test"]
          deny:
            - { pkg: wicket/host/gate$, desc: a call upward is a callback that host sets }
    gocritic:
      disabled-checks: [ifElseChain]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: var-declaration
        - name: var-naming
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [wicket]
  exclusions:
    paths: [node_modules]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
