- {apiVersion: v1, kind: Secret, metadata: {namespace: ns, name: repository}, data: {key: b2xk}}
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
    backup:
      image: "tool:1"
      memory: 64Mi
      cpu: 100m
      resources: {limits: {cpu: 1}}
      labels: {app: backup}
      annotations: {note: backup}
      grants: [{name: repository, secret: repository, env: {PASSWORD: key}}]
      volumeMounts: [{name: data, mountPath: /data, readOnly: true}]
      schedule: "0 3 * * *"
      timeZone: Europe/Berlin
      suspend: false
      command: [save, $(SOURCE)]
      restore: [load, $(FROM)]
      verify: {schedule: "0 5 * * 0", command: [count]}
      timeoutSeconds: 7200
      holdSeconds: 600
    backups: [{at: "2029-12-31T00:00:00Z", verify: true}]
    restoreFrom: latest
