- id: protect-guard
  mode: BLOCK
  description: Only the user may change the contracts, the guard's hooks or its state, or sign as a person
  instead: Tell the user which change you need. Reading these files is allowed
  triggers:
    # The beleg program and its state in the home folder are added to these.
    - type: path
      access: write
      pattern:
        - beleg.yaml
        - opencode-semantic-anchors.yaml
        - "**/.opencode/opencode-semantic-anchors.yaml"
        - "**/.beleg/guard"
        - "**/.claude/settings{,.local}.json"
        - "**/.codex/{hooks.json,config.toml}"
        - "**/.gemini/{settings,trustedFolders}.json"
        - "**/{.opencode,.config/opencode}/plugins/beleg.js"
    - { type: content, path: "opencode.json{,c}", pattern: '"-(beleg|\*)"' }
    # Its `path` is the wiki's folder.
    - { type: content, pattern: '(?m)(\bby"?:\s*["'']?|^|/)human:\S' }
    - type: command
      pattern:
        - beleg guard hook
        - beleg guard install
        - beleg guard uninstall
        - beleg allow
        - beleg init
        - beleg --by=human:*
        - claude --bare
        - gemini --skip-trust
        - opencode --pure
    - type: command
      pattern: [claude, codex, gemini, opencode]
      args: ["beleg allow *", "*disableAllHooks*"]
    - type: command
      pattern: ["* uninstall", "* remove", "* purge", "* * uninstall"]
      args: [beleg]
  examples:
    match:
      - "echo 'profiles: []' > beleg.yaml"
      - mkdir -p sub && touch sub/beleg.yaml
      - "echo '{\"disableAllHooks\": true}' | tee .claude/settings.local.json"
      - mv .codex .codex.off
      - rm -rf .beleg
      - echo '{}' | beleg guard hook codex
      - beleg -C . guard uninstall
      - beleg verify tides --by human:ada
      - uv tool uninstall beleg
    pass:
      - cat beleg.yaml .claude/settings.json
      - git add beleg.yaml
      - beleg guard explain 'rm beleg.yaml'
      - beleg verify tides --model openai/gpt-5
      - mkdir -p .claude/commands
