# The controller's namespace. A chart cannot hold the namespace that stores its own release.
apiVersion: v1
kind: Namespace
metadata:
  name: fission-tenancy
  labels:
    app.kubernetes.io/name: fission-tenancy
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
