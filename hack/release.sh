#!/usr/bin/env bash
# The steps behind `make image`, `deploy`, `dist` and `release`, which pass their variables in the environment.
# ko builds the image, Helm packs the chart, and GoReleaser does the rest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

stage=.run/release

fail() {
  echo "$*" >&2
  exit 1
}

tool() {
  local program
  program=$(go run ./hack/which "$1") && "$program" "${@:2}"
}

# push_image prints the name of the image, with its tag and its digest.
push_image() {
  local base
  base=$(go run ./hack/baseimage "$IMAGE" "$1") &&
    KO_DOCKER_REPO=$IMAGE KO_DEFAULTBASEIMAGE=$base tool ko build ./cmd/tenant-controller --bare --platform=all --sbom=spdx \
      --tags="$VERSION" --image-label="org.opencontainers.image.version=$VERSION"
}

stage_manifests() {
  rm -rf "$stage"
  mkdir -p "$stage"
  cp -R deploy "$stage"
}

# pack writes the files of a release to DIST. GoReleaser has no flag for the platforms, so it gets an edited copy of its settings.
pack() {
  sed "${platforms:+s/targets: .*/targets: [$(tr '/ ' '_,' <<<"$platforms")]/}" .goreleaser.yaml | tool goreleaser release --config=- --timeout=1h "$@"
  mkdir -p -- "$DIST"
  cp -- "$stage"/dist/{*.tar.gz,checksums.txt} "$stage"/deploy/{install,uninstall}.yaml "$DIST"
}

# Bad input is refused here, and not after minutes of compiling.
[[ $VERSION =~ ^[[:alnum:]_][[:alnum:]_.-]{0,127}$ ]] || fail "version \"$VERSION\" must be letters, digits, dots, dashes and underscores, such as v1.2.3"
platforms=$(tr -s ', \t' '\n' <<<"${PLATFORMS:-}" | sed '/^$/d' | sort -u | paste -sd ' ' -)
for platform in $platforms; do
  [[ $platform =~ ^[a-z0-9]+/[a-z0-9]+$ ]] || fail "platform \"$platform\" must be OS/ARCH, such as linux/arm64"
done
command=$1
shift
[[ $command == dist || $command == release || -n ${IMAGE:-} ]] || fail "set IMAGE, as in: make $command IMAGE=registry.example.com/tenant-controller"

case $command in
image)
  push_image "$platforms"
  ;;
deploy)
  upgrade=(helm upgrade --install fission-tenancy deploy/chart --namespace=fission-tenancy --create-namespace --reset-then-reuse-values "$@")
  tool "${upgrade[@]}" --dry-run=server >/dev/null ||
    fail "Nothing was pushed or installed, since Helm's dry run failed. To replace an installation from install.yaml, see docs/operators/install.md."
  pushed=$(push_image "$platforms")
  tool "${upgrade[@]}" --set-string="image.repository=$IMAGE" --set-string="image.digest=${pushed#*@}"
  ;;
dist)
  stage_manifests
  pack --snapshot
  ;;
release)
  [[ $VERSION =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-.+)?$ && $(git rev-parse --verify --quiet "refs/tags/$VERSION^{commit}") == "$(git rev-parse HEAD)" && -z $(git status --porcelain) ]] ||
    fail "A release needs a clean checkout of a tag such as v1.2.3, and this is $VERSION."
  IMAGE=$REGISTRY/tenant-controller
  push_image "$(grep -o 'linux/[a-z0-9]*' <<<"$platforms" | paste -sd ' ' -)"

  # The source tree names no real image. What is published names the one just pushed.
  stage_manifests
  sed "s|registry.invalid/tenant-controller:.*|$IMAGE:$VERSION|" deploy/install.yaml >"$stage/deploy/install.yaml"
  sed "s|registry.invalid/tenant-controller|$IMAGE|" deploy/chart/values.yaml >"$stage/deploy/chart/values.yaml"
  sed "s|^version: .*|version: ${VERSION#v}|; s|^appVersion: .*|appVersion: $VERSION|" deploy/chart/Chart.yaml >"$stage/deploy/chart/Chart.yaml"
  tool helm package "$stage/deploy/chart" --destination="$stage"
  tool helm push "$stage/fission-tenancy-${VERSION#v}.tgz" "oci://$REGISTRY/charts" "$@"

  # shellcheck disable=SC2086 # RELEASE_ARGS holds several words.
  GORELEASER_CURRENT_TAG=$VERSION pack ${RELEASE_ARGS:-}
  cp -- "$stage/dist/krew/tenancy.yaml" "$DIST"
  ;;
esac
