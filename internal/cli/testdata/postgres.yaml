# It needs 2112Mi, which is all that node pi of the examples has.
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: postgres}
spec:
  image: postgres
  memory: 2Gi
  cpu: 500m
  provides: {postgres: 5432}
  volumes: [{name: data, size: 20Gi, mountPath: /data}]
  sidecars: [{name: exporter, image: exporter, memory: 64Mi, cpu: 10m}]
