# yaml-language-server: $schema=.beleg/schema.json
version: 1

# What `beleg compile` makes the wiki of. Commit the wiki with this file.
compile:
  sources: SOURCES
  output: OUTPUT

# Built-in contracts: `safety` (lost work, rewritten history), `secrets` (.env, keys),
# `infrastructure` (databases, clouds, publishing), `socratic` (cite a source).
profiles: [safety, secrets, infrastructure]

# Your own. `beleg guard test` checks them.
contracts:
#  - id: test-before-commit
#    mode: BLOCK
#    description: Run the tests after the last edit
#    triggers: [{ type: command, pattern: git commit }]
#    unless: { ran: make test, since: edit }
