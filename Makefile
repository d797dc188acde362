.DEFAULT_GOAL := help

GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT ?= bin/tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
PROMTOOL ?= $(or $(shell command -v promtool),bin/tools/promtool)

# The slow packages start first, and the quick ones fill the end.
PACKAGES ?= ./test/... ./...
TENANTS ?= 1000,10000
OPERATIONS ?= 2000
SEED ?= 0

.PHONY: help build run test generate verify apidiff alerts lint bench soak

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build the controller and the kubectl plugin into bin/
	go build -o bin/ ./cmd/...

run: build ## Run a local cluster with the controller and the example tenants, until Ctrl-C
	@go build -o bin/tools/ ./hack/run
	@exec bin/tools/run

# Tests build and run programs, whose sources the test cache does not see. They wait
# much of the time, so more of them run at once than there are cores on a small machine.
# -short leaves the tests of the benchmark and of the soak's checks to those targets.
test: ## Run the tests with the race detector, on a local control plane (PACKAGES, ARGS)
	. hack/race.env && go test -short -vet=off -p=4 -parallel=4 -count=1 -timeout=15m $(PACKAGES) $(ARGS)

generate: ## Write the clients, CRDs, manifests and API reference
	hack/update-codegen.sh
	hack/update-manifests.sh
	go run ./hack/apidoc >docs/reference/api.md

verify: ## Fail if generated files are stale
	hack/verify-generated.sh

apidiff: ## Fail if a public Go package has changed incompatibly since the release
	go run ./hack/apidiff

alerts: $(PROMTOOL) ## Test the alert rules with promtool
	$(PROMTOOL) check rules deploy/monitoring/alerts.yaml
	$(PROMTOOL) test rules deploy/monitoring/alerts_test.yaml

lint: $(GOLANGCI_LINT) ## Run golangci-lint, which includes go vet
	$(GOLANGCI_LINT) run ./...

# It measures the controller as it is released, without cgo. With FISSION_BUNDLE
# it runs cut off from the network, so it fetches what it needs first.
bench: export CGO_ENABLED = 0
bench: ## Measure the controller against a bare client (TENANTS, FISSION_BUNDLE, ARGS)
	@go run ./hack/which etcd kube-apiserver kube-controller-manager >/dev/null && go build -o bin/ ./cmd/...
	go test $(if $(FISSION_BUNDLE),-exec "'$(CURDIR)/hack/loopback-only.sh'") ./test/bench -v -vet=off -count=1 -timeout=0 -run='^TestBench' -tenants=$(TENANTS) $(ARGS)

soak: ## Run random operations under faults, and check the outcome (OPERATIONS, SEED, ARGS)
	go test ./test/soak -v -vet=off -count=1 -timeout=0 -operations=$(OPERATIONS) -seed=$(SEED) $(ARGS)

bin/tools/golangci-lint-%/golangci-lint:
	GOFLAGS= GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

bin/tools/promtool:
	hack/get-promtool.sh

-include hack/release.mk
-include hack/e2e.mk
