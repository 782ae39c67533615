# The client that writes while the counters are updated.
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata:
  name: writer
spec:
  image: localhost/demo:1
  command: [/writer, "http://counter-leader:8080"]
  memory: 32Mi
  cpu: 10m
  probes:
    readiness:
      httpGet: {path: /ready, port: 8080}
      periodSeconds: 1
