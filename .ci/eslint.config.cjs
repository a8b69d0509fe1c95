// .ci/run installs these two packages and names their folder in NODE_PATH.
const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [
  configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
