# A key-value store in an illumos zone. The image is a placeholder for one built for illumos/amd64.
# Try: podstead check -f examples/zones.yaml --nodes examples/zones-nodes.yaml
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata:
  name: store
spec:
  image: registry.example/illumos/store:1
  placement: {os: illumos}
  memory: 512Mi
  cpu: 250m
  provides: {http: 8080}
  hardening: {user: 1000, group: 1000}
  probes:
    readiness:
      tcpSocket: {port: http}
      periodSeconds: 2
  volumes:
    - {name: data, size: 10Gi, mountPath: /data}
  grants:
    - {name: login, secret: store-login, mountPath: /etc/store}
  pod:
    resources:
      # The zone's cpu-cap is 53. A limit must be a multiple of 10m.
      limits: {cpu: 530m}
