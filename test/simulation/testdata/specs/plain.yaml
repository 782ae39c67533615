- apiVersion: podstead.dev/v1alpha1
  kind: Workload
  metadata: {namespace: ns, name: w}
  spec: {replicas: 1, image: "app:1", memory: 64Mi, cpu: 100m, podNamingRule: Separated}
