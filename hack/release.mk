# The image and the release. docs/contributing/development.md describes the variables.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
DIST ?= dist
REGISTRY ?= ghcr.io/fission-tenancy

# Values reach the shell as variables, so that it never reads them as code.
dist image deploy release: export VERSION := $(VERSION)
dist release: export DIST := $(DIST)
release: export REGISTRY := $(REGISTRY)

.PHONY: dist image deploy release lint-release test-release

dist: ## Write the archives and their checksums into dist/ (VERSION, PLATFORMS, DIST)
	@hack/release.sh dist

image: ## Build the controller's image and push it (IMAGE, VERSION, PLATFORMS)
	@hack/release.sh image

deploy: ## Push the image, and install or upgrade the chart in the current cluster (IMAGE, HELM_ARGS)
	@hack/release.sh deploy $(HELM_ARGS)

release: ## Publish the tag that is checked out: the image, the chart and the archives (REGISTRY, HELM_ARGS, RELEASE_ARGS)
	@hack/release.sh release $(HELM_ARGS)

lint-release: ## Check the GitHub workflows and GoReleaser's settings
	"$$(go run ./hack/which actionlint)" .github/workflows/*.yaml examples/ci/*.yaml
	"$$(go run ./hack/which goreleaser)" check

test-release: ## Make a release into a registry on loopback, and install and run it
	go test ./test/release -v -vet=off -count=1 -timeout=30m -tools $(ARGS)
