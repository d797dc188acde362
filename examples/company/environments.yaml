# The Environments that every tenant gets a copy of. Pin the images to the versions that you have tried.
apiVersion: fission.io/v1
kind: Environment
metadata:
  name: node
  namespace: fission-tenancy
  labels: {tenancy.fission.io/shared: "true"}
spec:
  version: 3
  poolsize: 1
  runtime: {image: ghcr.io/fission/node-env}
  builder: {image: ghcr.io/fission/node-builder, command: build}
---
apiVersion: fission.io/v1
kind: Environment
metadata:
  name: python
  namespace: fission-tenancy
  labels: {tenancy.fission.io/shared: "true"}
spec:
  version: 3
  poolsize: 1
  runtime: {image: ghcr.io/fission/python-env}
  builder: {image: ghcr.io/fission/python-builder, command: build}
