- id: source-anchor
  mode: WARN
  description: An answer should cite its source
  instead: Give a URL, or a `path:line` in this project
  anchorRefs: [source-anchor]
  triggers:
    - { type: message, requireSource: true }
  examples:
    match: [The timeout is thirty seconds., "See src/no-such-file.rs:12."]
    pass: ["The timeout is thirty seconds (https://example.org/limits)."]
