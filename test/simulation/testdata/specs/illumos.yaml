- apiVersion: podstead.dev/v1alpha1
  kind: Workload
  metadata: {namespace: ns, name: w}
  spec:
    replicas: 1
    podNamingRule: Separated
    image: "app:1"
    memory: 256Mi
    cpu: 500m
    provides: {http: 8080}
    volumes: [{name: data, size: 1Gi, mountPath: /data}]
    placement: {os: illumos}
