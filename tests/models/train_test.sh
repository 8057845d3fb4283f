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
