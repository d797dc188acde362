#!/usr/bin/env bash
# Writes the deep copies, generated/ and crds/ from the types in apis/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

module=$(go list -m)
api=$module/apis/tenancy/v1alpha1
out=$module/generated
common=(--go-header-file /dev/null)

rm -rf generated crds/*.yaml

go tool deepcopy-gen "${common[@]}" --output-file zz_generated.deepcopy.go "$api"
go tool controller-gen crd paths=./apis/... output:crd:dir=crds
go tool applyconfiguration-gen "${common[@]}" \
  --output-dir generated/applyconfiguration --output-pkg "$out/applyconfiguration" "$api"
go tool client-gen "${common[@]}" --clientset-name versioned \
  --input-base "$module/apis" --input tenancy/v1alpha1 \
  --apply-configuration-package "$out/applyconfiguration" \
  --output-dir generated/clientset --output-pkg "$out/clientset"
go tool lister-gen "${common[@]}" --output-dir generated/listers --output-pkg "$out/listers" "$api"
go tool informer-gen "${common[@]}" \
  --versioned-clientset-package "$out/clientset/versioned" --listers-package "$out/listers" \
  --output-dir generated/informers --output-pkg "$out/informers" "$api"
