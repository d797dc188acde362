#!/usr/bin/env bash
# Writes the deep copies, generated/ and crds/ from the types in apis/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

module=$(go list -m)
api=$module/apis/tenancy/v1alpha1
out=$module/generated

# The `tool` lines of go.mod pin the versions. `go tool` would ignore GOFLAGS, and compile everything again.
generate() { go run "k8s.io/code-generator/cmd/$1" --go-header-file /dev/null "${@:2}"; }

rm -rf generated crds/*.yaml

generate deepcopy-gen --output-file zz_generated.deepcopy.go "$api"
go run sigs.k8s.io/controller-tools/cmd/controller-gen crd paths=./apis/... output:crd:dir=crds
generate applyconfiguration-gen \
  --output-dir generated/applyconfiguration --output-pkg "$out/applyconfiguration" "$api"
generate client-gen --clientset-name versioned \
  --input-base "$module/apis" --input tenancy/v1alpha1 \
  --apply-configuration-package "$out/applyconfiguration" \
  --output-dir generated/clientset --output-pkg "$out/clientset"
generate lister-gen --output-dir generated/listers --output-pkg "$out/listers" "$api"
generate informer-gen \
  --versioned-clientset-package "$out/clientset/versioned" --listers-package "$out/listers" \
  --output-dir generated/informers --output-pkg "$out/informers" "$api"
