{{- /* These two say what deleting a TenantNamespace means. They are part of the API, so security.admissionPolicies does not turn them off. */}}
{{- include "fission-tenancy.enforcedPolicy" "deletion-protection" }}
  matchConstraints:
    resourceRules:
      - apiGroups: [tenancy.fission.io]
        apiVersions: [v1alpha1]
        resources: [tenantnamespaces]
        operations: [DELETE]
  validations:
    - expression: "!oldObject.?spec.?deletionProtection.orValue(false)"
      reason: Forbidden
      message: the tenant has deletionProtection; to lift it, set spec.deletionProtection to false
      messageExpression: >-
        'tenant ' + oldObject.metadata.name + ' has deletionProtection; to lift it, run: kubectl patch tns ' +
        oldObject.metadata.name + ' --type=merge -p \'{"spec":{"deletionProtection":false}}\''

{{- /*
The finalizer orphan is the only trace of `kubectl delete --cascade=orphan`, and the garbage collector takes it off
at once. A controller that was busy or away would then tear down a tenant that was meant to stay. So that finalizer
waits for ours, and the garbage collector tries again until it can go.
*/}}
{{- include "fission-tenancy.enforcedPolicy" "orphaning" }}
  matchConstraints:
    resourceRules:
      - apiGroups: [tenancy.fission.io]
        apiVersions: [v1alpha1]
        resources: [tenantnamespaces]
        operations: [UPDATE]
  matchConditions:
    - name: is-being-orphaned
      expression: has(oldObject.metadata.deletionTimestamp) && 'orphan' in oldObject.metadata.?finalizers.orValue([])
  validations:
    - expression: >-
        'orphan' in object.metadata.?finalizers.orValue([]) || !('tenancy.fission.io/teardown' in object.metadata.?finalizers.orValue([]))
      reason: Forbidden
      message: the finalizer orphan tells the tenant controller to leave the tenant's objects in place, so it must stay until the finalizer tenancy.fission.io/teardown has gone
