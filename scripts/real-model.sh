#!/usr/bin/env bash
# Compiles one example source with a real llama.cpp server, and checks the wiki that results.
# However poor the model's answers are, the wiki must pass.
#
# Usage: scripts/real-model.sh MODEL.gguf
# Needs llama-server on PATH, curl, and a release build or the program's path in BELEG.
set -euo pipefail

model=$(realpath "${1:?name a GGUF model file}")
root=$(realpath "$(dirname "$0")/..")
beleg=${BELEG:-$root/target/release/beleg}
port=${PORT:-18080}
llama_server=$(command -v llama-server)

work=$(mktemp -d)
mkdir "$work/raw" "$work/home"
cp "$root/examples/ferry/raw/0002-seat-holds.md" "$work/raw/"

# A small model can ramble for minutes, so the server cuts its answers short.
env -i HOME="$work/home" "$llama_server" -m "$model" --host 127.0.0.1 --port "$port" \
    -c 8192 -n 500 -np 1 --offline --no-ui >"$work/server.log" 2>&1 &
server=$!
trap 'kill "$server"' EXIT
curl --silent --fail --retry 60 --retry-delay 1 --retry-all-errors --output /dev/null \
    "http://127.0.0.1:$port/health"

run() { env -i HOME="$work/home" OPENAI_API_KEY=dummy "$beleg" -C "$work" "$@"; }
run compile --model openai/local --model-url "http://127.0.0.1:$port" --jobs 1 --model-timeout 900
run check
echo "The wiki is in $work/wiki."
