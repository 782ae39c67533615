# An inventory for `podstead check --nodes`, with the label and the taint that `podstead-node --runtime zones` registers.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: omnios
      labels: {kubernetes.io/hostname: omnios, kubernetes.io/os: illumos, kubernetes.io/arch: amd64, topology.kubernetes.io/zone: home}
    spec:
      taints: [{key: podstead.dev/os, value: illumos, effect: NoSchedule}]
    status:
      allocatable: {cpu: "8", memory: 30Gi, pods: "110"}
