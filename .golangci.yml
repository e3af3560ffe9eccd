version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, misspell, nolintlint, unconvert]
  settings:
    errcheck:
      # These return their receiver, for chaining.
      exclude-functions:
        - (*github.com/sandboa/sandboa/internal/py/object.Exception).With
        - (*github.com/sandboa/sandboa/internal/py/object.Exception).From
        - (*github.com/sandboa/sandboa/internal/py/object.Exception).During
    depguard:
      # One rule a layer, from the top down, as in docs/architecture.md.
      rules:
        memory-safety:
          list-mode: lax
          # The jail's helper makes raw system calls, in a process of its own.
          files: ["$all", "!${base-path}/internal/jail/**"]
          deny:
            - { pkg: unsafe, desc: a bug in the interpreter must never corrupt its host }
        cli:
          list-mode: lax
          files: ["${base-path}/cli/**", "!$test"]
          deny:
            - { pkg: github.com/sandboa/sandboa/cmd, desc: imports point down only }
        config:
          list-mode: lax
          files: ["${base-path}/config/**", "!$test"]
          deny:
            - { pkg: github.com/sandboa/sandboa/cli, desc: imports point down only }
        gateway:
          list-mode: lax
          files: ["${base-path}/gateway/**", "!$test"]
          deny:
            - { pkg: github.com/sandboa/sandboa/cli, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/config, desc: imports point down only }
        mcp:
          list-mode: lax
          files: ["!${base-path}/gateway/**", "!$test"]
          deny:
            - { pkg: github.com/modelcontextprotocol, desc: only the gateway links the MCP SDK }
        clients:
          list-mode: lax
          files: ["!${base-path}/sandbox/docker/**", "!${base-path}/sandbox/kubernetes/**", "!$test"]
          deny:
            - { pkg: github.com/moby, desc: only sandbox/docker links the engine's client }
            - { pkg: k8s.io, desc: only sandbox/kubernetes links the cluster's client }
        agent:
          list-mode: lax
          files: ["${base-path}/agent/**", "!$test"]
          deny:
            - { pkg: github.com/sandboa/sandboa/cli, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/config, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/gateway, desc: imports point down only }
        agent-loop:
          list-mode: lax
          files: ["${base-path}/agent/*.go", "!$test"]
          deny:
            - { pkg: github.com/sandboa/sandboa/agent/, desc: the loop links no model }
        root:
          list-mode: lax
          files: ["${base-path}/*.go", "!$test"]
          allow:
            - github.com/sandboa/sandboa/sandbox$
            - github.com/sandboa/sandboa/sandbox/embedded
            - github.com/sandboa/sandboa/sandbox/subprocess
            - github.com/sandboa/sandboa/tool
            - github.com/sandboa/sandboa/python
            - github.com/sandboa/sandboa/internal
          deny:
            - { pkg: github.com/sandboa/sandboa, desc: imports point down only }
        backends:
          list-mode: lax
          files: ["${base-path}/sandbox/*/*.go", "${base-path}/internal/{guest,mirror,remote}/**", "!$test"]
          allow:
            - github.com/sandboa/sandboa/sandbox/machine
            - github.com/sandboa/sandboa/sandbox$
            - github.com/sandboa/sandboa/tool
            - github.com/sandboa/sandboa/python
            - github.com/sandboa/sandboa/internal
          deny:
            - { pkg: github.com/sandboa/sandboa, desc: imports point down only }
        jail:
          list-mode: strict
          files: ["${base-path}/internal/jail/**", "!$test"]
          # Any other import lets the user's init functions run in the helper.
          allow: [syscall$, unsafe$]
        sandbox:
          list-mode: lax
          files: ["${base-path}/sandbox/*.go", "!$test"]
          allow:
            - github.com/sandboa/sandboa/internal/units
            - github.com/sandboa/sandboa/tool
            - github.com/sandboa/sandboa/python
          deny:
            - { pkg: github.com/sandboa/sandboa, desc: imports point down only }
        tool:
          list-mode: lax
          files: ["${base-path}/tool/**", "${base-path}/internal/schema/**", "${base-path}/internal/rawjson/**", "!$test"]
          allow:
            - github.com/sandboa/sandboa/internal/schema
            - github.com/sandboa/sandboa/internal/rawjson
            - github.com/sandboa/sandboa/internal/pause
          deny:
            - { pkg: github.com/sandboa/sandboa, desc: imports point down only }
        interpreter:
          list-mode: lax
          files: ["${base-path}/python/**", "${base-path}/internal/py/**", "!$test"]
          allow:
            - github.com/sandboa/sandboa/internal/py/
            - github.com/sandboa/sandboa/internal/pause
            - github.com/sandboa/sandboa/internal/scratch
          deny:
            - { pkg: github.com/sandboa/sandboa, desc: imports point down only }
        lib:
          list-mode: lax
          files: ["${base-path}/internal/py/lib/**", "!$test"]
          deny:
            - { pkg: github.com/sandboa/sandboa/internal/py/interp, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/hostcall, desc: imports point down only }
        builtins:
          list-mode: lax
          files: ["${base-path}/internal/py/builtins/**", "!$test"]
          deny:
            - { pkg: github.com/sandboa/sandboa/internal/py/interp, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/hostcall, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/lib/, desc: imports point down only }
        vm:
          list-mode: lax
          files: ["${base-path}/internal/py/vm/**", "!$test"]
          deny:
            - { pkg: github.com/sandboa/sandboa/internal/py/interp, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/hostcall, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/lib/, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/builtins, desc: imports point down only }
        object:
          list-mode: lax
          files: ["${base-path}/internal/py/object/**", "!$test"]
          deny:
            - { pkg: github.com/sandboa/sandboa/internal/py/interp, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/hostcall, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/lib/, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/builtins, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/vm, desc: imports point down only }
        compile:
          list-mode: lax
          files: ["${base-path}/internal/py/compile/**", "!$test"]
          deny:
            - { pkg: github.com/sandboa/sandboa/internal/py/interp, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/hostcall, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/lib/, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/builtins, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/vm, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/object, desc: imports point down only }
        syntax:
          list-mode: lax
          files: ["${base-path}/internal/py/syntax/**", "!$test"]
          deny:
            - { pkg: github.com/sandboa/sandboa/internal/py/interp, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/hostcall, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/lib/, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/builtins, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/vm, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/object, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/compile, desc: imports point down only }
        engines:
          list-mode: lax
          files: ["${base-path}/internal/py/regex/**", "${base-path}/internal/py/vfs/**", "!$test"]
          deny:
            - { pkg: github.com/sandboa/sandboa/internal/py/interp, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/hostcall, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/lib/, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/builtins, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/vm, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/object, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/compile, desc: imports point down only }
            - { pkg: github.com/sandboa/sandboa/internal/py/syntax, desc: imports point down only }
        budget:
          list-mode: lax
          files: ["${base-path}/internal/py/budget/**", "!$test"]
          deny:
            - { pkg: github.com/sandboa/sandboa, desc: imports point down only }
    errorlint:
      # The interpreter's errors are never wrapped, and its hot paths compare them directly.
      asserts: false
      comparison: false
    staticcheck:
      # ST1005: messages are Python's own, capitals and full stops included.
      checks: [all, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
