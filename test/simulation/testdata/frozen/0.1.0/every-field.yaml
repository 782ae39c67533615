# Frozen 2026-12-25, never to be edited. The keys in it were made for this file, and guard nothing.
now: "2030-01-01T00:02:22.007000Z"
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
      MIIBlDCCATmgAwIBAgIUQiH9dtglrzFR2OkXU/oWPtPcRcgwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTMwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMwMDMyNTA4MDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTMwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEzHPiMQPm
      230KRXQUGCwhEYAvTw0CZx25R1IUZlwBUSTRyig3vDBBA5y0wkjnihStYlrjtzUr
      TEYfNIJv2ZJJ56NFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFA/Yq6YrJlA7rqSj3F2lWYLecbkoMAoGCCqGSM49BAMCA0kA
      MEYCIQD8rjvhby6QgPga+sBmdDhjCnJ/JuSswj6+zJZZ4k/AKwIhAKGRWAvcORos
      ZwzVkaYSls4a/9W/hhVEidYlgLtyQOJk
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
      MIIBlDCCATmgAwIBAgIUQiH9dtglrzFR2OkXU/oWPtPcRcgwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTMwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMwMDMyNTA4MDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTMwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEzHPiMQPm
      230KRXQUGCwhEYAvTw0CZx25R1IUZlwBUSTRyig3vDBBA5y0wkjnihStYlrjtzUr
      TEYfNIJv2ZJJ56NFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFA/Yq6YrJlA7rqSj3F2lWYLecbkoMAoGCCqGSM49BAMCA0kA
      MEYCIQD8rjvhby6QgPga+sBmdDhjCnJ/JuSswj6+zJZZ4k/AKwIhAKGRWAvcORos
      ZwzVkaYSls4a/9W/hhVEidYlgLtyQOJk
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
    resourceVersion: "70"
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
      podstead.dev/expires-at.cb748b2728c8ec4d7d0cd639c2918c0d: "2030-01-02T08:40:51Z"
      podstead.dev/expires-at.cea2b031ab9edd47d508caa95a7863c9: "2030-01-01T20:00:00Z"
      podstead.dev/labels: app
      podstead.dev/optional-containers: backup
      podstead.dev/record: '{"grants":{"backup.token":{"has":{"written":"2030-01-01T00:00:00.215000Z","request":"d88a3109bf663e8d","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T00:00:00Z"}},"main.licence":{"has":{"written":"2030-01-01T00:00:00.215000Z"}},"main.password":{"has":{"written":"2030-01-01T00:00:00.215000Z","source":"Secret
        password"}},"main.settings":{"has":{"written":"2030-01-01T00:00:00.215000Z","source":"ConfigMap
        settings"}},"main.tls":{"has":{"written":"2030-01-01T00:00:00.215000Z","request":"de63cea3f0c8fb57","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T15:13:02Z","class":"tls","signer":"ccc20cf7f1990979","bundle":"d53a81288f1f1d40"}},"prepare.password":{"has":{"written":"2030-01-01T00:00:00.215000Z","source":"Secret
        password"}},"proxy.tls":{"has":{"written":"2030-01-01T00:00:00.215000Z","request":"fbc7b12c71e17051","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:28:43Z","class":"tls","signer":"ccc20cf7f1990979","bundle":"d53a81288f1f1d40"}}}}'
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
      podstead.dev/expires-at.cb748b2728c8ec4d7d0cd639c2918c0d: "2030-01-02T15:00:19Z"
      podstead.dev/expires-at.cea2b031ab9edd47d508caa95a7863c9: "2030-01-01T20:00:04Z"
      podstead.dev/labels: app,size
      podstead.dev/optional-containers: backup
      podstead.dev/record: '{"grants":{"backup.token":{"has":{"written":"2030-01-01T00:00:04.000000Z","request":"d88a3109bf663e8d","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-02T00:00:04Z"}},"main.licence":{"has":{"written":"2030-01-01T00:00:04.000000Z"}},"main.password":{"has":{"written":"2030-01-01T00:00:04.000000Z","source":"Secret
        password"}},"main.settings":{"has":{"written":"2030-01-01T00:00:04.000000Z","source":"ConfigMap
        settings"}},"main.tls":{"has":{"written":"2030-01-01T00:00:04.000000Z","request":"1ab246c20c7d0f7b","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-02T22:48:23Z","class":"tls","signer":"ccc20cf7f1990979","bundle":"d53a81288f1f1d40"}},"prepare.password":{"has":{"written":"2030-01-01T00:00:04.000000Z","source":"Secret
        password"}},"proxy.tls":{"has":{"written":"2030-01-01T00:00:04.000000Z","request":"e7635c11db3a796e","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-01T20:39:16Z","class":"tls","signer":"ccc20cf7f1990979","bundle":"d53a81288f1f1d40"}}}}'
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
    resourceVersion: "83"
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
    - containerID: container-76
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
    - containerID: container-77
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
    - containerID: container-74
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
    - containerID: container-75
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
          containerID: container-75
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
    resourceVersion: "85"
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
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.215000Z","request":"d88a3109bf663e8d","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T00:00:00Z"}'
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRtZ0F3SUJBZ0lVUWlIOWR0Z2xyekZSMk9rWFUvb1dQdFBjUmNnd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVE13TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFekhQaU1RUG0KMjMwS1JYUVVHQ3doRVlBdlR3MENaeDI1UjFJVVpsd0JVU1RSeWlnM3ZEQkJBNXkwd2tqbmloU3RZbHJqdHpVcgpURVlmTklKdjJaSko1Nk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQS9ZcTZZckpsQTdycVNqM0YybFdZTGVjYmtvTUFvR0NDcUdTTTQ5QkFNQ0Ewa0EKTUVZQ0lRRDhyanZoYnk2UWdQZ2Erc0JtZERoakNuSi9KdVNzd2o2K3pKWlo0ay9BS3dJaEFLR1JXQXZjT1Jvcwpad3pWa2FZU2xzNGEvOVcvaGhWRWlkWWxnTHR5UU9KawotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUNzekNDQWxxZ0F3SUJBZ0lVQ1ZQeE5UNi84dVFkTWR3YmljSXJUd0ZLZWhZd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURFd01qRTFNVE13TWxvd0VqRVFNQTRHQTFVRUF4TUhkeTB4SUhCdlpEQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCTXFkSEcxRW50bStqV0QxbFNqUHNWM05wdXBqNU5YbHV4ZloKYzVLazIvcHQ0Y0cwQTcyVW9FcjNKWGVOZXVKNXN2R1NrMVRyc2E3WEs3WTdCYlFVL0UyamdnRjRNSUlCZERBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0hRWURWUjBsQkJZd0ZBWUlLd1lCQlFVSEF3RUdDQ3NHQVFVRkJ3TUNNQXdHCkExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVRDlpcnBpc21VRHV1cEtQY1hhVlpndDV4dVNnd2dnRVMKQmdOVkhSRUVnZ0VKTUlJQkJZSWVkeTB4TG5CbFpYSnpMbTV6TG5OMll5NWpiSFZ6ZEdWeUxteHZZMkZzZ2hCMwpMVEV1Y0dWbGNuTXVibk11YzNaamdoaDNMVEV1Ym5NdWMzWmpMbU5zZFhOMFpYSXViRzlqWVd5Q0NuY3RNUzV1CmN5NXpkbU9DRm5jdWJuTXVjM1pqTG1Oc2RYTjBaWEl1Ykc5allXeUNDSGN1Ym5NdWMzWmpnaHB3WldWeWN5NXUKY3k1emRtTXVZMngxYzNSbGNpNXNiMk5oYklJTWNHVmxjbk11Ym5NdWMzWmpnZ2xzYjJOaGJHaHZjM1NDQkc1dgpaR1dIQkg4QUFBR0hFQUFBQUFBQUFBQUFBQUFBQUFBQUFBR0dObk53YVdabVpUb3ZMMk5zZFhOMFpYSXViRzlqCllXd3Zibk12Ym5NdmQyOXlhMnh2WVdRdmR5OWpiMjUwWVdsdVpYSXZiV0ZwYmpBS0JnZ3Foa2pPUFFRREFnTkgKQURCRUFpQlFRRHVPY2JLdUdqbkMvMmhLSXJIQUNMbEJyeks4cjBrSEQ0NEhUb2FWNEFJZ0UyUkQwZ2J5R2ExaApNUGh1L0Nleml6MkNZbWVZWEYrVlA5bU1jTkpZUThvPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUJqZkx1ZFNXZlk5K2QzUk10aExMYWI1TWR5SjcveVd2bTNvdkxET0NPemNvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFeXAwY2JVU2UyYjZOWVBXVktNK3hYYzJtNm1QazFlVzdGOWx6a3FUYittM2h3YlFEdlpTZwpTdmNsZDQxNjRubXk4WktUVk91eHJ0Y3J0anNGdEJUOFRRPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.215000Z","request":"de63cea3f0c8fb57","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T15:13:02Z","class":"tls","signer":"ccc20cf7f1990979","bundle":"d53a81288f1f1d40"}'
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
    keystore.p12: MIIFMgIBAzCCBOIGCSqGSIb3DQEHAaCCBNMEggTPMIIEyzCCA3oGCSqGSIb3DQEHBqCCA2swggNnAgEAMIIDYAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBBCfuNxZzvNJusn27dLMVdeAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQn9Rlf+OjnoIw/SX9xGZehICCAvC7LedUYwyx+xRs9+YfB0vZQeQqRidSOvcecZofqzKjMVhvlb5mC9269lE867onZHWA6J3JcIMpN7NGLcurutdp+f1Cru9vsbjhgrWI+UNSMAV/wUcBFs2Cj35it29zss5ZItSyUiwqrQfVH6Hx4thteVQpAwHvZL/7X0fWDxwsxkL9MfNjwjy2QHkMl9tp6vV5LVszfo7w79IVCPnSJxyJJYbEtWwJDz5oyLfZdhaMviMhakMNq9/blAKoPmyEmKMKHh78KB33pGe9C1iR957DXsPsxmYvmF/Fmb7jbDolYNAjpdJ+Mg41MzxQbvbCaaWA6d7GUZR3oKNNtHXfbJ/FheBsChGEkax/fCp3HAYj2XVmqWlYjDaQ+/nlxA0WxXwdvmLxcaawPZRlwM4MX25Q/o48oLwumCgxRYuHX0nb0ppZnOQLHfnHHsSXTaSwBr4avNZv6WY4e9xic+utfzowWaWQn1YflBHXyilXR+HF8/doQGKIpuALIy4dfvYPtSUU2MMzy1Sv1MSpRn0n+qBJS6qLPfOr5OnWspjJuFJLgEMMOq+bDSQNCOsRROvvy+3XacMDsF/3x2UgZoDeJ8MzO8BeeoJDHyExWROsB4WB+Qi9oH/9hmPrwfzatHrjm5PMC4YXKq4uoh6m6p6+Eg8Y+EE2wz79Ud0GceFBxNNikZnHxcmkzqiX+ITROCgz5QNFlJA6P9jUnTuWIY2/hJEXa+hyN6nduhaLWmWDIzUHtq8xAYz4wXfC4UK3x85ND00yDQe+J3SVZ+YYPRHWCCvBcoMC9D4pTEYh4CnKZ8Bg7mfYnEsuPPzxF4qTucDfuRqLO4PMKg6tQvrppoLlRJFJ8z+JUuHXjtH+lUaFMbnU9aTA6T+DipI3lFurzcl6dhG/GSgDMM0LjofH+KjUST9m5pdqBP8PTyxaFY9n379Enx9m216mQhhZgI6VCYIGfndkDToJ+oiO9LoFY0CTo+AFMErRVxEiQJ66IPHBx6mIjDCCAUkGCSqGSIb3DQEHAaCCAToEggE2MIIBMjCCAS4GCyqGSIb3DQEMCgECoIH3MIH0MF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBDZmtXD+tf3kJuemxb9mJawAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQW7rqbMLx7x54n8oQPpd+AQSBkB2OXfoco67RznuKA/pbddR0Q1R4TzkBeYIBzzs5JD6tN+ZgnfNTForMlfW5sU5G5tpZpmu44xjAE6EhhMgvBMh3PQJqyKkSStMKAPMizjElNBnVzCMtDrdAcPp2W+bMN6kSRFKRtWTCCrz5eaw/HtFUebYnDQwNrl3gkXpwyorBg5oKH5Smh0Pwrv2dHHktiTElMCMGCSqGSIb3DQEJFTEWBBRr5ZSwU2dBeSpEyGIr4ePK+Qkh+zBHMC8wCwYJYIZIAWUDBAIBBCDjYIFt6v+VMEu3++nWtzYSxIMgykHOdfjJp9R9i+6zCwQQdgM7A1Ch6YpPB79rsE17hgICCAA=
    keystore.password: S1JIRFBUS0cyNkNYVTVWWklONlpISEk1UUQ=
    truststore.p12: MIIDNQIBAzCCAuUGCSqGSIb3DQEHAaCCAtYEggLSMIICzjCCAsoGCSqGSIb3DQEHBqCCArswggK3AgEAMIICsAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBCjrgDRAUyTGRCED7FE60OHAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQIwhJdb8ygZKlKAUbsSRfZYCCAkCbY34enyKx9wF3AWmH/88f5KYg8DVFkEShJ/ElNAN476rKpZYaeMIM882kI3hS9uNlhhA9QB4URz3KAqfxfJtBMP4fXDZSTZdu6ByHZ/j68yh4BhM3P8iDDAAqAJg7T+C0mgtf/2v+8kURX52h0yv2HXQz3aKTTOjvVwYp5Gaea9074f37/P6oXKkEFL4ro7vsyqUkuCAtNr0v8TZf/p0LSinl7VsIThHgHBLqHeM6G7hLQNBOrfQd0Oh4qtnzwtpXsU96OJf6795cSH7QTG1uonXYpjCs0fDdtnfuw4k9Ytlxwbl+SfA+yxc581VMhhGl8UvNtywQUgP91XpBEumcDF/FGqy4wFtdiUVGlA6qALkoJ+y4+mP9D3HOAbRvvCh3i4Rn4SeC2pc6+t3CtLjNVhTclVMujVVxyqBFJW3eNyXRsOF4vGYgA+71fAiCXTfB+N4Ur9gs7wLpvpnHNA78CoJDM1PEBjY6SUqrRK4hyxIWzRJ1uyiRUNcuMncb+lHmvqDBFGFgJCmmHqHaTvcASIb+whc+XwfBpau2uU1SnIkzCk/0vkEJKDdtAj5apvUpss4dRPsVdn/AAc8Ghz1P2RNkdTASuHEyu4SoF87bnkR0UrD+L36WVq2NXZyUmb5WYUVOsRjA/FKF3rnq3HPEAFvSOH4gMjUHws7e/edcXyQ0C+eG9Ga+47ohOZNqjuM5VqYofER8vygAz9QnPbeD49tejl6KXOE2gWKyLC/y6vD34FHJOGa57mcBef7NHgIwRzAvMAsGCWCGSAFlAwQCAQQgYC/fjFSAddOxHvCLqmuuBj0EJd1tKv87DWdZt5K04pEEEJ+3oOjBUZFyqnGWH0G7peYCAggA
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.215000Z","request":"fbc7b12c71e17051","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:28:43Z","class":"tls","signer":"ccc20cf7f1990979","bundle":"d53a81288f1f1d40"}'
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
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z","request":"d88a3109bf663e8d","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-02T00:00:04Z"}'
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRtZ0F3SUJBZ0lVUWlIOWR0Z2xyekZSMk9rWFUvb1dQdFBjUmNnd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVE13TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFekhQaU1RUG0KMjMwS1JYUVVHQ3doRVlBdlR3MENaeDI1UjFJVVpsd0JVU1RSeWlnM3ZEQkJBNXkwd2tqbmloU3RZbHJqdHpVcgpURVlmTklKdjJaSko1Nk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQS9ZcTZZckpsQTdycVNqM0YybFdZTGVjYmtvTUFvR0NDcUdTTTQ5QkFNQ0Ewa0EKTUVZQ0lRRDhyanZoYnk2UWdQZ2Erc0JtZERoakNuSi9KdVNzd2o2K3pKWlo0ay9BS3dJaEFLR1JXQXZjT1Jvcwpad3pWa2FZU2xzNGEvOVcvaGhWRWlkWWxnTHR5UU9KawotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUMwVENDQW5pZ0F3SUJBZ0lVUUVvS0VWOW1PQzErQnB2QTVrSmhIcXg4RkdBd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd05Gb1hEVE13TURFd01qSXlORGd5TTFvd0dERVdNQlFHQTFVRUF4TU5keTFzWVhKblpTMDFJSEJ2ClpEQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJKUlVoMUphZUdUcG1ieUxNdGZsbWVlQ0xzb3cKOGdWSlM0MVhQYSs5SnZ3UVRsR3dQTi91WFMvbS8zN1ZRRmpZM0pRSzU3WkVXUzhBMUE5K2lsYkVzMmlqZ2dHUQpNSUlCakRBT0JnTlZIUThCQWY4RUJBTUNCNEF3SFFZRFZSMGxCQll3RkFZSUt3WUJCUVVIQXdFR0NDc0dBUVVGCkJ3TUNNQXdHQTFVZEV3RUIvd1FDTUFBd0h3WURWUjBqQkJnd0ZvQVVEOWlycGlzbVVEdXVwS1BjWGFWWmd0NXgKdVNnd2dnRXFCZ05WSFJFRWdnRWhNSUlCSFlJa2R5MXNZWEpuWlMwMUxuQmxaWEp6TG01ekxuTjJZeTVqYkhWegpkR1Z5TG14dlkyRnNnaFozTFd4aGNtZGxMVFV1Y0dWbGNuTXVibk11YzNaamdoNTNMV3hoY21kbExUVXVibk11CmMzWmpMbU5zZFhOMFpYSXViRzlqWVd5Q0VIY3RiR0Z5WjJVdE5TNXVjeTV6ZG1PQ0ZuY3Vibk11YzNaakxtTnMKZFhOMFpYSXViRzlqWVd5Q0NIY3Vibk11YzNaamdocHdaV1Z5Y3k1dWN5NXpkbU11WTJ4MWMzUmxjaTVzYjJOaApiSUlNY0dWbGNuTXVibk11YzNaamdnbHNiMk5oYkdodmMzU0NCRzV2WkdXSEJIOEFBQUdIRUFBQUFBQUFBQUFBCkFBQUFBQUFBQUFHR05uTndhV1ptWlRvdkwyTnNkWE4wWlhJdWJHOWpZV3d2Ym5NdmJuTXZkMjl5YTJ4dllXUXYKZHk5amIyNTBZV2x1WlhJdmJXRnBiakFLQmdncWhrak9QUVFEQWdOSEFEQkVBaUJRT1VpcVlTd0RiZzN1ZTlGYQpPeFo3aktMQ3hQWXByUTdUMU1ONFFJQ1puQUlnZGFZVVhGNC9RQjRoRDUvMVo3dnFLNjVzbXdGUlhOMTJmQWlSClBCb05rVms9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUM2VWF2VW1WRnlNeUdzL3NiMlJCVElxVk9PclhsWkZqNFJIU2VjRnMyN1ZvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFbEZTSFVscDRaT21adklzeTErV1o1NEl1eWpEeUJVbExqVmM5cjcwbS9CQk9VYkE4Mys1ZApMK2IvZnRWQVdOamNsQXJudGtSWkx3RFVEMzZLVnNTemFBPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z","request":"1ab246c20c7d0f7b","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-02T22:48:23Z","class":"tls","signer":"ccc20cf7f1990979","bundle":"d53a81288f1f1d40"}'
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
    resourceVersion: "73"
    uid: uid-73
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
    keystore.p12: MIIFUgIBAzCCBQIGCSqGSIb3DQEHAaCCBPMEggTvMIIE6zCCA5oGCSqGSIb3DQEHBqCCA4swggOHAgEAMIIDgAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBD4+Q7s2dqYmMGdMkzbR3emAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQL2to97s6xxTrvSpJJwYnpoCCAxCuA0ExckvwMMZNvSEj57PhXVsC0IuZSXwgHK7ammnZ0xJwJmoCStOwQUt6T4uhCmJrO/q5bUVbSQ1olzBIP7ONqzDfdXz9YSwJLQ5R7XPU7Z75GnEWFgT1NpzkgfvuuAEzj9K5uS3ELnJPYNIyJzjI1k8dzFcR54E0F9o4y8t2sbtcj8StIPLm0J0af3P/bJEdw5jejKoR521PC1ewP2nxjLZAtI6EIGkhFC0OqMb4zjsZsgR6EsIdra6uHKPpHqK4Oy+ZRpn/bzKhMp9ey5qkbOTuTwskE639cMGkKAFb3ZlZB0qea4QTNHZp2BHMyjoFXB2V1iuJZF1Sg2asbLtm70kYZiCaj570NgO2zpvzreKFA/UJzWIMNjw+bO69Vh38COls3MTzO/xDpEAvcXAb2k6wPpkys9ydksuZsLbA4wW5OnGCXdNqzq/lbHzRQMpe941ik4NrZCiE+zt4jZG6X/4UJ5Fi3Ac+6yGJ/UiyjYl7g0dEj89M/cD+kIJLBAoOdu7i1oXeJQf5MwLbCH9kITZXJO5KeVBO9RZaDz9KGyLfEoiTHKRpjYld4MOECAutJ5E1iOKoW4yz8hlffvSGbWZpO8I6Wn2QbrvC/F0oVbYslyRDANYywvyeCnYe0yHiuy8kF6VVw7zztaBi0yfeixoo5iXRAevwAozNsLtl5spv1sViUTC5LsfHeQWraUlwUJNqLlMf1pUvK4F7RfiKWsWy9hKN3JnugoHAMfFh79MU7zfjD8zOmPHsvPM9h6UGWPs+MpsZ2bG1dvf5LTPjFVWV2LflhDLWw4FRnFOFBCvJemEAFrDsl/wvL1Ye90PfaJxN4K4eNEawLhzc7fX350diKMfqx43hhzYbdKRQOWF8LjPVYDC33lFAzTWQTLLOoPAqVBn43xcq9WQaqUQtzAWNpLU/ZEM0bbL7f9cmzfjRREEM2JZR4cm/ID9YklLaBbC5hEoSk5ifKMXL/9Q+v50qoVQImuMukdZDUF9yClCqKSXvyzlOUkt7orRfGqcSGGSzI6bAX/aQjqEo4NSdMIIBSQYJKoZIhvcNAQcBoIIBOgSCATYwggEyMIIBLgYLKoZIhvcNAQwKAQKggfcwgfQwXwYJKoZIhvcNAQUNMFIwMQYJKoZIhvcNAQUMMCQEEGpRwVkaiQgodVeN6xXYgd8CAggAMAwGCCqGSIb3DQIJBQAwHQYJYIZIAWUDBAEqBBCJfNjxMvqoTISZL4vRJ6OSBIGQRXdZzp9urdbGncUWIrBsEfYo9zGrRzMy1rW+5CQy/e0d9bmSEy6Wbs2wKYsnVIX7t6AQ0RZopj6bMQO3ZiIq63yMrVglvZtd5hEN5F3ZXJYKpsR1Wv6OlpGaYSkd+qBZBiJZSPagH0WxAJyVsGIx/EU5lu8u+5HX2MHe3JHLwN2kTkICD74s+ISn4J8+WLujMSUwIwYJKoZIhvcNAQkVMRYEFMCXllrMHUudWc3jkWaXvJFo+UaFMEcwLzALBglghkgBZQMEAgEEIOngoUqthhZDM30oV8PBOb+0g8yI659CuQABD3Zpilo2BBDC9dMlzDVPDessE0hvVZpKAgIIAA==
    keystore.password: QzZUQVBaWU9ZTTZZVElVT1VJTEdRRFZIUUI=
    truststore.p12: MIIDNQIBAzCCAuUGCSqGSIb3DQEHAaCCAtYEggLSMIICzjCCAsoGCSqGSIb3DQEHBqCCArswggK3AgEAMIICsAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBD2yuNSGK59mDVpo4/fywjvAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQA89aJfN8XUzxYEaB5A9TJYCCAkDkuICgiHV3hli9ccmrC2zKYSzoT6H1vGzGMq8lIAMbVwPJXYICOzInveKHvlyaTdknu3cRd81DlRP8+yUC4/Pe2H7U1U/YzyGrBdA6GnlSQ0Mu8N2p2qHNKD7qnGpeD5R/jCUlOb2eQbGA03iEp9dA9nCP6xhZIDNOC9yV/LXwea8vnzstVraoWjQ2nwf8lc8l2w7pt3gImxRqwwjUhzK2UxjBu4RrxtKpoKCzsilOFwc5HE2P0ppgfXjQYqkaennF84mQu/O8tY97fiCMxP1dy/Z+Z68kUFNMFmQ6zx1LaYqeV7yFGKuFURj0vhmj2BbGxNnOoGtyqlIWcRQZL0RcRY8J5VaSyWRHjm35jgclg6Gd3hrdlWrepdPLhodIxJOqqEP2XzNfW8+wf0R1dpNBZUg+mfUG4nDUtwyHWhqVifoNXSl63jAzkpoNO3BIvlDK6nGzFpq4SYAyGGoxuftnrA43lNFthjZFnL/vO3Jrp6AFobBXhwKQd+pF+CHZyGN5o384FGNMbXjdFcYH79GIj2G95VZWwlEvZsqSyjZxd18ULusa17RqJkqiYPdqcUCKjABDI+9iSGRQlgF95AWvDvV8EL/5aWZ3Qvx5j/IxOCQTUdV6cZstlbARIevDwzP+WlrGSAZ4irZXEel/E+IBW4ab94jJBWR1un0TvPX25Z+LwjYWRULSj4coqIS/v8sG5TMg37IgTnLmOt53/7yEuqvhKpl/m82hQ8nnvoZAjrSwet3ibiXUxF8AK8W1Ct8wRzAvMAsGCWCGSAFlAwQCAQQgFrqT2WARgLC80CCigEJopdwzfX/0/onY+o5hzFjv6MkEELwRst8kC7uqyFpc0ZB8jZ8CAggA
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z","request":"e7635c11db3a796e","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-01T20:39:16Z","class":"tls","signer":"ccc20cf7f1990979","bundle":"d53a81288f1f1d40"}'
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRtZ0F3SUJBZ0lVUWlIOWR0Z2xyekZSMk9rWFUvb1dQdFBjUmNnd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVE13TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFekhQaU1RUG0KMjMwS1JYUVVHQ3doRVlBdlR3MENaeDI1UjFJVVpsd0JVU1RSeWlnM3ZEQkJBNXkwd2tqbmloU3RZbHJqdHpVcgpURVlmTklKdjJaSko1Nk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQS9ZcTZZckpsQTdycVNqM0YybFdZTGVjYmtvTUFvR0NDcUdTTTQ5QkFNQ0Ewa0EKTUVZQ0lRRDhyanZoYnk2UWdQZ2Erc0JtZERoakNuSi9KdVNzd2o2K3pKWlo0ay9BS3dJaEFLR1JXQXZjT1Jvcwpad3pWa2FZU2xzNGEvOVcvaGhWRWlkWWxnTHR5UU9KawotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRtZ0F3SUJBZ0lVUWlIOWR0Z2xyekZSMk9rWFUvb1dQdFBjUmNnd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVE13TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFekhQaU1RUG0KMjMwS1JYUVVHQ3doRVlBdlR3MENaeDI1UjFJVVpsd0JVU1RSeWlnM3ZEQkJBNXkwd2tqbmloU3RZbHJqdHpVcgpURVlmTklKdjJaSko1Nk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQS9ZcTZZckpsQTdycVNqM0YybFdZTGVjYmtvTUFvR0NDcUdTTTQ5QkFNQ0Ewa0EKTUVZQ0lRRDhyanZoYnk2UWdQZ2Erc0JtZERoakNuSi9KdVNzd2o2K3pKWlo0ay9BS3dJaEFLR1JXQXZjT1Jvcwpad3pWa2FZU2xzNGEvOVcvaGhWRWlkWWxnTHR5UU9KawotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSVBzWWp3VDBid1lsZHZTSFluY1dPcC9TMXpEc0lJUlZOclJrbGJUUVhkdUFvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFekhQaU1RUG0yMzBLUlhRVUdDd2hFWUF2VHcwQ1p4MjVSMUlVWmx3QlVTVFJ5aWczdkRCQgpBNXkwd2tqbmloU3RZbHJqdHpVclRFWWZOSUp2MlpKSjV3PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/generated: ccc20cf7f1990979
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRtZ0F3SUJBZ0lVUWlIOWR0Z2xyekZSMk9rWFUvb1dQdFBjUmNnd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVE13TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFekhQaU1RUG0KMjMwS1JYUVVHQ3doRVlBdlR3MENaeDI1UjFJVVpsd0JVU1RSeWlnM3ZEQkJBNXkwd2tqbmloU3RZbHJqdHpVcgpURVlmTklKdjJaSko1Nk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQS9ZcTZZckpsQTdycVNqM0YybFdZTGVjYmtvTUFvR0NDcUdTTTQ5QkFNQ0Ewa0EKTUVZQ0lRRDhyanZoYnk2UWdQZ2Erc0JtZERoakNuSi9KdVNzd2o2K3pKWlo0ay9BS3dJaEFLR1JXQXZjT1Jvcwpad3pWa2FZU2xzNGEvOVcvaGhWRWlkWWxnTHR5UU9KawotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    since: MjAzMC0wMS0wMVQwMDowMDowMC4xM1o=
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRtZ0F3SUJBZ0lVUWlIOWR0Z2xyekZSMk9rWFUvb1dQdFBjUmNnd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRNd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVE13TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFekhQaU1RUG0KMjMwS1JYUVVHQ3doRVlBdlR3MENaeDI1UjFJVVpsd0JVU1RSeWlnM3ZEQkJBNXkwd2tqbmloU3RZbHJqdHpVcgpURVlmTklKdjJaSko1Nk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQS9ZcTZZckpsQTdycVNqM0YybFdZTGVjYmtvTUFvR0NDcUdTTTQ5QkFNQ0Ewa0EKTUVZQ0lRRDhyanZoYnk2UWdQZ2Erc0JtZERoakNuSi9KdVNzd2o2K3pKWlo0ay9BS3dJaEFLR1JXQXZjT1Jvcwpad3pWa2FZU2xzNGEvOVcvaGhWRWlkWWxnTHR5UU9KawotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSVBzWWp3VDBid1lsZHZTSFluY1dPcC9TMXpEc0lJUlZOclJrbGJUUVhkdUFvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFekhQaU1RUG0yMzBLUlhRVUdDd2hFWUF2VHcwQ1p4MjVSMUlVWmx3QlVTVFJ5aWczdkRCQgpBNXkwd2tqbmloU3RZbHJqdHpVclRFWWZOSUp2MlpKSjV3PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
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
    resourceVersion: "86"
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
      expiresAt: "2030-01-02T15:13:02Z"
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
