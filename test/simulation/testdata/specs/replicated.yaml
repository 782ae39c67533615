- {apiVersion: v1, kind: Secret, metadata: {namespace: ns, name: password}, data: {key: b2xk}}
- apiVersion: podstead.dev/v1alpha1
  kind: Workload
  metadata: {namespace: ns, name: w}
  spec:
    replicas: 3
    podNamingRule: Separated
    image: "db:1"
    memory: 1Gi
    cpu: 1
    provides: {db: 5432, api: 8008}
    probes: {readiness: {tcpSocket: {port: db}}}
    volumes: [{name: data, size: 1Gi, mountPath: /data}]
    grants:
      - {name: password, secret: password, mountPath: /password, rotation: {tolerates: restart, prepare: {key: key, command: [dbctl, set-password]}}}
    sidecars:
      - {name: tools, image: "tools:1", memory: 16Mi, cpu: 10m}
    replication:
      leader: {exec: {command: [dbctl, leads]}}
      caughtUp: {httpGet: {path: "/replica?lag=1MB", port: api, scheme: HTTPS}}
      switchover: [dbctl, step-down, $(LEADER), $(CANDIDATE)]
      join: [dbctl, add-learner, $(MEMBER)]
      joined: [dbctl, promote, $(MEMBER)]
      leave: [dbctl, remove, $(MEMBER)]
      container: tools
      timeoutSeconds: 20
    switchovers: [{at: "2029-12-31T00:00:00Z", to: w-1}]
    rebuilds: [{at: "2029-12-31T00:00:00Z", instance: w-2}]
    rollout:
      byZone: true
      windows: [{days: [Mon, Tue], from: "22:00", to: "06:00", timeZone: Europe/Berlin}]
    pod: {disruptionBudget: {maxUnavailable: 1}}
