#!/usr/bin/env bash
# Tests the diagrams of code with Mermaid's own parser, on awkward names and on beleg's own crates.
#
# Usage: scripts/test-diagrams.sh
# Needs Node 20 or later and npm. It installs Mermaid into target/diagram-test.
set -euo pipefail
cd "$(dirname "$0")/.."

packages="mermaid@11.17.2 jsdom@26.1.0"
work=$PWD/target/diagram-test
if [ "$(cat "$work/installed" 2>/dev/null)" != "$packages" ]; then
    mkdir -p "$work"
    # shellcheck disable=SC2086 # Each word is a package.
    npm install --prefix "$work" --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error $packages
    echo "$packages" >"$work/installed"
fi

# These are the flags of the tests, so that nothing is built twice. They build the examples too.
cargo test --quiet --workspace --no-run
DIAGRAM=${CARGO_TARGET_DIR:-target}/debug/examples/diagram NODE_PATH=$work/node_modules \
    node --test scripts/diagrams/mermaid.test.mjs
