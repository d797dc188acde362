.PHONY: e2e

# docs/contributing/development.md describes the variables. They reach the suite through the environment.
e2e: ## Run functions for real in the cluster that KUBECONFIG names (E2E_*, ARGS)
	go test ./test/e2e -v -vet=off -count=1 -timeout=45m -cluster $(ARGS)

FLEET ?= 10,100,1000

.PHONY: bench-fleet
bench-fleet: ## Measure the whole system, with Fission running, in the cluster that KUBECONFIG names (FLEET, E2E_*, ARGS)
	go test ./test/fleet -v -vet=off -count=1 -timeout=0 -tenants=$(FLEET) $(ARGS)
