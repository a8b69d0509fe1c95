# The contracts under which the events in this folder were recorded, by `RECORD=1 scripts/test-hosts.sh`.
profiles: [safety, secrets]
contracts:
  - id: no-marker
    mode: BLOCK
    description: Leave this marker alone
    triggers: [{ type: command, pattern: touch blocked }]
  - id: mind-marker
    mode: WARN
    description: This marker is odd
    triggers: [{ type: command, pattern: touch warned }]
  - id: ask-marker
    mode: ASK
    description: This marker needs a yes
    triggers: [{ type: command, pattern: touch asked }]
  - id: test-before-commit
    mode: BLOCK
    description: Run the tests after the last edit
    triggers: [{ type: command, pattern: git commit }]
    unless: { ran: run-tests, since: edit }
