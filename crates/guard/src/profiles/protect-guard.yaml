# This contract is always on. `contract/protect_guard.rs` completes it: it replaces each entry in
# angle brackets with what the hosts' folders say, and adds the hosts' forbidden texts and examples,
# the beleg program, and its state in the home folder.
- id: protect-guard
  mode: BLOCK
  description: >-
    Only the user may change the contracts, the guard's hooks or its state, or sign as a person
  instead: Tell the user which change you need. You may read these files, except for snapshots
  triggers:
    - type: path
      access: write
      pattern:
        - beleg.yaml
        - opencode-semantic-anchors.yaml
        - "**/.beleg/guard"
        - <host files>
    # This is a person's signature on a page. The trigger is limited to the wiki's folder.
    - { type: content, pattern: '(?m)(\bby"?:\s*["'']?|^|/)human:\S' }
    - type: command
      pattern:
        - beleg guard hook
        - beleg guard install
        - beleg guard uninstall
        - beleg guard undo
        - beleg allow
        - beleg init
        - beleg --by=human:*
        - <host commands>
    # An agent could otherwise start a host with an override as its prompt.
    - type: command
      pattern: [<host programs>]
      args: ["beleg allow *", <host arguments>]
    - type: command
      pattern: ["* uninstall", "* remove", "* purge", "* * uninstall"]
      args: [beleg]
  examples:
    match:
      - "echo 'profiles: []' > beleg.yaml"
      - mkdir -p sub && touch sub/beleg.yaml
      - rm -rf .beleg
      - beleg -C . guard uninstall
      - beleg guard undo src
      - beleg verify tides --by human:ada
      - uv tool uninstall beleg
    pass:
      - git add beleg.yaml
      - beleg guard explain 'rm beleg.yaml'
      - beleg verify tides --model openai/gpt-5
