- {apiVersion: v1, kind: Secret, metadata: {namespace: ns, name: password}, data: {key: b2xk, other: b2xk}}
- {apiVersion: v1, kind: Secret, metadata: {namespace: podstead-system, name: licence, labels: {podstead.dev/class: search}}, data: {key: b2xk}}
- {apiVersion: v1, kind: ConfigMap, metadata: {namespace: ns, name: settings}, data: {key: text}}
- {apiVersion: v1, kind: ConfigMap, metadata: {namespace: ns, name: kube-root-ca.crt}, data: {ca.crt: roots}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {namespace: ns, name: backup}}
- apiVersion: podstead.dev/v1alpha1
  kind: SecretClass
  metadata: {name: tls}
  spec:
    allowedNamespaces: {matchLabels: {tier: data}}
    autoTls: {ca: {secretName: ca, autoGenerate: true, lifetime: 2000h}, maxLifetime: 100h, keyAlgorithm: ECDSA-P256}
- apiVersion: podstead.dev/v1alpha1
  kind: SecretClass
  metadata: {name: search}
  spec: {allowedNamespaces: {}, k8sSearch: {namespace: podstead-system}}
- apiVersion: podstead.dev/v1alpha1
  kind: Workload
  metadata: {namespace: ns, name: w}
  spec:
    replicas: 2
    image: "db:1"
    imagePullPolicy: Always
    command: [db]
    args: [--verbose, ""]
    workingDir: /data
    env: [{name: MODE, value: fast}, {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
    envFrom: [{configMapRef: {name: settings}, prefix: DB_}]
    lifecycle: {preStop: {sleep: {seconds: 1}}}
    memory: 1Gi
    cpu: 500m
    provides: {db: 5432, gossip: 7946/UDP}
    hostPorts: {gossip: 17946}
    hardening:
      user: 999
      group: 998
      writablePaths: [/tmp]
      exceptions: [{allow: "capability:IPC_LOCK", reason: It locks its keys in memory}]
    grants:
      - {name: password, secret: password, mountPath: /password, keys: [key], mode: 256, env: {PASSWORD: key}, rotation: {tolerates: restart}}
      - {name: settings, configMap: settings, mountPath: /etc/db.conf, subPath: key, rotation: {tolerates: replace}}
      - {name: tls, secretClass: tls, mountPath: /tls, scope: [pod, service, node, localhost], lifetime: 48h, rotation: {tolerates: reload, command: [reload]}}
      - {name: licence, secretClass: search, mountPath: /licence, rotation: {tolerates: ignore}}
    volumeMounts: [{name: data, mountPath: /wal, subPath: wal}]
    probes:
      readiness: {httpGet: {path: /ready, port: db}, periodSeconds: 2}
      liveness: {tcpSocket: {port: 5432}}
      startup: {exec: {command: [started]}, failureThreshold: 30}
    sidecars:
      - name: proxy
        essential: true
        image: "proxy:1"
        memory: 32Mi
        cpu: 50m
        resources: {limits: {cpu: 1}}
        probes: {readiness: {grpc: {port: 9000, service: proxy}}}
        grants: [{name: tls, secretClass: tls, mountPath: /tls, format: pkcs12}]
      - name: backup
        image: "backup:1"
        memory: 16Mi
        cpu: 10m
        provides: {metrics: 9100}
        volumeMounts: [{name: data, mountPath: /data, readOnly: true}]
        grants: [{name: token, serviceAccount: backup, audience: vault, lifetime: 24h, mountPath: /token}]
    initContainers:
      - {name: prepare, image: "prepare:1", memory: 16Mi, cpu: 10m, grants: [{name: password, secret: password, env: {PASSWORD: other}}]}
    volumes:
      - {name: data, size: 10Gi, mountPath: /data, storageClassName: fast, accessModes: [ReadWriteOncePod], labels: {backup: daily}, annotations: {note: kept}}
    volumeRetention: {whenScaled: Delete, whenDeleted: Delete}
    placement:
      os: linux
      arch: [amd64, arm64]
      site: home
      disk: {media: [ssd]}
      gpu: {class: small, memory: 4Gi}
      capabilities: [ups]
    podNamingRule: Separated
    ordinals: {ranges: [{start: 0, end: 1}, {start: 3, end: 4}], discrete: [7]}
    offlineInstances: [w-0]
    instances:
      - name: large
        replicas: 1
        ordinals: {discrete: [5]}
        image: "db:1-large"
        memory: 4Gi
        cpu: 2
        env: [{name: MODE, value: thorough}]
        placement: {site: away}
        volumes: [{name: data, size: 100Gi, storageClassName: big}]
        labels: {size: large}
        annotations: {note: large}
    restarts: [{at: "2029-12-31T00:00:00Z", instance: w-1, container: backup}]
    rollout: {maxUnavailable: 50%, minReadySeconds: 2, canarySeconds: 5, progressDeadlineSeconds: 900, drainSeconds: 3, partition: 1, inPlace: true, startOrder: Ordered}
    service:
      type: NodePort
      clusterIP: 198.51.100.7
      publishNotReadyAddresses: true
      labels: {exposed: "yes"}
      annotations: {note: main}
      externalTrafficPolicy: Local
      ports: [{name: db, as: sql, port: 15432, nodePort: 30432}]
      headlessName: peers
      headless: {labels: {exposed: "no"}, annotations: {note: peers}, portNames: {db: sql}, publishNotReadyAddresses: false}
      perInstance: true
    pod:
      labels: {app: db}
      annotations: {note: pod}
      statefulSetLabels: true
      priorityClassName: high
      schedulerName: careful
      runtimeClassName: runc
      nodeSelector: {pool: data}
      tolerations: [{key: dedicated, operator: Equal, value: data, effect: NoSchedule}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}]
      hostAliases: [{ip: 192.0.2.9, hostnames: [legacy]}]
      dnsPolicy: ClusterFirst
      dnsConfig: {options: [{name: ndots, value: "2"}]}
      securityContext: {supplementalGroups: [7]}
      serviceAccountName: db
      imagePullSecrets: [{name: registry}]
      terminationGracePeriodSeconds: 60
      extraVolumes: [{name: scratch, emptyDir: {sizeLimit: 1Gi}}]
      resources: {limits: {cpu: 4}}
      containerSecurityContext: {procMount: Default}
      extraEnv: [{name: EXTRA, value: "1"}]
      extraEnvFrom: [{configMapRef: {name: settings}, prefix: EXTRA_}]
      extraVolumeMounts: [{name: scratch, mountPath: /scratch}]
      disruptionBudget: {maxUnavailable: 1}
