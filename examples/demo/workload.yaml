# A leader and two followers, each with a volume of its own and a sidecar that exports its total.
# Expects the Secret exporter-token, which only the sidecar is given.
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata:
  name: counter
spec:
  replicas: 3
  image: localhost/demo:1
  memory: 32Mi
  cpu: 10m
  provides: {http: 8080}
  probes:
    readiness:
      httpGet: {path: /count, port: http}
      periodSeconds: 1
  replication:
    leader: {httpGet: {path: /leader, port: http}}
    caughtUp: {httpGet: {path: /caught-up, port: http}}
    switchover: [/counter, hand-over, $(CANDIDATE)]
  # Shorter than the defaults, to keep the demo quick.
  rollout: {canarySeconds: 1, drainSeconds: 1}
  pod:
    disruptionBudget: {maxUnavailable: 1}
  volumes:
    - {name: data, size: 16Mi, mountPath: /data}
  sidecars:
    - name: exporter
      image: localhost/demo:1
      command: [/exporter]
      memory: 32Mi
      cpu: 10m
      provides: {metrics: 9100}
      grants:
        - name: token
          secret: exporter-token
          env: {TOKEN: token}
