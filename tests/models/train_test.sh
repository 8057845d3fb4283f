#!/usr/bin/env bash
# Retrains the tau forest on a few events, with one sum fewer, and builds the trigger from it.
set -euo pipefail
rtlgen=$1
root=$(dirname "$(readlink -f "$0")")/../..
if [[ ! -x $root/.venv/bin/python ]]; then
  echo "skipped: tools/setup has not installed the training packages"
  exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

example=$root/gen/tau_bdt
sed '/^    em3\[1, 1\],$/d' "$example/tau_bdt.toml" >"$scratch/tau_bdt.toml"
cp "$example/forest.json" "$scratch"
train() {
  "$root/.venv/bin/python" "$example/train.py" --rtlgen "$rtlgen" --events 300 \
    --config "$scratch/tau_bdt.toml" "$@"
}

train
grep '"n_features": 9,' "$scratch/forest.json"
train --out "$scratch/again.json"
cmp "$scratch/forest.json" "$scratch/again.json"

# The config fixes the score's port as u10, so this fails if the leaves do not fit.
"$rtlgen" --config "$scratch/tau_bdt.toml" --out "$scratch/design"
test -s "$scratch/design/report.json"
