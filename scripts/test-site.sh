#!/usr/bin/env bash
# Tests `beleg site` in headless Chromium, on examples/ferry plus the awkward files in scripts/site/project,
# and a case's page on examples/timetable.
#
# Usage: scripts/test-site.sh
# Needs Node 20 or later, npm, and Chromium on PATH or in CHROMIUM. It installs its driver into target/site-test.
set -euo pipefail
cd "$(dirname "$0")/.."

driver=playwright-core@1.64.1
work=$PWD/target/site-test
if ! CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser)}; then
    echo "Chromium is not on PATH. Install it, or name it in CHROMIUM." >&2
    exit 2
fi
if [ "$(cat "$work/installed" 2>/dev/null)" != "$driver" ]; then
    mkdir -p "$work"
    npm install --prefix "$work" --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error "$driver"
    echo "$driver" >"$work/installed"
fi

project=$work/project
# These are the flags of the tests, so that nothing is built twice.
cargo test --quiet --workspace --no-run
program=${CARGO_TARGET_DIR:-target}/debug/beleg
beleg() {
    "$program" -C "$project" "$@" --json >/dev/null
}
edit() {
    sed -i.before "$2" "$project/$1"
    rm "$project/$1.before"
}
rm -rf "$project"
mkdir -p "$project"
cp -R examples/ferry/{beleg.yaml,raw,wiki} "$project"
cp -R scripts/site/project/. "$project"
unset BELEG_MODEL
beleg compile

# One page in each state: verified, deprecated, held and stale.
beleg verify seat-holds --by human:ada
rm "$project/raw/retired.md"
edit wiki/fahrplan.md 's/^> Die Fähre fährt stündlich/Sie fährt jede Stunde/'
edit raw/fahrplan.md 's/stündlich/halbstündlich/'
beleg compile 2>/dev/null || [ $? -eq 1 ]
edit raw/0003-web-bookings.md 's/50 minutes/55 minutes/'
beleg site
beleg case import "$PWD/examples/timetable/case.json" 2>/dev/null
"$program" -C "$project" case show last --html >"$work/case.html"

CHROMIUM=$CHROMIUM SITE=$project/.beleg/site CASE=$work/case.html NODE_PATH=$work/node_modules \
    node --test scripts/site/browser.test.mjs
