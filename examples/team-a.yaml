# A whole tenant. The controller makes the namespace, and Fission's access to it.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata:
  name: team-a
