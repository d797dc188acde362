# The accounts of the teams' pipelines. They are in no tenant, so that no member can read their tokens.
apiVersion: v1
kind: Namespace
metadata: {name: ci}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: pay, namespace: ci}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: tax, namespace: ci}
