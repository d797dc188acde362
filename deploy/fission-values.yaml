# Values for Fission's chart, fission-all 1.27.0, that we recommend and run `make e2e` with.
# docs/operators/fission.md says what each costs.

tenancy:
  # Fission serves a new tenant with no restart. Its mode `dynamic` does too, with narrower
  # rights, but in 1.27.0 it starts a new pod for every call to a poolmgr function.
  mode: cluster

# fission-tenancy takes the place of Fission's own tenant controller, which in cluster mode
# would onboard every namespace.
tenantController:
  replicas: 0
  seedExistingNamespaces: false

# The pruner deletes the stored archives of every tenant that is added at run time.
storagesvc:
  archivePruner:
    enabled: false

# The executor makes three lists in every tenant each time that it looks for idle pods, by default every 5 seconds.
# This interval serves 1,000 tenants. An idle pod lives up to that much longer. docs/reference/performance.md has the value for more.
executor:
  objectReaperInterval: 120
