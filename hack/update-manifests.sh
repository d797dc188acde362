#!/usr/bin/env bash
# Copies crds/ and deploy/monitoring/ into the chart, and writes deploy/install.yaml
# and deploy/uninstall.yaml from the chart.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

files=deploy/chart/files
rm -rf "$files"
mkdir -p "$files/crds"
cp crds/*.yaml "$files/crds"
cp deploy/monitoring/{alerts.yaml,dashboard.json} "$files"

go run ./hack/manifests
