# A tenant with no TenantNamespace to write: the label enrolls the namespace, and taking it off offboards it.
apiVersion: v1
kind: Namespace
metadata:
  name: team-c
  labels:
    fission.io/managed: "true"
