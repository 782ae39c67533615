image:
  repository: ghcr.io/podstead/podstead-operator
  # The chart's appVersion if empty.
  tag: ""
  # As in sha256:abc. It wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent

# One replica acts, and the others wait to take over.
replicas: 2

# The cluster's DNS domain, which ends the names in certificates.
clusterDomain: cluster.local

log:
  # text or json
  format: json
  # 1 adds every write.
  verbosity: 0

# The operator's pods, with the fields of a Workload's spec.pod. Null removes a default.
# Without a disruptionBudget here, it is {maxUnavailable: 1}.
pod:
  nodeSelector:
    kubernetes.io/os: linux
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 1Gi}
  # The image's user is 65532. Naming none here lets a cluster assign one.
  securityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
  containerSecurityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: {drop: [ALL]}
  topologySpreadConstraints:
    - topologyKey: kubernetes.io/hostname
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector: {matchLabels: {app.kubernetes.io/name: podstead-operator}}
      matchLabelKeys: [pod-template-hash]

crds:
  # False if something else applies `podstead manifests --crds`. They are never deleted.
  install: true

rbac:
  # Lets Kubernetes' roles view, edit and admin read or change Workloads.
  aggregate: true

health:
  port: 8081

metrics:
  port: 8080
  # These two need the Prometheus Operator. Their labels are for its selectors.
  serviceMonitor:
    enabled: false
    labels: {}
    interval: 30s
  alerts:
    enabled: false
    labels: {}
    # The names of alerts to leave out.
    disabled: []

# Workloads to make, each with a name and a spec, and optionally a namespace, labels and annotations.
# Neither Helm, Argo CD nor Flux deletes one, even when it leaves this list.
workloads: []
