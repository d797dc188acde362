.PHONY: e2e

# docs/fission-versions.md describes the variables. They reach the suite through the environment.
e2e: ## Run functions for real in the cluster that KUBECONFIG names (E2E_*, ARGS)
	go test ./test/e2e -v -vet=off -count=1 -timeout=45m -cluster $(ARGS)
