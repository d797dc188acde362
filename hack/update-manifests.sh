#!/usr/bin/env bash
# Copies crds/ and deploy/monitoring/ into the chart, and writes deploy/install.yaml
# and deploy/uninstall.yaml from the chart.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

files=deploy/chart/files
rm -rf "$files"
mkdir -p "$files/crds"
cp crds/*.yaml "$files/crds"
[ ! -d deploy/monitoring ] || cp deploy/monitoring/{alerts.yaml,dashboard.json} "$files"

chart=$("${HELM:-helm}" template fission-tenancy deploy/chart --namespace fission-tenancy --kube-version 1.30.0)
cat deploy/namespace.yaml - <<<"$chart" | go run ./hack/manifests deploy
