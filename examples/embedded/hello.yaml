# A tenant with one route. It needs Fission's CRDs, or those of crds.yaml.
apiVersion: v1
kind: Namespace
metadata:
  name: hello
  labels:
    fission.io/managed: "true"
---
apiVersion: fission.io/v1
kind: HTTPTrigger
metadata:
  name: hello
  namespace: hello
spec:
  relativeurl: /hello
  methods: [GET]
  functionref:
    type: name
    name: hello
