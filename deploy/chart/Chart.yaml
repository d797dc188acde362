apiVersion: v2
name: fission-tenancy
description: Onboards namespaces to Fission, and shows whether that worked.
type: application
version: 0.1.0
appVersion: v0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [fission, multi-tenancy]
annotations:
  artifacthub.io/license: Apache-2.0
