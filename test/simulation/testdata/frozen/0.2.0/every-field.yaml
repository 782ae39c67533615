# Frozen 2026-12-31, never to be edited. The keys in it were made for this file, and guard nothing.
now: "2030-01-01T00:02:22.001000Z"
objects:
- apiVersion: v1
  data:
    ca.crt: roots
  kind: ConfigMap
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: kube-root-ca.crt
    namespace: ns
    resourceVersion: "7"
    uid: uid-7
- apiVersion: v1
  data:
    key: text
  kind: ConfigMap
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: settings
    namespace: ns
    resourceVersion: "6"
    uid: uid-6
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBkjCCATmgAwIBAgIULWGRHqoL4znynUWKw9tfh+R272UwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTk1MB4XDTI5MTIz
      MTIzMDAwMFoXDTMwMDMyNTA4MDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTk1MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEWGUnwKzd
      pQnzcB5DVPMyhd0+kxmGCpHQn0cibk1XAjhByEYua8xJJA3ATks45z036bKi6Gq2
      iqRRNHNGG3kTU6NFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFJ0LWWdsdgMn8kDwVV4EqtZVu+wtMAoGCCqGSM49BAMCA0cA
      MEQCIEFgeCj7DEnleVIvCU/PFYui3Tymr2WHdG5zKr+M+bAQAiBqohSrwGbTBPfw
      n7St9sRlGq5Sob9hdBnqSBn2Hi87lA==
      -----END CERTIFICATE-----
  kind: ConfigMap
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/trust-bundle: tls
    name: tls-trust
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SecretClass
      name: tls
      uid: uid-9
    resourceVersion: "22"
    uid: uid-22
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBkjCCATmgAwIBAgIULWGRHqoL4znynUWKw9tfh+R272UwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTk1MB4XDTI5MTIz
      MTIzMDAwMFoXDTMwMDMyNTA4MDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTk1MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEWGUnwKzd
      pQnzcB5DVPMyhd0+kxmGCpHQn0cibk1XAjhByEYua8xJJA3ATks45z036bKi6Gq2
      iqRRNHNGG3kTU6NFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFJ0LWWdsdgMn8kDwVV4EqtZVu+wtMAoGCCqGSM49BAMCA0cA
      MEQCIEFgeCj7DEnleVIvCU/PFYui3Tymr2WHdG5zKr+M+bAQAiBqohSrwGbTBPfw
      n7St9sRlGq5Sob9hdBnqSBn2Hi87lA==
      -----END CERTIFICATE-----
  kind: ConfigMap
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/trust-bundle: tls
    name: tls-trust
    namespace: podstead-system
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SecretClass
      name: tls
      uid: uid-9
    resourceVersion: "23"
    uid: uid-23
- apiVersion: apps/v1
  data:
    args:
    - --verbose
    - ""
    command:
    - db
    cpu: 500m
    env:
    - name: MODE
      value: fast
    - name: POD
      valueFrom:
        fieldRef:
          fieldPath: metadata.name
    envFrom:
    - configMapRef:
        name: settings
      prefix: DB_
    grants:
    - env:
        PASSWORD: key
      keys:
      - key
      mode: 256
      mountPath: /password
      name: password
      rotation:
        tolerates: restart
      secret: password
    - configMap: settings
      mountPath: /etc/db.conf
      name: settings
      rotation:
        tolerates: replace
      subPath: key
    - lifetime: 48h0m0s
      mountPath: /tls
      name: tls
      rotation:
        command:
        - reload
        tolerates: reload
      scope:
      - pod
      - service
      - node
      - localhost
      secretClass: tls
    - mountPath: /licence
      name: licence
      rotation:
        tolerates: ignore
      secretClass: search
    hardening:
      exceptions:
      - allow: capability:IPC_LOCK
        reason: It locks its keys in memory
      group: 998
      user: 999
      writablePaths:
      - /tmp
    hostPorts:
      gossip: 17946
    image: db:1
    imagePullPolicy: Always
    initContainers:
    - cpu: 10m
      grants:
      - env:
          PASSWORD: other
        name: password
        secret: password
      image: prepare:1
      memory: 16Mi
      name: prepare
    instances:
    - annotations:
        note: large
      cpu: "2"
      env:
      - name: MODE
        value: thorough
      image: db:1-large
      labels:
        size: large
      memory: 4Gi
      name: large
      placement:
        site: away
      volumes:
      - name: data
        size: 100Gi
        storageClassName: big
    lifecycle:
      preStop:
        sleep:
          seconds: 1
    memory: 1Gi
    placement:
      arch:
      - amd64
      - arm64
      capabilities:
      - ups
      disk:
        media:
        - ssd
      gpu:
        class: small
        memory: 4Gi
      os: linux
      site: home
    pod:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: db
            topologyKey: kubernetes.io/hostname
      annotations:
        note: pod
      containerSecurityContext:
        procMount: Default
      dnsConfig:
        options:
        - name: ndots
          value: "2"
      dnsPolicy: ClusterFirst
      extraEnv:
      - name: EXTRA
        value: "1"
      extraEnvFrom:
      - configMapRef:
          name: settings
        prefix: EXTRA_
      extraVolumeMounts:
      - mountPath: /scratch
        name: scratch
      extraVolumes:
      - emptyDir:
          sizeLimit: 1Gi
        name: scratch
      hostAliases:
      - hostnames:
        - legacy
        ip: 192.0.2.9
      imagePullSecrets:
      - name: registry
      labels:
        app: db
      nodeSelector:
        pool: data
      priorityClassName: high
      resources:
        limits:
          cpu: "4"
      runtimeClassName: runc
      schedulerName: careful
      securityContext:
        supplementalGroups:
        - 7
      serviceAccountName: db
      statefulSetLabels: true
      terminationGracePeriodSeconds: 60
      tolerations:
      - effect: NoSchedule
        key: dedicated
        operator: Equal
        value: data
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
    podNamingRule: Separated
    probes:
      liveness:
        tcpSocket:
          port: 5432
      readiness:
        httpGet:
          path: /ready
          port: db
        periodSeconds: 2
      startup:
        exec:
          command:
          - started
        failureThreshold: 30
    provides:
      db: 5432
      gossip: 7946/UDP
    service:
      headlessName: peers
    sidecars:
    - cpu: 50m
      essential: true
      grants:
      - format: pkcs12
        mountPath: /tls
        name: tls
        secretClass: tls
      image: proxy:1
      memory: 32Mi
      name: proxy
      probes:
        readiness:
          grpc:
            port: 9000
            service: proxy
      resources:
        limits:
          cpu: "1"
    - cpu: 10m
      grants:
      - audience: vault
        lifetime: 24h0m0s
        mountPath: /token
        name: token
        serviceAccount: backup
      image: backup:1
      memory: 16Mi
      name: backup
      provides:
        metrics: 9100
      volumeMounts:
      - mountPath: /data
        name: data
        readOnly: true
    volumeMounts:
    - mountPath: /wal
      name: data
      subPath: wal
    volumes:
    - accessModes:
      - ReadWriteOncePod
      annotations:
        note: kept
      labels:
        backup: daily
      mountPath: /data
      name: data
      size: 10Gi
      storageClassName: fast
    workingDir: /data
  kind: ControllerRevision
  metadata:
    annotations:
      podstead.dev/revisions: =eba3031db0a6,large=0dbbf87ca885
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/workload: w
    name: w-0ef0a8d47834
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "12"
    uid: uid-12
  revision: 1
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses: null
    conditions: {}
    targetRef:
      name: w-1
      uid: uid-35
  - addresses: null
    conditions: {}
    targetRef:
      name: w-large-5
      uid: uid-66
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      exposed: "yes"
      kubernetes.io/service-name: w
      podstead.dev/workload: w
    name: w-uid-15
    namespace: ns
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: w
      uid: uid-15
    resourceVersion: "72"
    uid: uid-17
  ports: null
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      tier: data
    name: ns
    resourceVersion: "1"
    uid: uid-1
  spec: {}
  status: {}
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    name: podstead-system
    resourceVersion: "2"
    uid: uid-2
  spec: {}
  status: {}
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    name: node
    resourceVersion: "3"
    uid: uid-3
  spec: {}
  status:
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      kustomize.toolkit.fluxcd.io/prune: disabled
      note: kept
      podstead.dev/annotations: note
      podstead.dev/labels: backup
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      backup: daily
      podstead.dev/instance: w-1
      podstead.dev/ordinal: "1"
      podstead.dev/workload: w
    name: data-w-1
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "27"
    uid: uid-27
  spec:
    accessModes:
    - ReadWriteOncePod
    resources:
      requests:
        storage: 10Gi
    storageClassName: fast
  status:
    phase: Bound
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      kustomize.toolkit.fluxcd.io/prune: disabled
      note: kept
      podstead.dev/annotations: note
      podstead.dev/labels: backup
    creationTimestamp: "2030-01-01T00:00:04Z"
    generation: 1
    labels:
      backup: daily
      podstead.dev/instance: w-large-5
      podstead.dev/ordinal: "5"
      podstead.dev/template: large
      podstead.dev/workload: w
    name: data-w-large-5
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "58"
    uid: uid-58
  spec:
    accessModes:
    - ReadWriteOncePod
    resources:
      requests:
        storage: 100Gi
    storageClassName: big
  status:
    phase: Bound
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      note: pod
      podstead.dev/annotations: note
      podstead.dev/expires-at.ca8a94caa3aee0076212c6cfa2753e18: "2030-01-01T16:06:34Z"
      podstead.dev/expires-at.cb748b2728c8ec4d7d0cd639c2918c0d: "2030-01-02T15:13:08Z"
      podstead.dev/expires-at.cea2b031ab9edd47d508caa95a7863c9: "2030-01-01T20:00:00Z"
      podstead.dev/labels: app
      podstead.dev/optional-containers: backup
      podstead.dev/record: '{"grants":{"backup.token":{"has":{"written":"2030-01-01T00:00:00.282000Z","request":"d88a3109bf663e8d","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T00:00:00Z","boundTo":"uid-32"}},"main.licence":{"has":{"written":"2030-01-01T00:00:00.282000Z"}},"main.password":{"has":{"written":"2030-01-01T00:00:00.282000Z","source":"Secret
        password"}},"main.settings":{"has":{"written":"2030-01-01T00:00:00.282000Z","source":"ConfigMap
        settings"}},"main.tls":{"has":{"written":"2030-01-01T00:00:00.282000Z","request":"f56703447cfc66ea","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T23:03:46Z","class":"tls","signer":"1e383c13eec44dd8","bundle":"31506cae4571cd96"}},"prepare.password":{"has":{"written":"2030-01-01T00:00:00.282000Z","source":"Secret
        password"}},"proxy.tls":{"has":{"written":"2030-01-01T00:00:00.282000Z","request":"1031aeb205f90203","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T19:19:53Z","class":"tls","signer":"1e383c13eec44dd8","bundle":"31506cae4571cd96"}}}}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      app: db
      apps.kubernetes.io/pod-index: "1"
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-1
      podstead.dev/ordinal: "1"
      podstead.dev/revision: eba3031db0a6
      podstead.dev/routed: "true"
      podstead.dev/workload: w
      statefulset.kubernetes.io/pod-name: w-1
    name: w-1
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "55"
    uid: uid-35
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: kubernetes.io/os
              operator: In
              values:
              - linux
            - key: kubernetes.io/arch
              operator: In
              values:
              - amd64
              - arm64
            - key: topology.kubernetes.io/zone
              operator: In
              values:
              - home
            - key: gpu.podstead.dev/class
              operator: In
              values:
              - small
            - key: gpu.podstead.dev/memory-mib
              operator: Gt
              values:
              - "4095"
            - key: capability.podstead.dev/ups
              operator: In
              values:
              - "true"
            - key: disk.podstead.dev/ssd
              operator: Gt
              values:
              - "9"
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector:
            matchLabels:
              app: db
          topologyKey: kubernetes.io/hostname
    automountServiceAccountToken: false
    containers:
    - args:
      - --verbose
      - ""
      command:
      - db
      env:
      - name: PASSWORD
        valueFrom:
          secretKeyRef:
            key: key
            name: w-1.main.password
      - name: MODE
        value: fast
      - name: POD
        valueFrom:
          fieldRef:
            fieldPath: metadata.name
      - name: EXTRA
        value: "1"
      envFrom:
      - configMapRef:
          name: settings
        prefix: DB_
      - configMapRef:
          name: settings
        prefix: EXTRA_
      image: db:1
      imagePullPolicy: Always
      lifecycle:
        preStop:
          sleep:
            seconds: 1
      livenessProbe:
        tcpSocket:
          port: 5432
      name: main
      ports:
      - containerPort: 5432
        name: db
        protocol: TCP
      - containerPort: 7946
        hostPort: 17946
        name: gossip
        protocol: UDP
      readinessProbe:
        httpGet:
          path: /ready
          port: db
        periodSeconds: 2
      resources:
        limits:
          cpu: "4"
          memory: 1Gi
        requests:
          cpu: 500m
          memory: 1Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          add:
          - IPC_LOCK
          drop:
          - ALL
        procMount: Default
        readOnlyRootFilesystem: true
        runAsGroup: 998
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile:
          type: RuntimeDefault
      startupProbe:
        exec:
          command:
          - started
        failureThreshold: 30
      volumeMounts:
      - mountPath: /data
        name: data
      - mountPath: /wal
        name: data
        subPath: wal
      - mountPath: /scratch
        name: scratch
      - mountPath: /tmp
        name: podstead-writable-a63083e860c7
      - mountPath: /password
        name: podstead-grant-de88fa21fa73
        readOnly: true
      - mountPath: /etc/db.conf
        name: podstead-grant-ca328b1a18d9
        readOnly: true
        subPath: key
      - mountPath: /tls
        name: podstead-grant-28accd14a188
        readOnly: true
      - mountPath: /licence
        name: podstead-grant-1bcdb46a9c97
        readOnly: true
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: podstead-account-2ad2e7167642
        readOnly: true
      workingDir: /data
    - image: backup:1
      imagePullPolicy: IfNotPresent
      name: backup
      ports:
      - containerPort: 9100
        name: metrics
        protocol: TCP
      resources:
        limits:
          memory: 16Mi
        requests:
          cpu: 10m
          memory: 16Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      volumeMounts:
      - mountPath: /data
        name: data
        readOnly: true
      - mountPath: /token
        name: podstead-grant-0ef543d28ab2
        readOnly: true
    dnsConfig:
      options:
      - name: ndots
        value: "2"
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    hostAliases:
    - hostnames:
      - legacy
      ip: 192.0.2.9
    hostname: w-1
    imagePullSecrets:
    - name: registry
    initContainers:
    - image: proxy:1
      imagePullPolicy: IfNotPresent
      name: proxy
      readinessProbe:
        grpc:
          port: 9000
          service: proxy
      resources:
        limits:
          cpu: "1"
          memory: 32Mi
        requests:
          cpu: 50m
          memory: 32Mi
      restartPolicy: Always
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      volumeMounts:
      - mountPath: /tls
        name: podstead-grant-61771c4d0b91
        readOnly: true
    - env:
      - name: PASSWORD
        valueFrom:
          secretKeyRef:
            key: other
            name: w-1.prepare.password
      image: prepare:1
      imagePullPolicy: IfNotPresent
      name: prepare
      resources:
        limits:
          memory: 16Mi
        requests:
          cpu: 10m
          memory: 16Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
    nodeName: node
    nodeSelector:
      pool: data
    priorityClassName: high
    readinessGates:
    - conditionType: podstead.dev/serving
    restartPolicy: Always
    runtimeClassName: runc
    schedulerName: careful
    securityContext:
      fsGroup: 998
      fsGroupChangePolicy: OnRootMismatch
      supplementalGroups:
      - 7
    serviceAccountName: db
    subdomain: peers
    terminationGracePeriodSeconds: 60
    tolerations:
    - effect: NoSchedule
      key: dedicated
      operator: Equal
      value: data
    topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: ScheduleAnyway
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: data-w-1
    - emptyDir:
        sizeLimit: 1Gi
      name: scratch
    - emptyDir: {}
      name: podstead-writable-a63083e860c7
    - name: podstead-grant-de88fa21fa73
      secret:
        defaultMode: 256
        items:
        - key: key
          path: key
        secretName: w-1.main.password
    - name: podstead-grant-ca328b1a18d9
      secret:
        defaultMode: 416
        items:
        - key: key
          path: key
        secretName: w-1.main.settings
    - name: podstead-grant-28accd14a188
      secret:
        defaultMode: 416
        secretName: w-1.main.tls
    - name: podstead-grant-1bcdb46a9c97
      secret:
        defaultMode: 416
        secretName: w-1.main.licence
    - name: podstead-account-2ad2e7167642
      projected:
        sources:
        - serviceAccountToken:
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                fieldPath: metadata.namespace
              path: namespace
    - name: podstead-grant-61771c4d0b91
      secret:
        defaultMode: 416
        secretName: w-1.proxy.tls
    - name: podstead-grant-0ef543d28ab2
      secret:
        defaultMode: 416
        secretName: w-1.backup.token
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:00Z"
      reason: InService
      status: "True"
      type: podstead.dev/serving
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:01Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: container-49
      image: db:1
      imageID: repository@sha256:64623a31
      lastState: {}
      name: main
      ready: true
      resources:
        limits:
          cpu: "4"
          memory: 1Gi
        requests:
          cpu: 500m
          memory: 1Gi
      restartCount: 0
      state:
        running:
          startedAt: "2030-01-01T00:00:01Z"
    - containerID: container-50
      image: backup:1
      imageID: repository@sha256:6261636b75703a31
      lastState: {}
      name: backup
      ready: true
      resources:
        limits:
          memory: 16Mi
        requests:
          cpu: 10m
          memory: 16Mi
      restartCount: 0
      state:
        running:
          startedAt: "2030-01-01T00:00:01Z"
    initContainerStatuses:
    - containerID: container-47
      image: proxy:1
      imageID: repository@sha256:70726f78793a31
      lastState: {}
      name: proxy
      ready: true
      resources:
        limits:
          cpu: "1"
          memory: 32Mi
        requests:
          cpu: 50m
          memory: 32Mi
      restartCount: 0
      state:
        running:
          startedAt: "2030-01-01T00:00:01Z"
    - containerID: container-48
      image: prepare:1
      imageID: repository@sha256:707265706172653a31
      lastState: {}
      name: prepare
      ready: true
      resources:
        limits:
          memory: 16Mi
        requests:
          cpu: 10m
          memory: 16Mi
      restartCount: 0
      state:
        terminated:
          containerID: container-48
          exitCode: 0
          finishedAt: "2030-01-01T00:00:01Z"
          startedAt: "2030-01-01T00:00:01Z"
    observedGeneration: 1
    phase: Running
    podIPs:
    - ip: 192.0.2.1
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      note: large
      podstead.dev/annotations: note
      podstead.dev/expires-at.ca8a94caa3aee0076212c6cfa2753e18: "2030-01-01T17:12:44Z"
      podstead.dev/expires-at.cb748b2728c8ec4d7d0cd639c2918c0d: "2030-01-02T08:54:55Z"
      podstead.dev/expires-at.cea2b031ab9edd47d508caa95a7863c9: "2030-01-01T20:00:04Z"
      podstead.dev/labels: app,size
      podstead.dev/optional-containers: backup
      podstead.dev/record: '{"grants":{"backup.token":{"has":{"written":"2030-01-01T00:00:04.000000Z","request":"d88a3109bf663e8d","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-02T00:00:04Z","boundTo":"uid-63"}},"main.licence":{"has":{"written":"2030-01-01T00:00:04.000000Z"}},"main.password":{"has":{"written":"2030-01-01T00:00:04.000000Z","source":"Secret
        password"}},"main.settings":{"has":{"written":"2030-01-01T00:00:04.000000Z","source":"ConfigMap
        settings"}},"main.tls":{"has":{"written":"2030-01-01T00:00:04.000000Z","request":"4359cfee844171bb","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-02T15:29:54Z","class":"tls","signer":"1e383c13eec44dd8","bundle":"31506cae4571cd96"}},"prepare.password":{"has":{"written":"2030-01-01T00:00:04.000000Z","source":"Secret
        password"}},"proxy.tls":{"has":{"written":"2030-01-01T00:00:04.000000Z","request":"4ca17a6f135021c4","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-01T20:39:16Z","class":"tls","signer":"1e383c13eec44dd8","bundle":"31506cae4571cd96"}}}}'
    creationTimestamp: "2030-01-01T00:00:04Z"
    generation: 1
    labels:
      app: db
      apps.kubernetes.io/pod-index: "5"
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-large-5
      podstead.dev/ordinal: "5"
      podstead.dev/revision: 0dbbf87ca885
      podstead.dev/routed: "true"
      podstead.dev/template: large
      podstead.dev/workload: w
      size: large
      statefulset.kubernetes.io/pod-name: w-large-5
    name: w-large-5
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "85"
    uid: uid-66
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: kubernetes.io/os
              operator: In
              values:
              - linux
            - key: kubernetes.io/arch
              operator: In
              values:
              - amd64
              - arm64
            - key: topology.kubernetes.io/zone
              operator: In
              values:
              - away
            - key: gpu.podstead.dev/class
              operator: In
              values:
              - small
            - key: gpu.podstead.dev/memory-mib
              operator: Gt
              values:
              - "4095"
            - key: capability.podstead.dev/ups
              operator: In
              values:
              - "true"
            - key: disk.podstead.dev/ssd
              operator: Gt
              values:
              - "99"
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector:
            matchLabels:
              app: db
          topologyKey: kubernetes.io/hostname
    automountServiceAccountToken: false
    containers:
    - args:
      - --verbose
      - ""
      command:
      - db
      env:
      - name: PASSWORD
        valueFrom:
          secretKeyRef:
            key: key
            name: w-large-5.main.password
      - name: MODE
        value: thorough
      - name: POD
        valueFrom:
          fieldRef:
            fieldPath: metadata.name
      - name: EXTRA
        value: "1"
      envFrom:
      - configMapRef:
          name: settings
        prefix: DB_
      - configMapRef:
          name: settings
        prefix: EXTRA_
      image: db:1-large
      imagePullPolicy: Always
      lifecycle:
        preStop:
          sleep:
            seconds: 1
      livenessProbe:
        tcpSocket:
          port: 5432
      name: main
      ports:
      - containerPort: 5432
        name: db
        protocol: TCP
      - containerPort: 7946
        hostPort: 17946
        name: gossip
        protocol: UDP
      readinessProbe:
        httpGet:
          path: /ready
          port: db
        periodSeconds: 2
      resources:
        limits:
          cpu: "4"
          memory: 4Gi
        requests:
          cpu: "2"
          memory: 4Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          add:
          - IPC_LOCK
          drop:
          - ALL
        procMount: Default
        readOnlyRootFilesystem: true
        runAsGroup: 998
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile:
          type: RuntimeDefault
      startupProbe:
        exec:
          command:
          - started
        failureThreshold: 30
      volumeMounts:
      - mountPath: /data
        name: data
      - mountPath: /wal
        name: data
        subPath: wal
      - mountPath: /scratch
        name: scratch
      - mountPath: /tmp
        name: podstead-writable-a63083e860c7
      - mountPath: /password
        name: podstead-grant-de88fa21fa73
        readOnly: true
      - mountPath: /etc/db.conf
        name: podstead-grant-ca328b1a18d9
        readOnly: true
        subPath: key
      - mountPath: /tls
        name: podstead-grant-28accd14a188
        readOnly: true
      - mountPath: /licence
        name: podstead-grant-1bcdb46a9c97
        readOnly: true
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: podstead-account-2ad2e7167642
        readOnly: true
      workingDir: /data
    - image: backup:1
      imagePullPolicy: IfNotPresent
      name: backup
      ports:
      - containerPort: 9100
        name: metrics
        protocol: TCP
      resources:
        limits:
          memory: 16Mi
        requests:
          cpu: 10m
          memory: 16Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      volumeMounts:
      - mountPath: /data
        name: data
        readOnly: true
      - mountPath: /token
        name: podstead-grant-0ef543d28ab2
        readOnly: true
    dnsConfig:
      options:
      - name: ndots
        value: "2"
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    hostAliases:
    - hostnames:
      - legacy
      ip: 192.0.2.9
    hostname: w-large-5
    imagePullSecrets:
    - name: registry
    initContainers:
    - image: proxy:1
      imagePullPolicy: IfNotPresent
      name: proxy
      readinessProbe:
        grpc:
          port: 9000
          service: proxy
      resources:
        limits:
          cpu: "1"
          memory: 32Mi
        requests:
          cpu: 50m
          memory: 32Mi
      restartPolicy: Always
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      volumeMounts:
      - mountPath: /tls
        name: podstead-grant-61771c4d0b91
        readOnly: true
    - env:
      - name: PASSWORD
        valueFrom:
          secretKeyRef:
            key: other
            name: w-large-5.prepare.password
      image: prepare:1
      imagePullPolicy: IfNotPresent
      name: prepare
      resources:
        limits:
          memory: 16Mi
        requests:
          cpu: 10m
          memory: 16Mi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
    nodeName: node
    nodeSelector:
      pool: data
    priorityClassName: high
    readinessGates:
    - conditionType: podstead.dev/serving
    restartPolicy: Always
    runtimeClassName: runc
    schedulerName: careful
    securityContext:
      fsGroup: 998
      fsGroupChangePolicy: OnRootMismatch
      supplementalGroups:
      - 7
    serviceAccountName: db
    subdomain: peers
    terminationGracePeriodSeconds: 60
    tolerations:
    - effect: NoSchedule
      key: dedicated
      operator: Equal
      value: data
    topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: ScheduleAnyway
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: data-w-large-5
    - emptyDir:
        sizeLimit: 1Gi
      name: scratch
    - emptyDir: {}
      name: podstead-writable-a63083e860c7
    - name: podstead-grant-de88fa21fa73
      secret:
        defaultMode: 256
        items:
        - key: key
          path: key
        secretName: w-large-5.main.password
    - name: podstead-grant-ca328b1a18d9
      secret:
        defaultMode: 416
        items:
        - key: key
          path: key
        secretName: w-large-5.main.settings
    - name: podstead-grant-28accd14a188
      secret:
        defaultMode: 416
        secretName: w-large-5.main.tls
    - name: podstead-grant-1bcdb46a9c97
      secret:
        defaultMode: 416
        secretName: w-large-5.main.licence
    - name: podstead-account-2ad2e7167642
      projected:
        sources:
        - serviceAccountToken:
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                fieldPath: metadata.namespace
              path: namespace
    - name: podstead-grant-61771c4d0b91
      secret:
        defaultMode: 416
        secretName: w-large-5.proxy.tls
    - name: podstead-grant-0ef543d28ab2
      secret:
        defaultMode: 416
        secretName: w-large-5.backup.token
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:04Z"
      reason: InService
      status: "True"
      type: podstead.dev/serving
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:04Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: container-79
      image: db:1-large
      imageID: repository@sha256:64623a312d6c61726765
      lastState: {}
      name: main
      ready: true
      resources:
        limits:
          cpu: "4"
          memory: 4Gi
        requests:
          cpu: "2"
          memory: 4Gi
      restartCount: 0
      state:
        running:
          startedAt: "2030-01-01T00:00:04Z"
    - containerID: container-80
      image: backup:1
      imageID: repository@sha256:6261636b75703a31
      lastState: {}
      name: backup
      ready: true
      resources:
        limits:
          memory: 16Mi
        requests:
          cpu: 10m
          memory: 16Mi
      restartCount: 0
      state:
        running:
          startedAt: "2030-01-01T00:00:04Z"
    initContainerStatuses:
    - containerID: container-77
      image: proxy:1
      imageID: repository@sha256:70726f78793a31
      lastState: {}
      name: proxy
      ready: true
      resources:
        limits:
          cpu: "1"
          memory: 32Mi
        requests:
          cpu: 50m
          memory: 32Mi
      restartCount: 0
      state:
        running:
          startedAt: "2030-01-01T00:00:04Z"
    - containerID: container-78
      image: prepare:1
      imageID: repository@sha256:707265706172653a31
      lastState: {}
      name: prepare
      ready: true
      resources:
        limits:
          memory: 16Mi
        requests:
          cpu: 10m
          memory: 16Mi
      restartCount: 0
      state:
        terminated:
          containerID: container-78
          exitCode: 0
          finishedAt: "2030-01-01T00:00:04Z"
          startedAt: "2030-01-01T00:00:04Z"
    observedGeneration: 1
    phase: Running
    podIPs:
    - ip: 192.0.2.1
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/workload: w
    name: w
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "86"
    uid: uid-16
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        podstead.dev/budgeted: "true"
        podstead.dev/workload: w
    unhealthyPodEvictionPolicy: IfHealthyBudget
  status:
    currentHealthy: 2
    desiredHealthy: 1
    disruptionsAllowed: 1
    expectedPods: 2
    observedGeneration: 1
- apiVersion: v1
  data:
    key: b2xk
    other: b2xk
  kind: Secret
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: password
    namespace: ns
    resourceVersion: "4"
    uid: uid-4
- apiVersion: v1
  data:
    ca.crt: cm9vdHM=
    namespace: bnM=
    token: YmFja3VwIHctMSAxODkzNTQyNDAwIHVpZC0zMg==
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.282000Z","request":"d88a3109bf663e8d","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T00:00:00Z","boundTo":"uid-32"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-1
      podstead.dev/workload: w
    name: w-1.backup.token
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "33"
    uid: uid-32
  type: Opaque
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.282000Z"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-1
      podstead.dev/workload: w
    name: w-1.main.licence
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "30"
    uid: uid-30
  type: Opaque
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.282000Z","source":"Secret
        password"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-1
      podstead.dev/workload: w
    name: w-1.main.password
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "28"
    uid: uid-28
  type: Opaque
- apiVersion: v1
  data:
    key: dGV4dA==
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.282000Z","source":"ConfigMap
        settings"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-1
      podstead.dev/workload: w
    name: w-1.main.settings
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "29"
    uid: uid-29
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVTFdHUkhxb0w0em55blVXS3c5dGZoK1IyNzJVd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVGsxTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFV0dVbndLemQKcFFuemNCNURWUE15aGQwK2t4bUdDcEhRbjBjaWJrMVhBamhCeUVZdWE4eEpKQTNBVGtzNDV6MDM2YktpNkdxMgppcVJSTkhOR0cza1RVNk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGSjBMV1dkc2RnTW44a0R3VlY0RXF0WlZ1K3d0TUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFRmdlQ2o3REVubGVWSXZDVS9QRll1aTNUeW1yMldIZEc1ektyK00rYkFRQWlCcW9oU3J3R2JUQlBmdwpuN1N0OXNSbEdxNVNvYjloZEJucVNCbjJIaTg3bEE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUN0VENDQWxxZ0F3SUJBZ0lVSm5uclVOdWVZampqWmQ1a0FjRkdVRnJ1dG5Vd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURFd01qSXpNRE0wTmxvd0VqRVFNQTRHQTFVRUF4TUhkeTB4SUhCdlpEQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCQ2hIM0xidmxxb1lGTHlNbWN1M2hERGNDa3UwNmI5U0dpbGgKQjZiQ05MOC81OEpjaWdTNnVwTUtzcFFOdmtRWDR3NmQ0ZTRZTXo3ZnZFOU5ueDBaQjV1amdnRjRNSUlCZERBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0hRWURWUjBsQkJZd0ZBWUlLd1lCQlFVSEF3RUdDQ3NHQVFVRkJ3TUNNQXdHCkExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVblF0WloyeDJBeWZ5UVBCVlhnU3ExbFc3N0Mwd2dnRVMKQmdOVkhSRUVnZ0VKTUlJQkJZSWVkeTB4TG5CbFpYSnpMbTV6TG5OMll5NWpiSFZ6ZEdWeUxteHZZMkZzZ2hCMwpMVEV1Y0dWbGNuTXVibk11YzNaamdoaDNMVEV1Ym5NdWMzWmpMbU5zZFhOMFpYSXViRzlqWVd5Q0NuY3RNUzV1CmN5NXpkbU9DRm5jdWJuTXVjM1pqTG1Oc2RYTjBaWEl1Ykc5allXeUNDSGN1Ym5NdWMzWmpnaHB3WldWeWN5NXUKY3k1emRtTXVZMngxYzNSbGNpNXNiMk5oYklJTWNHVmxjbk11Ym5NdWMzWmpnZ2xzYjJOaGJHaHZjM1NDQkc1dgpaR1dIQkg4QUFBR0hFQUFBQUFBQUFBQUFBQUFBQUFBQUFBR0dObk53YVdabVpUb3ZMMk5zZFhOMFpYSXViRzlqCllXd3Zibk12Ym5NdmQyOXlhMnh2WVdRdmR5OWpiMjUwWVdsdVpYSXZiV0ZwYmpBS0JnZ3Foa2pPUFFRREFnTkoKQURCR0FpRUF1VUV2WGZCZFNYUXhrUmlpNFRyMmthektINnFHT2VCTlYxSkVwZUpOa1NJQ0lRQ2ROcTZXSmN2ZQpxT0NlOVhWL3RmTmFMYW9xT1o5TUlaMUdkaTZIUXgzTTJnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUlnNm12VFpab1VCOVdwQlEvSWZCODQ3MGZSYkw4dUZQaEtpSjNJMWdUT3RvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFS0VmY3R1K1dxaGdVdkl5Wnk3ZUVNTndLUzdUcHYxSWFLV0VIcHNJMHZ6L253bHlLQkxxNgprd3F5bEEyK1JCZmpEcDNoN2hnelB0KzhUMDJmSFJrSG13PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.282000Z","request":"f56703447cfc66ea","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T23:03:46Z","class":"tls","signer":"1e383c13eec44dd8","bundle":"31506cae4571cd96"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-1
      podstead.dev/workload: w
    name: w-1.main.tls
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "44"
    uid: uid-44
  type: Opaque
- apiVersion: v1
  data:
    other: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.282000Z","source":"Secret
        password"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-1
      podstead.dev/workload: w
    name: w-1.prepare.password
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "34"
    uid: uid-34
  type: Opaque
- apiVersion: v1
  data:
    keystore.p12: MIIFMgIBAzCCBOIGCSqGSIb3DQEHAaCCBNMEggTPMIIEyzCCA3oGCSqGSIb3DQEHBqCCA2swggNnAgEAMIIDYAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBDNJ4mz4aYBTeWOeWTuK4BjAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQ8kiddlC7wuzoLJ6VLZSbcICCAvC32cj5lDHX2kZ4ebPKkbsmfJrJ/UPDiIPAfeTUtpo1acTKRpRzw55/C8ov2+xV36CpFjlNUfLvwZYwEjCKObY8nfLjfjI1xY6i4QUzP7N5JI5UIZzvxEjzQjj+xYWm1dRHtQQc/3oFMdrXzNiwfGhatRAXJFaEz9hxqlWGF97gBS8ctWJjIaIebN52m6deeZMHUJB4coywOl/bDXXPtny8DZ95LkQ8EvyJP22MHEnlLTRE9iMab1rIbYOH+eU8u25FZRhUKo95sI/D2EUTFCPqpWhPjxrn5FzFvyACg8GEbCakzeACWij5rgLgUN2URSeRwNbyjnu2anwNHsU0CFeCO0oprzVY7XF/LIzJ1tp9JJL2WT0BDMd/YIyeEfLDxvEmSttmGyjBr3vamEZPnXEH2iAsFxjRI72BMdbt2YEyf6RVl4+rg2H3AA+0STJS8v1CA3UBnovQ6giAIbRLSoLwZNnVV76QJbRL8vEKSghMF6Ik25tmqj1L8+KdHk0Jlx/KVlKN6vhTljorlwjIhGDDbVp2HugaGEGYq7VWfZ+holbBiEv0oX9W5yZTO6bkd32oo7j9QAwnPIdhmIgqp59IZDXDyQoHW5bmEmflylOTvQWc8Y3MCAIRBXqEA12M0kVhimJEQ3pp2HsLgdhOPRLWrbDU3r+0anWSlu+x3dTH6Xez9/7lasLnHFf/JDg9I5krzvziPXHbH8AQQQWsb2I+wPFYJ2vmGLSkT37DlPsRlB2F6kw9hsNiFRDsBqRs4Jdyd1mE9UkWPXDIuRDtYbcgBUaItP3wHW6+h+ZfDtSP7OCAQiWFWTjD+WKTWOQ3udYMa10Y8JH+ogBPBeLikpz6jmYuLIFZqWC1490WPVYBm8sHJ/Pn+hVAu6iJBonGtyAo/bZprG3QTy6KH4sMlN616U2XD9NoiOvmty4NsBUOjSkEDbSX+sAd/VdV4EL8iz0ZURVFp9BDbpDSAkGxPWKw/TcMjAk555x4W8dStJLRpTCCAUkGCSqGSIb3DQEHAaCCAToEggE2MIIBMjCCAS4GCyqGSIb3DQEMCgECoIH3MIH0MF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBC7wLVUYurOozctJNlutlyEAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQ/5La2q/kr6G5cTKrMGHDIQSBkGJOOnsupwwnt0kae/OkGPJ2AeP/N3h2DJPRwBVdFLL7xaNaJJuy45obTORU+HJw6TEeWEDjAe7yvluKcawhlbNVgppDSZcB/kw4wjgjWzAiRH4Ec18RZ3TDD7y/f99Ye35myBPO0NvvcEFbbnIzgmIQVstg6Yf+cseZP5Lq4MIYaR+WIkJICBehURpMLmWK7TElMCMGCSqGSIb3DQEJFTEWBBTeL5D8QNZnEox+ISzsiiLDUPlIWzBHMC8wCwYJYIZIAWUDBAIBBCAyQdn+f6P7ThkQn+H8A+r1NGXeTpXD8aXB2oISrYXY3gQQMmrbPWk+ojsYO6sI/+iTOAICCAA=
    keystore.password: SkxJVEpHMllPVTZTVkpUSjNGQzQzRkhTNlg=
    truststore.p12: MIIDJQIBAzCCAtUGCSqGSIb3DQEHAaCCAsYEggLCMIICvjCCAroGCSqGSIb3DQEHBqCCAqswggKnAgEAMIICoAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBC7iFKBXwiBcMwLPz/AU0mKAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQIBJGgN36AzZfrzvpJqDb/oCCAjAbtFgS/k1YSO69KZr8hU509uzf9ZjaGccYTW54OC3QpXRnI2v+njvr8E+wAUujxFrRSodiekWuR9jJXUbzIW2abpa7pAU1clL4fDkU41zr8kwU0UF8BGV+gKZO7A+KwAn6G87O7u0p0uAzi2VOp3F+Brtgx1pUaGiPmxpwjG/cI89GMBfv+iGhWb+9W38gSpH+88KfZ8YNIKSYiyQ39clVHaDXlcMVbZzJtv+ga+m0gcldWYZrsafMeZYTz/0YF8vinCRZ4vP7ohbnck5Y9Chzmx8vKY2D7rAGpHs2LoPoPeDimne1YbpYzXDhjSm4iUOE3gM/rW3CwBUMpll930D05AWM050E2m5/4iyDmHDVCkh36B4YvMFeZEud7lzAXzpbLPN/0hqMibCgvI0RciwHVAJ0//vgqOtzI9Q9GuoelrQNo1xrHfI3TDkTWYJixIzytlOcXnXCCovX2ozh17oAt3TEfIPqgrOhLQMPQBbRR+WUYSUq+lOY4lDounkmdwWqQ9olm6FkM4tXdo8XUoHbFBd6jVumxvR1b4uUWx094PZiRnLLU9bRDOjCf8Lt9jTp9fn7n3cw1iG0gDDLJxKglwU4yh3n2o487zpsGqlc6PiwmcC9woEZUpE2DeN+6RPQzRny79az9DlFCo3QYZB57funwftpNHfiuqKDfqENMdEGT24sKwTAuYucBZsb2PLmIAFwkMyL1Z6feiKrRxUxywyzg4n24kGdA08KDn80qDBHMC8wCwYJYIZIAWUDBAIBBCARXbAza9um0XhvIif6gG+xqis3LAL1itKobK0TWtK1BQQQC2t1z7e0ZRwzOU4PZ+XwlAICCAA=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.282000Z","request":"1031aeb205f90203","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T19:19:53Z","class":"tls","signer":"1e383c13eec44dd8","bundle":"31506cae4571cd96"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-1
      podstead.dev/workload: w
    name: w-1.proxy.tls
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "31"
    uid: uid-31
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: cm9vdHM=
    namespace: bnM=
    token: YmFja3VwIHctbGFyZ2UtNSAxODkzNTQyNDA0IHVpZC02Mw==
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z","request":"d88a3109bf663e8d","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-02T00:00:04Z","boundTo":"uid-63"}'
    creationTimestamp: "2030-01-01T00:00:04Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-large-5
      podstead.dev/workload: w
    name: w-large-5.backup.token
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "64"
    uid: uid-63
  type: Opaque
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z"}'
    creationTimestamp: "2030-01-01T00:00:04Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-large-5
      podstead.dev/workload: w
    name: w-large-5.main.licence
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "61"
    uid: uid-61
  type: Opaque
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z","source":"Secret
        password"}'
    creationTimestamp: "2030-01-01T00:00:04Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-large-5
      podstead.dev/workload: w
    name: w-large-5.main.password
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "59"
    uid: uid-59
  type: Opaque
- apiVersion: v1
  data:
    key: dGV4dA==
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z","source":"ConfigMap
        settings"}'
    creationTimestamp: "2030-01-01T00:00:04Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-large-5
      podstead.dev/workload: w
    name: w-large-5.main.settings
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "60"
    uid: uid-60
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVTFdHUkhxb0w0em55blVXS3c5dGZoK1IyNzJVd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVGsxTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFV0dVbndLemQKcFFuemNCNURWUE15aGQwK2t4bUdDcEhRbjBjaWJrMVhBamhCeUVZdWE4eEpKQTNBVGtzNDV6MDM2YktpNkdxMgppcVJSTkhOR0cza1RVNk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGSjBMV1dkc2RnTW44a0R3VlY0RXF0WlZ1K3d0TUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFRmdlQ2o3REVubGVWSXZDVS9QRll1aTNUeW1yMldIZEc1ektyK00rYkFRQWlCcW9oU3J3R2JUQlBmdwpuN1N0OXNSbEdxNVNvYjloZEJucVNCbjJIaTg3bEE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUMwakNDQW5pZ0F3SUJBZ0lVVHhDbkxFT0RtZU15aytveVRLZVJEY2xIVHJjd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd05Gb1hEVE13TURFd01qRTFNamsxTkZvd0dERVdNQlFHQTFVRUF4TU5keTFzWVhKblpTMDFJSEJ2ClpEQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJHT0plZ2sxeEIweThzZlBNdW9Yc29qU1d0djYKOUFZZW5PZ1RCUlRFTTMyMEtjaEw1L1hqQTRQaWZqcDkxYXQ0aGF5anZqai9yLzBJREVoWEFSemRkRU9qZ2dHUQpNSUlCakRBT0JnTlZIUThCQWY4RUJBTUNCNEF3SFFZRFZSMGxCQll3RkFZSUt3WUJCUVVIQXdFR0NDc0dBUVVGCkJ3TUNNQXdHQTFVZEV3RUIvd1FDTUFBd0h3WURWUjBqQkJnd0ZvQVVuUXRaWjJ4MkF5ZnlRUEJWWGdTcTFsVzcKN0Mwd2dnRXFCZ05WSFJFRWdnRWhNSUlCSFlJa2R5MXNZWEpuWlMwMUxuQmxaWEp6TG01ekxuTjJZeTVqYkhWegpkR1Z5TG14dlkyRnNnaFozTFd4aGNtZGxMVFV1Y0dWbGNuTXVibk11YzNaamdoNTNMV3hoY21kbExUVXVibk11CmMzWmpMbU5zZFhOMFpYSXViRzlqWVd5Q0VIY3RiR0Z5WjJVdE5TNXVjeTV6ZG1PQ0ZuY3Vibk11YzNaakxtTnMKZFhOMFpYSXViRzlqWVd5Q0NIY3Vibk11YzNaamdocHdaV1Z5Y3k1dWN5NXpkbU11WTJ4MWMzUmxjaTVzYjJOaApiSUlNY0dWbGNuTXVibk11YzNaamdnbHNiMk5oYkdodmMzU0NCRzV2WkdXSEJIOEFBQUdIRUFBQUFBQUFBQUFBCkFBQUFBQUFBQUFHR05uTndhV1ptWlRvdkwyTnNkWE4wWlhJdWJHOWpZV3d2Ym5NdmJuTXZkMjl5YTJ4dllXUXYKZHk5amIyNTBZV2x1WlhJdmJXRnBiakFLQmdncWhrak9QUVFEQWdOSUFEQkZBaUVBcDVGaHR5ajJlWkpjRjlaYgpoeXZCSUFVYXoxamZDN0FEcjI3QlI3REhCaDhDSUVZTDNOajE4RVZIUG8vUGtnMkxUeWt0Y3k3YXhZTE9ieUxxCkZZK2JiNVF0Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUMvdjJ4bllWWkp0bTIvY0EwL2RrS1FtcEhrMjVZL1orQ3JoK1lteE5XTm5vQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFWTRsNkNUWEVIVEx5eDg4eTZoZXlpTkphMi9yMEJoNmM2Qk1GRk1RemZiUXB5RXZuOWVNRApnK0orT24zVnEzaUZyS08rT1Ardi9RZ01TRmNCSE4xMFF3PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z","request":"4359cfee844171bb","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-02T15:29:54Z","class":"tls","signer":"1e383c13eec44dd8","bundle":"31506cae4571cd96"}'
    creationTimestamp: "2030-01-01T00:00:04Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-large-5
      podstead.dev/workload: w
    name: w-large-5.main.tls
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "74"
    uid: uid-74
  type: Opaque
- apiVersion: v1
  data:
    other: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z","source":"Secret
        password"}'
    creationTimestamp: "2030-01-01T00:00:04Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-large-5
      podstead.dev/workload: w
    name: w-large-5.prepare.password
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "65"
    uid: uid-65
  type: Opaque
- apiVersion: v1
  data:
    keystore.p12: MIIFUgIBAzCCBQIGCSqGSIb3DQEHAaCCBPMEggTvMIIE6zCCA5oGCSqGSIb3DQEHBqCCA4swggOHAgEAMIIDgAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBANmCq47Ty22eFS+uhsMX1ZAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQ7BHKpNSaOEDCP2V/uJU5oICCAxAsQb6EC0gt8f0/mnuEVbT8EjHFREUe1Ag1dxsd1z/Dbc9ebF73KSHkYChdsZqzi9pN/yrlA7X9HLc4TxYprcPLq2Xjx2uqqsvm7r1w+12ZCZoKLLF39lPu8eZ4TdlifjTl7JrBdBTlwNZbiIq4nm6cMhLfuKQdNsMuJh4jNBwbMsTWiv8iSOfaUid7IcWBJJV+PUegRBfaojiGRzNiLTU3/dUFB6TDmQla1VxAKYZTp8sfeBtpFFdUjJl0ciPY71wzpx7IoEtS7MCdEuHXe4tbv3YuB/VYU2fHeyYwelVWtWesmJMU/3X2jBNj8rDY/rFf7FrTlypYDRcWwJ1xqjJ4tiHXbj5jiYVhRmope38j/knPMw7iRwltooP3SP6rwrnjip/U3XzgMoyF4N0k70f4iS0YLPdEFFSzyxTlZ3jJXtEwg/r+wOQ93F7/fzuidWb89HCyl3SXvcHszBYAbGFFnC4fFgXG3Fm/zYK//J1ggHrrFZ20mk8qGf6cJPLZDIPxTz+W5yUHfAjygGhyRdmA1NxxU1GRj0lFlg8jvAvKoJPn7wnFUlDCYX5fWfCAokPqJn2AjViXBuLPjSrmQ5N1Ik5j9bgkAAGCKGxuh11FiBPXNWpu8AS/k7XS0nRJvMWboKUOmzjKbI+fx6O/lTIWBgWwozy/HCkQvbdMU/XahtMMwnNy1gGLOlaxiXQb5BtzpnGhKgangvpcl2AIsqh2mlrnJT9N1x3ggWdqCh5CAdMcPAiNOgff0IF6IInicFVyo+DIGyGmvKZCWDLG3g7PgbnWZfrZnLG9eFl/aZCaVT7jWr+p1ko5Pv5JYkXgkFhdGDDhjPGxYcoiI0ss80W3U5Jn9Bp/c3iUf8CEGAXh7P1yvr7doH6OnlYnuIARiS/ggmnUnHbbaWWcLjrbCDguFzM6zAGi25RFn1L60YdwnfmWzRCa+Uyp0NQXw8DimxOWtfzbkT3PWPDFqwmDDO7Z0SsIu2GYOf2JsxQT86yz7lHtHmYIpPXQOpULlHTTL/0uxFL78vqQbUAZO2sym00PMIIBSQYJKoZIhvcNAQcBoIIBOgSCATYwggEyMIIBLgYLKoZIhvcNAQwKAQKggfcwgfQwXwYJKoZIhvcNAQUNMFIwMQYJKoZIhvcNAQUMMCQEEDkvh745/VAGPreWOK23IGECAggAMAwGCCqGSIb3DQIJBQAwHQYJYIZIAWUDBAEqBBCdyNPetZk/DK2nhPgLSxMmBIGQAd9aBWXkeaJiS1NLNr7EI4asly9dWy6UKtIAObxQjYw3voUDaaRzaAJOz8Qo2xxbjN4fuCTn+e9roJ6pNyU6ihlRQgCDUI/qow0ryqg5iDzX/n4FbqoLa6qBGuvweJ3M5bcVSC2nFFueT7eE9h8GyHRpgT7zTeKjAa6D9C8EHXImMUyydR+VBO6r+Nvx8on6MSUwIwYJKoZIhvcNAQkVMRYEFJHwlcZXYCDZZW9oAeX9Qz5y2g/eMEcwLzALBglghkgBZQMEAgEEIKJBeeVZZUAfC3rQ7Sks6GQPDqOjlC+faZFfpQWxbcTPBBDhDwr2Zv8fKJyS4+vyiw8yAgIIAA==
    keystore.password: WVNRT0pWN1pOWE4zUEJIUE5ESEpHU1lZTk0=
    truststore.p12: MIIDJQIBAzCCAtUGCSqGSIb3DQEHAaCCAsYEggLCMIICvjCCAroGCSqGSIb3DQEHBqCCAqswggKnAgEAMIICoAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBAyAJ89UlW7gWaNGNerUyGvAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQzar3+i+a7H+OTMZ+mzktxoCCAjCA1IaNcxLr0zQk+xR7pqQV9ch7xPO4Pij4nBpS/wgqNtenqjhNHpKz/s9loXecCFOAij6ep0HebG2eGx0LejXzfZ9Dk9ZRiMdcavKooz4UuBEKmLTmbW09bkK1rqUtnGnUcUIxE6FGNkkAeMa2Rua5im1JLBeNcPMCHesySOpgx9+czSH8P1AEdnC4DVwZazNPxbvnX0jxGc6Kav7M83mX/Q9oLuH9kQfrINyDC7eV2RWyCfiZ7msMLpa+1Hijt8882EyRHy6ndRfWS4bTVURUQbWALktKwYdiFxmt8O97OVosWve0DVvkOztuPntm2VmTxC/oYk7F7day6n+AAtLQnA66oPQ6Jkku8oGs8n5nwVJdaORzlt+5HoFZR57Py1plYfcQqj2iNr/aar44thRObepEhv93maMiS5oMYBiVSgo12S9ouI4hAt0FE2b4VY1SIt3PyinGh+TIbK2+AJrsleologITt8+aY6Wg1QdN/i8sasCCzkubCfzDnAwxMoXQwoiS3zRt3e60lQNCYqaXjrta4C78e3YYyheURq4t6LlJhSAZql7UZ7ubuLjmA0xAFCkE2DAVPdWu8sUDS4bcnWWGtiqHodb9iKjzC2yMawWE4HPPK/JVSw6lug1OOkg6dxtScg9snHOyjnNHcTFSMu1dpuQh2hPUFQw/YEnnb6smDNZwyPoen7HERxQPdtFkypaCqfihwt074Qw/7Ut3uiE+k9QAIMh0AZqW0DQ+iTBHMC8wCwYJYIZIAWUDBAIBBCAkCAAnybUqhRXRDtRDvTSyHbEM5A2WvYqI/lFOMYxtsAQQ/wQUowKvy2fe3MnbCVj6+QICCAA=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z","request":"4ca17a6f135021c4","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-01T20:39:16Z","class":"tls","signer":"1e383c13eec44dd8","bundle":"31506cae4571cd96"}'
    creationTimestamp: "2030-01-01T00:00:04Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-large-5
      podstead.dev/workload: w
    name: w-large-5.proxy.tls
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "62"
    uid: uid-62
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVTFdHUkhxb0w0em55blVXS3c5dGZoK1IyNzJVd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVGsxTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFV0dVbndLemQKcFFuemNCNURWUE15aGQwK2t4bUdDcEhRbjBjaWJrMVhBamhCeUVZdWE4eEpKQTNBVGtzNDV6MDM2YktpNkdxMgppcVJSTkhOR0cza1RVNk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGSjBMV1dkc2RnTW44a0R3VlY0RXF0WlZ1K3d0TUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFRmdlQ2o3REVubGVWSXZDVS9QRll1aTNUeW1yMldIZEc1ektyK00rYkFRQWlCcW9oU3J3R2JUQlBmdwpuN1N0OXNSbEdxNVNvYjloZEJucVNCbjJIaTg3bEE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVTFdHUkhxb0w0em55blVXS3c5dGZoK1IyNzJVd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVGsxTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFV0dVbndLemQKcFFuemNCNURWUE15aGQwK2t4bUdDcEhRbjBjaWJrMVhBamhCeUVZdWE4eEpKQTNBVGtzNDV6MDM2YktpNkdxMgppcVJSTkhOR0cza1RVNk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGSjBMV1dkc2RnTW44a0R3VlY0RXF0WlZ1K3d0TUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFRmdlQ2o3REVubGVWSXZDVS9QRll1aTNUeW1yMldIZEc1ektyK00rYkFRQWlCcW9oU3J3R2JUQlBmdwpuN1N0OXNSbEdxNVNvYjloZEJucVNCbjJIaTg3bEE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUFxUE1oVC8vREVuKzVCblJyS05yZHMzV3lCQ04xemtWcmgxSDJVWFgzT0ZvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFV0dVbndLemRwUW56Y0I1RFZQTXloZDAra3htR0NwSFFuMGNpYmsxWEFqaEJ5RVl1YTh4SgpKQTNBVGtzNDV6MDM2YktpNkdxMmlxUlJOSE5HRzNrVFV3PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/generated: 1e383c13eec44dd8
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: ca
    namespace: podstead-system
    resourceVersion: "20"
    uid: uid-20
  type: kubernetes.io/tls
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/class: search
    name: licence
    namespace: podstead-system
    resourceVersion: "5"
    uid: uid-5
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVTFdHUkhxb0w0em55blVXS3c5dGZoK1IyNzJVd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVGsxTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFV0dVbndLemQKcFFuemNCNURWUE15aGQwK2t4bUdDcEhRbjBjaWJrMVhBamhCeUVZdWE4eEpKQTNBVGtzNDV6MDM2YktpNkdxMgppcVJSTkhOR0cza1RVNk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGSjBMV1dkc2RnTW44a0R3VlY0RXF0WlZ1K3d0TUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFRmdlQ2o3REVubGVWSXZDVS9QRll1aTNUeW1yMldIZEc1ektyK00rYkFRQWlCcW9oU3J3R2JUQlBmdwpuN1N0OXNSbEdxNVNvYjloZEJucVNCbjJIaTg3bEE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    since: MjAzMC0wMS0wMVQwMDowMDowMC4xOTVa
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVTFdHUkhxb0w0em55blVXS3c5dGZoK1IyNzJVd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVGsxTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFV0dVbndLemQKcFFuemNCNURWUE15aGQwK2t4bUdDcEhRbjBjaWJrMVhBamhCeUVZdWE4eEpKQTNBVGtzNDV6MDM2YktpNkdxMgppcVJSTkhOR0cza1RVNk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGSjBMV1dkc2RnTW44a0R3VlY0RXF0WlZ1K3d0TUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFRmdlQ2o3REVubGVWSXZDVS9QRll1aTNUeW1yMldIZEc1ektyK00rYkFRQWlCcW9oU3J3R2JUQlBmdwpuN1N0OXNSbEdxNVNvYjloZEJucVNCbjJIaTg3bEE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUFxUE1oVC8vREVuKzVCblJyS05yZHMzV3lCQ04xemtWcmgxSDJVWFgzT0ZvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFV0dVbndLemRwUW56Y0I1RFZQTXloZDAra3htR0NwSFFuMGNpYmsxWEFqaEJ5RVl1YTh4SgpKQTNBVGtzNDV6MDM2YktpNkdxMmlxUlJOSE5HRzNrVFV3PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: podstead-trust.tls
    namespace: podstead-system
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: SecretClass
      name: tls
      uid: uid-9
    resourceVersion: "24"
    uid: uid-24
  type: kubernetes.io/tls
- apiVersion: podstead.dev/v1alpha1
  kind: SecretClass
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    name: search
    resourceVersion: "26"
    uid: uid-10
  spec:
    allowedNamespaces: {}
    k8sSearch:
      namespace: podstead-system
  status:
    conditions:
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: ""
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Stalled
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Degraded
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Rotating
    observedGeneration: 1
- apiVersion: podstead.dev/v1alpha1
  kind: SecretClass
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    name: tls
    resourceVersion: "25"
    uid: uid-9
  spec:
    allowedNamespaces:
      matchLabels:
        tier: data
    autoTls:
      ca:
        autoGenerate: true
        lifetime: 2000h0m0s
        secretName: ca
      keyAlgorithm: ECDSA-P256
      maxLifetime: 100h0m0s
  status:
    authorityExpiresAt: "2030-03-25T08:00:00Z"
    conditions:
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: ""
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Stalled
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Degraded
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Rotating
    observedGeneration: 1
    trustBundle: tls-trust
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      note: peers
      podstead.dev/annotations: note
      podstead.dev/labels: exposed
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      exposed: "no"
      podstead.dev/workload: w
    name: peers
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "14"
    uid: uid-14
  spec:
    clusterIP: None
    ports:
    - name: sql
      port: 5432
      protocol: TCP
      targetPort: db
    - name: gossip
      port: 7946
      protocol: UDP
      targetPort: gossip
    - name: metrics
      port: 9100
      protocol: TCP
      targetPort: metrics
    selector:
      podstead.dev/workload: w
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      note: main
      podstead.dev/annotations: note
      podstead.dev/labels: exposed
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      exposed: "yes"
      podstead.dev/workload: w
    name: w
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "15"
    uid: uid-15
  spec:
    clusterIP: 198.51.100.7
    externalTrafficPolicy: Local
    ports:
    - name: sql
      nodePort: 30432
      port: 15432
      protocol: TCP
      targetPort: db
    publishNotReadyAddresses: true
    selector:
      podstead.dev/routed: "true"
      podstead.dev/workload: w
    type: NodePort
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/instance: w-1
      podstead.dev/workload: w
    name: w-1
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "13"
    uid: uid-13
  spec:
    clusterIP: 198.51.100.1
    ports:
    - name: db
      port: 5432
      protocol: TCP
      targetPort: db
    - name: gossip
      port: 7946
      protocol: UDP
      targetPort: gossip
    - name: metrics
      port: 9100
      protocol: TCP
      targetPort: metrics
    publishNotReadyAddresses: true
    selector:
      podstead.dev/instance: w-1
      podstead.dev/workload: w
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/instance: w-large-5
      podstead.dev/workload: w
    name: w-large-5
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-11
    resourceVersion: "18"
    uid: uid-18
  spec:
    clusterIP: 198.51.100.1
    ports:
    - name: db
      port: 5432
      protocol: TCP
      targetPort: db
    - name: gossip
      port: 7946
      protocol: UDP
      targetPort: gossip
    - name: metrics
      port: 9100
      protocol: TCP
      targetPort: metrics
    publishNotReadyAddresses: true
    selector:
      podstead.dev/instance: w-large-5
      podstead.dev/workload: w
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: backup
    namespace: ns
    resourceVersion: "8"
    uid: uid-8
- apiVersion: podstead.dev/v1alpha1
  kind: Workload
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    name: w
    namespace: ns
    resourceVersion: "88"
    uid: uid-11
  spec:
    args:
    - --verbose
    - ""
    command:
    - db
    cpu: 500m
    env:
    - name: MODE
      value: fast
    - name: POD
      valueFrom:
        fieldRef:
          fieldPath: metadata.name
    envFrom:
    - configMapRef:
        name: settings
      prefix: DB_
    grants:
    - env:
        PASSWORD: key
      keys:
      - key
      mode: 256
      mountPath: /password
      name: password
      rotation:
        tolerates: restart
      secret: password
    - configMap: settings
      mountPath: /etc/db.conf
      name: settings
      rotation:
        tolerates: replace
      subPath: key
    - lifetime: 48h0m0s
      mountPath: /tls
      name: tls
      rotation:
        command:
        - reload
        tolerates: reload
      scope:
      - pod
      - service
      - node
      - localhost
      secretClass: tls
    - mountPath: /licence
      name: licence
      rotation:
        tolerates: ignore
      secretClass: search
    hardening:
      exceptions:
      - allow: capability:IPC_LOCK
        reason: It locks its keys in memory
      group: 998
      user: 999
      writablePaths:
      - /tmp
    hostPorts:
      gossip: 17946
    image: db:1
    imagePullPolicy: Always
    initContainers:
    - cpu: 10m
      grants:
      - env:
          PASSWORD: other
        name: password
        secret: password
      image: prepare:1
      memory: 16Mi
      name: prepare
    instances:
    - annotations:
        note: large
      cpu: "2"
      env:
      - name: MODE
        value: thorough
      image: db:1-large
      labels:
        size: large
      memory: 4Gi
      name: large
      ordinals:
        discrete:
        - 5
      placement:
        site: away
      replicas: 1
      volumes:
      - name: data
        size: 100Gi
        storageClassName: big
    lifecycle:
      preStop:
        sleep:
          seconds: 1
    memory: 1Gi
    offlineInstances:
    - w-0
    ordinals:
      discrete:
      - 7
      ranges:
      - end: 1
        start: 0
      - end: 4
        start: 3
    placement:
      arch:
      - amd64
      - arm64
      capabilities:
      - ups
      disk:
        media:
        - ssd
      gpu:
        class: small
        memory: 4Gi
      os: linux
      site: home
    pod:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: db
            topologyKey: kubernetes.io/hostname
      annotations:
        note: pod
      containerSecurityContext:
        procMount: Default
      disruptionBudget:
        maxUnavailable: 1
      dnsConfig:
        options:
        - name: ndots
          value: "2"
      dnsPolicy: ClusterFirst
      extraEnv:
      - name: EXTRA
        value: "1"
      extraEnvFrom:
      - configMapRef:
          name: settings
        prefix: EXTRA_
      extraVolumeMounts:
      - mountPath: /scratch
        name: scratch
      extraVolumes:
      - emptyDir:
          sizeLimit: 1Gi
        name: scratch
      hostAliases:
      - hostnames:
        - legacy
        ip: 192.0.2.9
      imagePullSecrets:
      - name: registry
      labels:
        app: db
      nodeSelector:
        pool: data
      priorityClassName: high
      resources:
        limits:
          cpu: "4"
      runtimeClassName: runc
      schedulerName: careful
      securityContext:
        supplementalGroups:
        - 7
      serviceAccountName: db
      statefulSetLabels: true
      terminationGracePeriodSeconds: 60
      tolerations:
      - effect: NoSchedule
        key: dedicated
        operator: Equal
        value: data
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
    podNamingRule: Separated
    probes:
      liveness:
        tcpSocket:
          port: 5432
      readiness:
        httpGet:
          path: /ready
          port: db
        periodSeconds: 2
      startup:
        exec:
          command:
          - started
        failureThreshold: 30
    provides:
      db: 5432
      gossip: 7946/UDP
    replicas: 2
    restarts:
    - at: "2029-12-31T00:00:00Z"
      container: backup
      instance: w-1
    rollout:
      canarySeconds: 5
      drainSeconds: 3
      inPlace: true
      maxUnavailable: 50%
      minReadySeconds: 2
      partition: 1
      progressDeadlineSeconds: 900
      startOrder: Ordered
    service:
      annotations:
        note: main
      clusterIP: 198.51.100.7
      externalTrafficPolicy: Local
      headless:
        annotations:
          note: peers
        labels:
          exposed: "no"
        portNames:
          db: sql
        publishNotReadyAddresses: false
      headlessName: peers
      labels:
        exposed: "yes"
      perInstance: true
      ports:
      - as: sql
        name: db
        nodePort: 30432
        port: 15432
      publishNotReadyAddresses: true
      type: NodePort
    sidecars:
    - cpu: 50m
      essential: true
      grants:
      - format: pkcs12
        mountPath: /tls
        name: tls
        secretClass: tls
      image: proxy:1
      memory: 32Mi
      name: proxy
      probes:
        readiness:
          grpc:
            port: 9000
            service: proxy
      resources:
        limits:
          cpu: "1"
    - cpu: 10m
      grants:
      - audience: vault
        lifetime: 24h0m0s
        mountPath: /token
        name: token
        serviceAccount: backup
      image: backup:1
      memory: 16Mi
      name: backup
      provides:
        metrics: 9100
      volumeMounts:
      - mountPath: /data
        name: data
        readOnly: true
    volumeMounts:
    - mountPath: /wal
      name: data
      subPath: wal
    volumeRetention:
      whenDeleted: Delete
      whenScaled: Delete
    volumes:
    - accessModes:
      - ReadWriteOncePod
      annotations:
        note: kept
      labels:
        backup: daily
      mountPath: /data
      name: data
      size: 10Gi
      storageClassName: fast
    workingDir: /data
  status:
    assignments:
    - offline: true
      ordinals:
      - end: 0
        start: 0
    - ordinals:
      - end: 1
        start: 1
      revision: eba3031db0a6
    - ordinals:
      - end: 5
        start: 5
      revision: 0dbbf87ca885
      template: large
    availableReplicas: 2
    conditions:
    - lastTransitionTime: "2030-01-01T00:00:07Z"
      message: 2 of 2 instances are serving
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    - lastTransitionTime: "2030-01-01T00:00:07Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Reconciling
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Stalled
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: ""
      observedGeneration: 1
      reason: AsExpected
      status: "False"
      type: Degraded
    grants:
    - container: backup
      expiresAt: "2030-01-02T00:00:00Z"
      name: token
    - container: main
      name: licence
    - container: main
      name: password
    - container: main
      name: settings
    - container: main
      expiresAt: "2030-01-02T15:29:54Z"
      name: tls
    - container: prepare
      name: password
    - container: proxy
      expiresAt: "2030-01-01T19:19:53Z"
      name: tls
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    revision: w-0ef0a8d47834
    revisionTime: "2030-01-01T00:00:00Z"
    selector: podstead.dev/workload=w
    updatedReplicas: 2
sequel:
- w-1 ends at revision eba3031db0a6
- w-large-5 ends at revision 0dbbf87ca885
