apiVersion: v2
name: podstead
description: Runs stateful services from one resource, the Workload
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.33.0-0"
home: https://github.com/podstead/podstead
sources: [https://github.com/podstead/podstead]
keywords: [operator, stateful]
annotations:
  artifacthub.io/license: Apache-2.0
