# Frozen 2026-12-30, never to be edited. The keys in it were made for this file, and guard nothing.
now: "2030-01-01T00:02:22.003000Z"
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
      MIIBkzCCATmgAwIBAgIUbnBHrqjOA04/7tzZtKj2pEROm+8wCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTMwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMwMDMyNTA4MDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTMwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEt0+CUw14
      ORQnn/nCEqOWUC/JJ4zK8m2J7MFfaesX1+Sguj0rEcxjoT9Q0o7QFHMbEToLn9mP
      s8j0jIPEG7Ywc6NFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFA+SKGJuxuR5rmKCf+1dfuDOz1WYMAoGCCqGSM49BAMCA0gA
      MEUCIQCdVCbL7vltqFh5138O8r92NeR0bAzlUHsXxjvoHvHsLQIgI+kmYrMuq8kj
      cuQjUXDGpKnwR6DCqVnh81KtfNBZE2Y=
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
    resourceVersion: "26"
    uid: uid-26
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBkzCCATmgAwIBAgIUbnBHrqjOA04/7tzZtKj2pEROm+8wCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTMwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMwMDMyNTA4MDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTMwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEt0+CUw14
      ORQnn/nCEqOWUC/JJ4zK8m2J7MFfaesX1+Sguj0rEcxjoT9Q0o7QFHMbEToLn9mP
      s8j0jIPEG7Ywc6NFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFA+SKGJuxuR5rmKCf+1dfuDOz1WYMAoGCCqGSM49BAMCA0gA
      MEUCIQCdVCbL7vltqFh5138O8r92NeR0bAzlUHsXxjvoHvHsLQIgI+kmYrMuq8kj
      cuQjUXDGpKnwR6DCqVnh81KtfNBZE2Y=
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
    resourceVersion: "25"
    uid: uid-25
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
    resourceVersion: "16"
    uid: uid-16
  revision: 1
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses: null
    conditions: {}
    targetRef:
      name: w-1
      uid: uid-36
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
    name: w-uid-17
    namespace: ns
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: w
      uid: uid-17
    resourceVersion: "71"
    uid: uid-21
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
    resourceVersion: "28"
    uid: uid-28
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
      podstead.dev/expires-at.ca8a94caa3aee0076212c6cfa2753e18: "2030-01-01T19:33:55Z"
      podstead.dev/expires-at.cb748b2728c8ec4d7d0cd639c2918c0d: "2030-01-02T12:41:11Z"
      podstead.dev/expires-at.cea2b031ab9edd47d508caa95a7863c9: "2030-01-01T20:00:00Z"
      podstead.dev/labels: app
      podstead.dev/optional-containers: backup
      podstead.dev/record: '{"grants":{"backup.token":{"has":{"written":"2030-01-01T00:00:00.215000Z","request":"d88a3109bf663e8d","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T00:00:00Z","boundTo":"uid-33"}},"main.licence":{"has":{"written":"2030-01-01T00:00:00.215000Z"}},"main.password":{"has":{"written":"2030-01-01T00:00:00.215000Z","source":"Secret
        password"}},"main.settings":{"has":{"written":"2030-01-01T00:00:00.215000Z","source":"ConfigMap
        settings"}},"main.tls":{"has":{"written":"2030-01-01T00:00:00.215000Z","request":"47ddedf2de30a13b","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T20:01:26Z","class":"tls","signer":"67caa292d1bad19d","bundle":"1574b9bb585393ac"}},"prepare.password":{"has":{"written":"2030-01-01T00:00:00.215000Z","source":"Secret
        password"}},"proxy.tls":{"has":{"written":"2030-01-01T00:00:00.215000Z","request":"b0ee77110405402b","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:28:43Z","class":"tls","signer":"67caa292d1bad19d","bundle":"1574b9bb585393ac"}}}}'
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
    uid: uid-36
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
          startedAt: "2030-01-01T00:00:00Z"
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
          startedAt: "2030-01-01T00:00:00Z"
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
          startedAt: "2030-01-01T00:00:00Z"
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
          finishedAt: null
          startedAt: null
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
      podstead.dev/expires-at.cb748b2728c8ec4d7d0cd639c2918c0d: "2030-01-02T12:01:44Z"
      podstead.dev/expires-at.cea2b031ab9edd47d508caa95a7863c9: "2030-01-01T20:00:04Z"
      podstead.dev/labels: app,size
      podstead.dev/optional-containers: backup
      podstead.dev/record: '{"grants":{"backup.token":{"has":{"written":"2030-01-01T00:00:04.000000Z","request":"d88a3109bf663e8d","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-02T00:00:04Z","boundTo":"uid-63"}},"main.licence":{"has":{"written":"2030-01-01T00:00:04.000000Z"}},"main.password":{"has":{"written":"2030-01-01T00:00:04.000000Z","source":"Secret
        password"}},"main.settings":{"has":{"written":"2030-01-01T00:00:04.000000Z","source":"ConfigMap
        settings"}},"main.tls":{"has":{"written":"2030-01-01T00:00:04.000000Z","request":"e7fbaa7cfb2df730","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-02T19:14:05Z","class":"tls","signer":"67caa292d1bad19d","bundle":"1574b9bb585393ac"}},"prepare.password":{"has":{"written":"2030-01-01T00:00:04.000000Z","source":"Secret
        password"}},"proxy.tls":{"has":{"written":"2030-01-01T00:00:04.000000Z","request":"d231ed3164bae054","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-01T20:39:16Z","class":"tls","signer":"67caa292d1bad19d","bundle":"1574b9bb585393ac"}}}}'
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
    resourceVersion: "84"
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
    - containerID: container-78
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
    - containerID: container-79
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
    - containerID: container-76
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
    - containerID: container-77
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
          containerID: container-77
          exitCode: 0
          finishedAt: null
          startedAt: null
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
    uid: uid-19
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
    token: YmFja3VwIHctMSAxODkzNTQyNDAw
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.215000Z","request":"d88a3109bf663e8d","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T00:00:00Z","boundTo":"uid-33"}'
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
    resourceVersion: "34"
    uid: uid-33
  type: Opaque
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.215000Z"}'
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
    resourceVersion: "31"
    uid: uid-31
  type: Opaque
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.215000Z","source":"Secret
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
    resourceVersion: "29"
    uid: uid-29
  type: Opaque
- apiVersion: v1
  data:
    key: dGV4dA==
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.215000Z","source":"ConfigMap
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
    resourceVersion: "30"
    uid: uid-30
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVYm5CSHJxak9BMDQvN3R6WnRLajJwRVJPbSs4d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVE13TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFdDArQ1V3MTQKT1JRbm4vbkNFcU9XVUMvSko0eks4bTJKN01GZmFlc1gxK1NndWowckVjeGpvVDlRMG83UUZITWJFVG9MbjltUApzOGowaklQRUc3WXdjNk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQStTS0dKdXh1UjVybUtDZisxZGZ1RE96MVdZTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lRQ2RWQ2JMN3ZsdHFGaDUxMzhPOHI5Mk5lUjBiQXpsVUhzWHhqdm9IdkhzTFFJZ0kra21Zck11cThragpjdVFqVVhER3BLbndSNkRDcVZuaDgxS3RmTkJaRTJZPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUNzekNDQWxxZ0F3SUJBZ0lVYnEySW9nYVlwMCtsbVloZzZFZlFmTXBEaDA4d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURFd01qSXdNREV5Tmxvd0VqRVFNQTRHQTFVRUF4TUhkeTB4SUhCdlpEQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRndtbDc3VUNlL3QzdVFualYyNW43U0sxeGR2Vnl6ZHN1ZDkKNUUwTi9yaFdUQzZrclRlUkRIblp5NFJYSTlhaWZtY1ZQS1daYUovWVB2NlIwcmJwUVcramdnRjRNSUlCZERBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0hRWURWUjBsQkJZd0ZBWUlLd1lCQlFVSEF3RUdDQ3NHQVFVRkJ3TUNNQXdHCkExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVRDVJb1ltN0c1SG11WW9KLzdWMSs0TTdQVlpnd2dnRVMKQmdOVkhSRUVnZ0VKTUlJQkJZSWVkeTB4TG5CbFpYSnpMbTV6TG5OMll5NWpiSFZ6ZEdWeUxteHZZMkZzZ2hCMwpMVEV1Y0dWbGNuTXVibk11YzNaamdoaDNMVEV1Ym5NdWMzWmpMbU5zZFhOMFpYSXViRzlqWVd5Q0NuY3RNUzV1CmN5NXpkbU9DRm5jdWJuTXVjM1pqTG1Oc2RYTjBaWEl1Ykc5allXeUNDSGN1Ym5NdWMzWmpnaHB3WldWeWN5NXUKY3k1emRtTXVZMngxYzNSbGNpNXNiMk5oYklJTWNHVmxjbk11Ym5NdWMzWmpnZ2xzYjJOaGJHaHZjM1NDQkc1dgpaR1dIQkg4QUFBR0hFQUFBQUFBQUFBQUFBQUFBQUFBQUFBR0dObk53YVdabVpUb3ZMMk5zZFhOMFpYSXViRzlqCllXd3Zibk12Ym5NdmQyOXlhMnh2WVdRdmR5OWpiMjUwWVdsdVpYSXZiV0ZwYmpBS0JnZ3Foa2pPUFFRREFnTkgKQURCRUFpQko4SCswNWdXekFKQUhzM3RwZGdDdFB1UFRIdkRiSGM5eFZ1RksrRktiVXdJZ0U5clFnQWhKcGxQbwpOZXluQ2VBQUkrWVJQL0VRZzNML0UxYll3ZWdUd2trPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUFtT2lScVVSNGRlM3FYV0dWZkdIUllzWDJXakQ3ZFVEeVB3UEx6a3hWMmhvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFWENhWHZ0UUo3KzNlNUNlTlhibWZ0SXJYRjI5WExOMnk1MzNrVFEzK3VGWk1McVN0TjVFTQplZG5MaEZjajFxSitaeFU4cFpsb245ZysvcEhTdHVsQmJ3PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.215000Z","request":"47ddedf2de30a13b","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T20:01:26Z","class":"tls","signer":"67caa292d1bad19d","bundle":"1574b9bb585393ac"}'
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
    resourceVersion: "45"
    uid: uid-45
  type: Opaque
- apiVersion: v1
  data:
    other: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.215000Z","source":"Secret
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
    resourceVersion: "35"
    uid: uid-35
  type: Opaque
- apiVersion: v1
  data:
    keystore.p12: MIIFMgIBAzCCBOIGCSqGSIb3DQEHAaCCBNMEggTPMIIEyzCCA3oGCSqGSIb3DQEHBqCCA2swggNnAgEAMIIDYAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBDuZTcN+t38QZZ1fZmeYucbAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQSNJGtRcHVD5kZgARB4mIAYCCAvDDMSafCwyhlB0VAb88sVZ1B18zK9/oWWdDCJZlaI8L8sxMZGWzqqOwOg2x/8qnhbGMYK/h1jOt2U5dV4f89XlbtXGMp7bkyrJaXmuSiLvcDgAwsYPVqbJU3C833/rwoOO15B0BmhnrrtDfuH0PzaM89T0cRtpenMVMroc3XBwBgyJGjJvu2wVbxl91uVroL4+HTHnye0/eA+qRYptc2B6RIQl5g8eTITasM5MYJMkwowC/yX24MUmxK+TgDk2VclzDuVyaPI51ZRXHFnZD7INIcXR7QfZsftjm013tOmA/GCpD2VqrJub5ssSz8H9t2XO8qfU9WgJVjHV6UZk4ia/HOWhvcTd6tNr8/bL5V6PM6ZrxbrUIW4HWapY6hTAcppPgAhuNcMaxDzpt6p5jWQJk728XxJfPC+Pn3n0EdA0jZFGLusF9NDm1BS4irZh4DcEmN0F+9aaIiByWUo9jvlyQrRD52RNIvywkQaj4iFbNKGVt+0LXPpsfy6JudjPvFcj1/GshbA/DDCqr15UEssFz1NKFon6PEJ4HepzK/49mgohaomqbJsl2rqHukLBRexIbAbS98b3iUNH5MTpt1BAP9qzXJWNFvIPXaiOAGiVqvWXt3u4JZO0lcmqtmyCXtxbcXxmqyVdr+eGTrqVrXG66NHhZV5u19STDrtnhzG6VlOdpTG5X/y8yimyMGBPj8jPWNkkT/hn0jU0/qjaGpN7IzXFnbM7Tra8PJEsQJBK1IWa56Pv37Nl+lqJKSFh7LnQeyuyuYEdlXQoWLekaZIhEtHzhjMYPotX/X61E51Eni/pxY8D2uMotWK9Z3qDMk7xD7D7tbyVcaBaDGh+oqlUKW3EczRpQc41VTvRbjR1w5Z4w8Aqz8skLjLTt2sPsreYpeHycwO4AKtX/MZDSPrHBl7aqWt4fTmHWshhdB3iPzn/bM0g5G1RUvoLbvbqznsGjsGm6CvAW8tq/BFJXVmjnku4B2vMfBUi/8e5NkbbyhzCCAUkGCSqGSIb3DQEHAaCCAToEggE2MIIBMjCCAS4GCyqGSIb3DQEMCgECoIH3MIH0MF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBCGqw7EDvCESk1S7DxSNuYWAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQjA32pTUw3EwfYr6M8rA3vQSBkBcDbmJ0SuUUD8upSni4+9wGf/9h+msoYLsYXza28/D4SQsxpj+brfcp0yAtll/QWbZX8haZlsxyMF8BXnYafpAyzltBv6vlp7YMruZw8+rOBLMSw0E8XK51ohWhQzdVrbDD6O+LH0wJJZl6XyyndYSz3lcgGh+Boq2vAsGBAQXxw4wasSerTNF9lW69ftJBMzElMCMGCSqGSIb3DQEJFTEWBBSeH+kN3UQFHsRUmPvuHQYgsc1BHDBHMC8wCwYJYIZIAWUDBAIBBCC/dyPjp66ZCKawU+FQ5XlkKnP4EJLHuodQ3Ma2EJAkAQQQu8mt8TppizF+Iw158qVi3AICCAA=
    keystore.password: TE9FQ0ZCTU5ZTkxIUkZXQVA0SEpUVVNJWkQ=
    truststore.p12: MIIDJQIBAzCCAtUGCSqGSIb3DQEHAaCCAsYEggLCMIICvjCCAroGCSqGSIb3DQEHBqCCAqswggKnAgEAMIICoAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBByrYxGSgfNPSTwm+vfHcDYAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQnioQLIvyw8Mehp8VNH+FgoCCAjCKcxM2FzFW42zp0Gvi1C7J5chpS87ggeAlfTUdfxXOnH3XuBqDPeFdPqubZSN9uXRLn1970T+er/P7Sa3J1cSv30t7LcfNSfs6rr9GT6UGsjdE0rXkDKAhVJUoR58DgVU9douEEOT/i1N3WOzw0dR92s2b4Ud89Q/7KLrzjIcEvZBMqNRbE4aDCNKtS+mRAaNHwCTGJ8Hyf/fUfsmmCJbouFfIMs0AkpqtR16RBeg268oTBbkrjSkJXEHHf7j+xqZ4inRBuQdxI8NhGK8j2Zb41uTNQbMFH3XZjHmCZYVjuCnob19skMzTh36tPVr5v2PmansqovoYW2QV0qAEnRXHLoiSDeqPWJP13YFJyTF23TBMaUkiAyMkp5mTBm2uNeL38x47a5x9uPyIr3O7zlpEg6GyaqFwWFcTHj8droFfA7UEhipVlM0qekUTiBv9koNjn5MpT40lv3JwRlvDYqaSltH6zfB7zrYJjH2w8Nexx+zT+9ueWKO4qQ4+FBHRqvBi7lXPYbhiIDMFKqhYe1ediWytguVIcOJ8nBt2IYRIK6yBwTRDRrDW4eL7sl8tPMs84noPpaqNQF98Z3Vu8K2ENtpvNNdqAtNK4PlhHajUMvmI+j3XF9sc0fHnwO3gWQ6q7KZfqwoV9FTzgvdlvNWwmXuqs8nbShDpltVFWmqKVJ8df6tVO3PI/Cyu/JxoPMu9XmvpYZuR6aqeAfv6tOexTFKnE8XHzb8LbhSfsu9RLDBHMC8wCwYJYIZIAWUDBAIBBCAtTFLOigxAkPgFprg9AL3JwVAOItWk6RsEvztzhKww2gQQ9sdQViM8RXhukTTnVvTFfAICCAA=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.215000Z","request":"b0ee77110405402b","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:28:43Z","class":"tls","signer":"67caa292d1bad19d","bundle":"1574b9bb585393ac"}'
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
    resourceVersion: "32"
    uid: uid-32
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: cm9vdHM=
    namespace: bnM=
    token: YmFja3VwIHctbGFyZ2UtNSAxODkzNTQyNDA0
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVYm5CSHJxak9BMDQvN3R6WnRLajJwRVJPbSs4d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVE13TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFdDArQ1V3MTQKT1JRbm4vbkNFcU9XVUMvSko0eks4bTJKN01GZmFlc1gxK1NndWowckVjeGpvVDlRMG83UUZITWJFVG9MbjltUApzOGowaklQRUc3WXdjNk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQStTS0dKdXh1UjVybUtDZisxZGZ1RE96MVdZTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lRQ2RWQ2JMN3ZsdHFGaDUxMzhPOHI5Mk5lUjBiQXpsVUhzWHhqdm9IdkhzTFFJZ0kra21Zck11cThragpjdVFqVVhER3BLbndSNkRDcVZuaDgxS3RmTkJaRTJZPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUMwakNDQW5pZ0F3SUJBZ0lVZEJsUCthSHRDeXZWZzdlYVlWK29BQ21YSVdvd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd05Gb1hEVE13TURFd01qRTVNVFF3TlZvd0dERVdNQlFHQTFVRUF4TU5keTFzWVhKblpTMDFJSEJ2ClpEQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJMM2RzZkdOMVBtanRSQkQrbC82SUt0QlBRTTAKdUxKSlBRcTZsNFl3Z29zK2ZxUVpoNnJRUkRlTHZMOTBuakMrVmhIM2FxcTJ0em1waTQ4eStkTGlNdkNqZ2dHUQpNSUlCakRBT0JnTlZIUThCQWY4RUJBTUNCNEF3SFFZRFZSMGxCQll3RkFZSUt3WUJCUVVIQXdFR0NDc0dBUVVGCkJ3TUNNQXdHQTFVZEV3RUIvd1FDTUFBd0h3WURWUjBqQkJnd0ZvQVVENUlvWW03RzVIbXVZb0ovN1YxKzRNN1AKVlpnd2dnRXFCZ05WSFJFRWdnRWhNSUlCSFlJa2R5MXNZWEpuWlMwMUxuQmxaWEp6TG01ekxuTjJZeTVqYkhWegpkR1Z5TG14dlkyRnNnaFozTFd4aGNtZGxMVFV1Y0dWbGNuTXVibk11YzNaamdoNTNMV3hoY21kbExUVXVibk11CmMzWmpMbU5zZFhOMFpYSXViRzlqWVd5Q0VIY3RiR0Z5WjJVdE5TNXVjeTV6ZG1PQ0ZuY3Vibk11YzNaakxtTnMKZFhOMFpYSXViRzlqWVd5Q0NIY3Vibk11YzNaamdocHdaV1Z5Y3k1dWN5NXpkbU11WTJ4MWMzUmxjaTVzYjJOaApiSUlNY0dWbGNuTXVibk11YzNaamdnbHNiMk5oYkdodmMzU0NCRzV2WkdXSEJIOEFBQUdIRUFBQUFBQUFBQUFBCkFBQUFBQUFBQUFHR05uTndhV1ptWlRvdkwyTnNkWE4wWlhJdWJHOWpZV3d2Ym5NdmJuTXZkMjl5YTJ4dllXUXYKZHk5amIyNTBZV2x1WlhJdmJXRnBiakFLQmdncWhrak9QUVFEQWdOSUFEQkZBaUF5RldYc2l3UXlBL1pBQk55cAp3cjJKNEQvWkd4TnArMUgrMGh2NWhrRkNLUUloQVBIVnBTZktsRUtPMmJCL3VRdCs0Z0l0aDZxM0Z1YVlPQ2t3Cm85UExLUkU4Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUdsbGlCQWJsOC92SjlMQlpacDZqZWhocnJvT1FEUGFiQU9iM1dBWE41RDVvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFdmQyeDhZM1UrYU8xRUVQNlgvb2dxMEU5QXpTNHNrazlDcnFYaGpDQ2l6NStwQm1IcXRCRQpONHU4djNTZU1MNVdFZmRxcXJhM09hbUxqekw1MHVJeThBPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z","request":"e7fbaa7cfb2df730","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-02T19:14:05Z","class":"tls","signer":"67caa292d1bad19d","bundle":"1574b9bb585393ac"}'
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
    keystore.p12: MIIFUgIBAzCCBQIGCSqGSIb3DQEHAaCCBPMEggTvMIIE6zCCA5oGCSqGSIb3DQEHBqCCA4swggOHAgEAMIIDgAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBCXZoRoNmTP/op4rl+G6FowAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQ44ht/pmJNXud5flSAI9EX4CCAxCWOTlJVJvzv7SJ9IT7jplYd8rQOprMP25bY5XNLpNDrDrYSPBooCniyttHhFGY5AQjYcDyDuaCSWfiuLnUgtH+VJd1SeplZb6LbHIbqoN7xFqyXFFo2eZ/fFOcupNiLOjM+FT2i1H0pidE5hpC8YyjCWki2nqhoBc0BU1SpEcz5QVFtqwgmqJ3kowRnPKBL5muit33Sq6hbnTn4fdu8avpBkaek7SKCajVq18/v3PGVTmtm6W335FO+VA4iyGIaXaa4OAqT6UctT6qozbu3xLMVJS+P0G29BEgiKCdmcw545V0uGezRdwEJYOiSZTxAsxObWoVmOrSkTYdjfmtalAV2yMI3RFiyTFo/Ub3mLVGbr3MJxlk3ys0bJlmfh+v9GDtSu3d1XWk/NmDyKsU8dpghhere6O4sPEx1vUs9Ha+7pHKUWIiE+UzjxgxANk5xbnXl7ConxXgNLNISLnNsunvnHr6NoETyjF6gzNmKtczDGLwwHnKlTLoLNjnOuRuuK/LKsaroOs2BYtrJrslYPKI5SokXkP9E/OXRXop0upu5z7RHtG/Aj/1XlqVdRVyelxW4GqRIeLWRVUmyL3moJMtd6j/PMNv7JBFotnqKDipmKijgWDB3iPRDY7kKQS4nj2PkfcMJklOF4uONFB95fN7WiL8n4NIZiH8Ul7V5dbiuXUIfjAriJJjmQ6H02q3MCp85CsQb1iEBgR6PPMo+qBBKpUVlWHWucH7cCqdfwoCB0HtcitT6hiqh6lB68uwxivQd2SAethPIPGFxnUbohcGV0M8gSxYhsJ0cwrea6LhwXuOph9t8Nor8VSwACk+5IRV9FgM/jVWmwZ0rp8knhnAfKf9BpjNk4CKqrK7k43DMBTxBzgff6P8ZJeGmiFRZ2BsEhHLhWLV8exJ/r2ISW1+ewbrQMbUbr9Kacqw4KT8WQn71o7WrSdEz/sUObdh+0Oz8xAnD+1AjdWP4woeRsh2CO1P70O2UnPJAi7bhWjpxu6wKkVp9j8QCD1CuGmcjFpzL3n6H/6S1N1M2GRSk+JxMIIBSQYJKoZIhvcNAQcBoIIBOgSCATYwggEyMIIBLgYLKoZIhvcNAQwKAQKggfcwgfQwXwYJKoZIhvcNAQUNMFIwMQYJKoZIhvcNAQUMMCQEEBuKy3X+a3qLQBgQp+66c38CAggAMAwGCCqGSIb3DQIJBQAwHQYJYIZIAWUDBAEqBBDsYBoHr/2RjrXVlUX35sTwBIGQk9JarrSWJWNfLNE+0ASeToNBZbJp+7f5bMWdKRVwmFWaV+qtGq859WHtbwgoe6INWD4CuWFjQLhq+/L1vPpc/f0piKFQ/H5b57neJf6OKoEx2d2tLMDHWhjN9UTIYIdE5/HOXmtuSm6Qimtt+iQHjfY8fxiBFI1Hf33VU4HRFJGRAxb5+vVhc9LmNoPWn7IbMSUwIwYJKoZIhvcNAQkVMRYEFHqdOCfjwkAM+8YCqp1jv93RtdZpMEcwLzALBglghkgBZQMEAgEEINe8lCkPxiXHjG665ncuuBgHw91jhG8GB//E3etRuuURBBBvTsuJstnw4EqxamPfhEzRAgIIAA==
    keystore.password: SlNDTEI0Wk1OQzZMSks3WllONlI3SU5QUUE=
    truststore.p12: MIIDJQIBAzCCAtUGCSqGSIb3DQEHAaCCAsYEggLCMIICvjCCAroGCSqGSIb3DQEHBqCCAqswggKnAgEAMIICoAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBBOaM3wTGSFZ2ujs9eceBnrAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQqVXwJiAbrVeQs1BhP5h8eoCCAjDBkJdqA/UwCfQBHvuSM1TC24EuS9V302qrhnMrcDEfT82nDLS+sTIbFqWBk7TwXIUk/WWFMSetoGWlP8qsKdKYgbkmbFqAcV2lsK98FYasrKH0CU2Qf68VGIAIcY7PJDi2gY11ILRSxUntYOLhZqxIpZqjpkz07ZE1QOabVLpENoFKkT2zuxBkSQg3savOXrfdbdCX2Acb84keGh5baOteCj/bjaXXN8tVp/2KB3+O/hz2jFBSHgp5VJY76b1dTKq7ITPZRkHFP39jfwBAJOzosWLxm+YTJ1H0Z/w0k5s3yBKKSDvY4UVFk4K7UoNDNDQp/ITi3cIaIKZNly0TNc9xEqrQhWXQHrhR7132MECbG7SlNKcADmOU/808i2fWzZsbXQAMBgaIg4sEU0+nxMn59rbLARSt3v0W3xauM5oTxDTHtRxzwpbLyGfigAn/XjWGtxTuJZNrahx9SQ7n73N56vmhBYMiCWdrGN45Vc+A2Q/lMtJcUjnpILZde2tO7EISgkMvDVwHvfK6HjtajMR1JM36hrTsImEAb+/fmodTAsGXpnUI0QwMKtCCGjJ9lV/ECvAzegZCTctGJfF9gRVC1cs3qksdI3xj3FEDqWl8YdL9RHIvvgufacHR3lN58SBzzauOkC9GjRzNHBA0PWOQXvTqB0ImD5/WpSUOKuz74k+UBDO9n9TUjN7cS9Cy1S/E76eBsX4NSunYgfT9s7p4I6rq2xU9JekdoXrpf72nDzBHMC8wCwYJYIZIAWUDBAIBBCAVFBD0XP0dQBm/LTuGkjENsbCpcCQXZ1kHIl4+QGFqUAQQG5S+gfZjRiup5T4JKvHNPAICCAA=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z","request":"d231ed3164bae054","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-01T20:39:16Z","class":"tls","signer":"67caa292d1bad19d","bundle":"1574b9bb585393ac"}'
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVYm5CSHJxak9BMDQvN3R6WnRLajJwRVJPbSs4d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVE13TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFdDArQ1V3MTQKT1JRbm4vbkNFcU9XVUMvSko0eks4bTJKN01GZmFlc1gxK1NndWowckVjeGpvVDlRMG83UUZITWJFVG9MbjltUApzOGowaklQRUc3WXdjNk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQStTS0dKdXh1UjVybUtDZisxZGZ1RE96MVdZTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lRQ2RWQ2JMN3ZsdHFGaDUxMzhPOHI5Mk5lUjBiQXpsVUhzWHhqdm9IdkhzTFFJZ0kra21Zck11cThragpjdVFqVVhER3BLbndSNkRDcVZuaDgxS3RmTkJaRTJZPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVYm5CSHJxak9BMDQvN3R6WnRLajJwRVJPbSs4d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVE13TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFdDArQ1V3MTQKT1JRbm4vbkNFcU9XVUMvSko0eks4bTJKN01GZmFlc1gxK1NndWowckVjeGpvVDlRMG83UUZITWJFVG9MbjltUApzOGowaklQRUc3WXdjNk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQStTS0dKdXh1UjVybUtDZisxZGZ1RE96MVdZTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lRQ2RWQ2JMN3ZsdHFGaDUxMzhPOHI5Mk5lUjBiQXpsVUhzWHhqdm9IdkhzTFFJZ0kra21Zck11cThragpjdVFqVVhER3BLbndSNkRDcVZuaDgxS3RmTkJaRTJZPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUxScmFxT1cySUlLTEI2djdqUmhRNi9qNjZJRk9UZ1J3VE0rOWhSQ1FZdVJvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFdDArQ1V3MTRPUlFubi9uQ0VxT1dVQy9KSjR6SzhtMko3TUZmYWVzWDErU2d1ajByRWN4agpvVDlRMG83UUZITWJFVG9MbjltUHM4ajBqSVBFRzdZd2N3PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/generated: 67caa292d1bad19d
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: ca
    namespace: podstead-system
    resourceVersion: "13"
    uid: uid-13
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVYm5CSHJxak9BMDQvN3R6WnRLajJwRVJPbSs4d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVE13TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFdDArQ1V3MTQKT1JRbm4vbkNFcU9XVUMvSko0eks4bTJKN01GZmFlc1gxK1NndWowckVjeGpvVDlRMG83UUZITWJFVG9MbjltUApzOGowaklQRUc3WXdjNk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQStTS0dKdXh1UjVybUtDZisxZGZ1RE96MVdZTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lRQ2RWQ2JMN3ZsdHFGaDUxMzhPOHI5Mk5lUjBiQXpsVUhzWHhqdm9IdkhzTFFJZ0kra21Zck11cThragpjdVFqVVhER3BLbndSNkRDcVZuaDgxS3RmTkJaRTJZPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    since: MjAzMC0wMS0wMVQwMDowMDowMC4xM1o=
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVYm5CSHJxak9BMDQvN3R6WnRLajJwRVJPbSs4d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVE13TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFdDArQ1V3MTQKT1JRbm4vbkNFcU9XVUMvSko0eks4bTJKN01GZmFlc1gxK1NndWowckVjeGpvVDlRMG83UUZITWJFVG9MbjltUApzOGowaklQRUc3WXdjNk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQStTS0dKdXh1UjVybUtDZisxZGZ1RE96MVdZTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lRQ2RWQ2JMN3ZsdHFGaDUxMzhPOHI5Mk5lUjBiQXpsVUhzWHhqdm9IdkhzTFFJZ0kra21Zck11cThragpjdVFqVVhER3BLbndSNkRDcVZuaDgxS3RmTkJaRTJZPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUxScmFxT1cySUlLTEI2djdqUmhRNi9qNjZJRk9UZ1J3VE0rOWhSQ1FZdVJvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFdDArQ1V3MTRPUlFubi9uQ0VxT1dVQy9KSjR6SzhtMko3TUZmYWVzWDErU2d1ajByRWN4agpvVDlRMG83UUZITWJFVG9MbjltUHM4ajBqSVBFRzdZd2N3PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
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
    resourceVersion: "14"
    uid: uid-14
  type: kubernetes.io/tls
- apiVersion: podstead.dev/v1alpha1
  kind: SecretClass
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    name: search
    resourceVersion: "12"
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
    resourceVersion: "27"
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
    resourceVersion: "18"
    uid: uid-18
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
    resourceVersion: "17"
    uid: uid-17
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
    resourceVersion: "20"
    uid: uid-20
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
    resourceVersion: "22"
    uid: uid-22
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
    resourceVersion: "87"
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
      expiresAt: "2030-01-02T19:14:05Z"
      name: tls
    - container: prepare
      name: password
    - container: proxy
      expiresAt: "2030-01-01T20:39:16Z"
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
