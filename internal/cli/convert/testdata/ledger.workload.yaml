apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: ledger, namespace: books, labels: {team: accounts}}
spec:
  replicas: 3
  ordinals: {ranges: [{start: 1, end: 2147483647}]}
  image: ledger:4
  memory: 2Gi
  cpu: 2
  provides: {api: 7000, gossip: 7001/UDP, tls: 7443}
  env: [{name: HEAP, valueFrom: {resourceFieldRef: {containerName: main, resource: limits.memory}}}]
  hardening: {exceptions: [{allow: sharedUser}]}
  probes: {readiness: {tcpSocket: {port: api}}}
  volumeMounts: [{name: settings, mountPath: /etc/ledger}]
  volumes: [{name: data, size: 5Gi, mountPath: /data, accessModes: [ReadWriteOnce], storageClassName: fast, labels: {app: ledger}}]
  volumeRetention: {whenScaled: Delete}
  sidecars:
    - name: reloader
      image: reloader:1
      memory: 8Mi
      cpu: 1m
      hardening: {exceptions: [{allow: writableRootFilesystem}, {allow: sharedUser}, {allow: unlimitedMemory}]}
  rollout: {manual: true, startOrder: Ordered}
  service:
    headlessName: ledger-peers
    headless: {portNames: {api: ledger-api}, publishNotReadyAddresses: false}
    clusterIP: 10.96.0.70
    publishNotReadyAddresses: true
    labels: {scraped: "yes"}
    ports: [{name: api, as: "", port: 80}]
  pod:
    labels: {app: ledger}
    statefulSetLabels: true
    keepVolumeOwnership: true
    serviceAccountName: ledger
    automountServiceAccountToken: false
    shareProcessNamespace: true
    securityContext: {runAsUser: 70}
    extraVolumes: [{name: settings, configMap: {name: ledger}}]
    resources: {requests: {memory: 1Gi}, limits: {cpu: 2}}
    disruptionBudget: {minAvailable: 2}
