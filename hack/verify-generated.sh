#!/usr/bin/env bash
# Fails if `make generate` would change anything. It works on a copy, and leaves this tree alone.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/committed"
tar --exclude=./.git --exclude=./bin --exclude=./dist --exclude=./.run -cf - . | tar -xf - -C "$scratch/committed"
cp -a "$scratch/committed" "$scratch/generated"

make --silent -C "$scratch/generated" generate
if ! (cd "$scratch" && diff -ruN committed generated); then
  echo "Generated files are stale. Run: make generate" >&2
  exit 1
fi
