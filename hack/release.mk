# The image and the release archives. docs/install.md describes the variables.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
DIST ?= dist

# Values reach the shell as variables, so that it never reads them as code.
dist image deploy: export VERSION := $(VERSION)
dist: export DIST := $(DIST)
release_flags = --version="$$VERSION" $(if $(PLATFORMS),--platforms="$$PLATFORMS") $(RELEASE_ARGS)
image_or_error = $(if $(IMAGE),"$$IMAGE",$(error set IMAGE, as in: make $@ IMAGE=registry.example.com/tenant-controller))

.PHONY: dist image deploy

dist: ## Write release archives and their checksums into dist/ (VERSION, PLATFORMS)
	@go run ./hack/release dist $(release_flags) -- "$$DIST"

image: ## Build the controller's image and push it (IMAGE, VERSION, PLATFORMS)
	@go run ./hack/release image $(release_flags) -- $(image_or_error)

deploy: ## Push the image, and install or upgrade the chart in the current cluster (IMAGE, HELM_ARGS)
	@go run ./hack/release deploy $(release_flags) -- $(image_or_error) $(HELM_ARGS)
