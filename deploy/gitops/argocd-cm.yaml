# Teaches Argo CD the health of tenants, claims, teams and profiles. This is a patch, not a whole ConfigMap:
#
#   kubectl --namespace argocd patch configmap argocd-cm --patch-file argocd-cm.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.tenancy.fission.io_TenantNamespace: |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return { status = "Progressing", message = "Waiting for the tenant controller" }
    end

    local message = status.reason or ""
    if status.message ~= nil and status.message ~= "" then
      message = message .. ": " .. status.message
    end

    -- Stalled also marks a Removed tenant whose namespace was deleted under it.
    for _, condition in ipairs(status.conditions or {}) do
      if condition.type == "Stalled" and condition.status == "True" then
        return { status = "Degraded", message = message }
      end
    end

    local health = { Active = "Healthy", Removed = "Healthy", Failed = "Degraded" }
    return { status = health[status.phase or "Pending"] or "Progressing", message = message }
  resource.customizations.health.tenancy.fission.io_TenantClaim: &byConditions |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return { status = "Progressing", message = "Waiting for the tenant controller" }
    end

    local health = { True = "Healthy", False = "Degraded", Unknown = "Progressing" }
    for _, condition in ipairs(status.conditions or {}) do
      if condition.type == "Ready" or condition.type == "WithinBudget" then
        return { status = health[condition.status], message = condition.reason .. ": " .. condition.message }
      end
    end
    return { status = "Healthy", message = "" }
  resource.customizations.health.tenancy.fission.io_TenantTeam: *byConditions
  resource.customizations.health.tenancy.fission.io_TenantProfile: *byConditions
