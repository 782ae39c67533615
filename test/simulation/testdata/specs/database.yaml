- {apiVersion: v1, kind: Secret, metadata: {namespace: ns, name: password}, data: {key: b2xk}}
- {apiVersion: v1, kind: Secret, metadata: {namespace: ns, name: dsn}, data: {key: b2xk}}
- apiVersion: podstead.dev/v1alpha1
  kind: SecretClass
  metadata: {name: tls}
  spec: {allowedNamespaces: {}, autoTls: {ca: {secretName: ca, autoGenerate: true}}}
- apiVersion: podstead.dev/v1alpha1
  kind: Workload
  metadata: {namespace: ns, name: w}
  spec:
    replicas: 2
    podNamingRule: Separated
    image: "db:1"
    memory: 1Gi
    cpu: 1
    provides: {db: 5432}
    probes: {readiness: {tcpSocket: {port: db}}}
    volumes: [{name: data, size: 1Gi, mountPath: /data}]
    grants:
      - {name: password, secret: password, mountPath: /password}
      - {name: tls, secretClass: tls, mountPath: /tls, rotation: {tolerates: reload, command: [reload]}}
    sidecars:
      - {name: exporter, image: "exporter:1", memory: 16Mi, cpu: 10m, grants: [{name: dsn, secret: dsn, env: {DSN: key}}]}
    pod: {disruptionBudget: {maxUnavailable: 1}}
