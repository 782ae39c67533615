# What every-field.yaml cannot have as well.
- apiVersion: podstead.dev/v1alpha1
  kind: Workload
  metadata: {namespace: ns, name: w}
  spec:
    replicas: 2
    image: "app:1"
    memory: 1.5Gi
    cpu: "0.25"
    provides: {dns: 53/UDP}
    podNamingRule: Combined
    instances: [{name: edge, replicas: 1, cpu: 2}]
    rollout: {paused: true, manual: true, inPlace: false}
    service: {headlessName: w}
    pod:
      hostNetwork: true
      shareProcessNamespace: true
      keepVolumeOwnership: true
      automountServiceAccountToken: false
      disruptionBudget: {minAvailable: 50%}
