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
      MIIBkzCCATmgAwIBAgIUYEG+v4cRI5skh5ehlTbCXfLHQ2IwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTk1MB4XDTI5MTIz
      MTIzMDAwMFoXDTMwMDMyNTA4MDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTk1MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEs8Cl1ksG
      YC/m2r8XppqWBpQmv3uYQ7Iw1aWuHeoTpQFktNWosmfLaDb6HGzVKuvLj0Cycj1o
      s0NcooAjceyX76NFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFCq2fELQRurlBHPPv53s0TGCvVMOMAoGCCqGSM49BAMCA0gA
      MEUCIDxAAitKsAafH1d7wHOoxgSlWdDQWtqTSVmHO0FUUY1LAiEAirZRqFaN9kf8
      AfxUWmwR00hBojG2qRThEhK1XPSPm9k=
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
      MIIBkzCCATmgAwIBAgIUYEG+v4cRI5skh5ehlTbCXfLHQ2IwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTk1MB4XDTI5MTIz
      MTIzMDAwMFoXDTMwMDMyNTA4MDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTk1MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEs8Cl1ksG
      YC/m2r8XppqWBpQmv3uYQ7Iw1aWuHeoTpQFktNWosmfLaDb6HGzVKuvLj0Cycj1o
      s0NcooAjceyX76NFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFCq2fELQRurlBHPPv53s0TGCvVMOMAoGCCqGSM49BAMCA0gA
      MEUCIDxAAitKsAafH1d7wHOoxgSlWdDQWtqTSVmHO0FUUY1LAiEAirZRqFaN9kf8
      AfxUWmwR00hBojG2qRThEhK1XPSPm9k=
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
        settings"}},"main.tls":{"has":{"written":"2030-01-01T00:00:00.282000Z","request":"dd92b67940093770","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T23:03:46Z","class":"tls","signer":"09deb84b5a0af857","bundle":"a8814bc7ccba553f"}},"prepare.password":{"has":{"written":"2030-01-01T00:00:00.282000Z","source":"Secret
        password"}},"proxy.tls":{"has":{"written":"2030-01-01T00:00:00.282000Z","request":"5da4449324d31007","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T19:19:53Z","class":"tls","signer":"09deb84b5a0af857","bundle":"a8814bc7ccba553f"}}}}'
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
        settings"}},"main.tls":{"has":{"written":"2030-01-01T00:00:04.000000Z","request":"716ca5e8e75a2aac","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-02T15:29:54Z","class":"tls","signer":"09deb84b5a0af857","bundle":"a8814bc7ccba553f"}},"prepare.password":{"has":{"written":"2030-01-01T00:00:04.000000Z","source":"Secret
        password"}},"proxy.tls":{"has":{"written":"2030-01-01T00:00:04.000000Z","request":"6d11ba81013b63c6","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-01T20:39:16Z","class":"tls","signer":"09deb84b5a0af857","bundle":"a8814bc7ccba553f"}}}}'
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVWUVHK3Y0Y1JJNXNraDVlaGxUYkNYZkxIUTJJd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVGsxTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFczhDbDFrc0cKWUMvbTJyOFhwcHFXQnBRbXYzdVlRN0l3MWFXdUhlb1RwUUZrdE5Xb3NtZkxhRGI2SEd6Vkt1dkxqMEN5Y2oxbwpzME5jb29BamNleVg3Nk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQ3EyZkVMUVJ1cmxCSFBQdjUzczBUR0N2Vk1PTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lEeEFBaXRLc0FhZkgxZDd3SE9veGdTbFdkRFFXdHFUU1ZtSE8wRlVVWTFMQWlFQWlyWlJxRmFOOWtmOApBZnhVV213UjAwaEJvakcycVJUaEVoSzFYUFNQbTlrPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUN0RENDQWxxZ0F3SUJBZ0lVQmU1Qkp1UXV0OXJUQThsSnFPNUtsSHB6dGNFd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURFd01qSXpNRE0wTmxvd0VqRVFNQTRHQTFVRUF4TUhkeTB4SUhCdlpEQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCS3drc0pzKzhkcTEvWHpEdjh3dmg5cDdqdVp3QlpsSEVhaFAKN1o1Um1wbXIvZU9jS0tjc3plaU9WZk1JRi9rWlI4Ym1DdGgxek1QMFUvWENRUWI4VnBHamdnRjRNSUlCZERBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0hRWURWUjBsQkJZd0ZBWUlLd1lCQlFVSEF3RUdDQ3NHQVFVRkJ3TUNNQXdHCkExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVS3JaOFF0Qkc2dVVFYzgrL25lelJNWUs5VXc0d2dnRVMKQmdOVkhSRUVnZ0VKTUlJQkJZSWVkeTB4TG5CbFpYSnpMbTV6TG5OMll5NWpiSFZ6ZEdWeUxteHZZMkZzZ2hCMwpMVEV1Y0dWbGNuTXVibk11YzNaamdoaDNMVEV1Ym5NdWMzWmpMbU5zZFhOMFpYSXViRzlqWVd5Q0NuY3RNUzV1CmN5NXpkbU9DRm5jdWJuTXVjM1pqTG1Oc2RYTjBaWEl1Ykc5allXeUNDSGN1Ym5NdWMzWmpnaHB3WldWeWN5NXUKY3k1emRtTXVZMngxYzNSbGNpNXNiMk5oYklJTWNHVmxjbk11Ym5NdWMzWmpnZ2xzYjJOaGJHaHZjM1NDQkc1dgpaR1dIQkg4QUFBR0hFQUFBQUFBQUFBQUFBQUFBQUFBQUFBR0dObk53YVdabVpUb3ZMMk5zZFhOMFpYSXViRzlqCllXd3Zibk12Ym5NdmQyOXlhMnh2WVdRdmR5OWpiMjUwWVdsdVpYSXZiV0ZwYmpBS0JnZ3Foa2pPUFFRREFnTkkKQURCRkFpQUh5SmdRQ0FYK29SOSt0RXBERlhUa2hMVEJRNTJrNEdsL2pqV3hmZ1hXc1FJaEFMQmkvNVN3TkNmTgpaQ21VK1gyTER3ZUw2RW9nRjdidFJlMVkybnNvUXhpRAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSVAvT0xKSjc2bmlyMXlLaUNEaHVCTGxReElpejdpWUk2NldBaHh0NUh1TDNvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFckNTd216N3gyclg5Zk1PL3pDK0gybnVPNW5BRm1VY1JxRS90bmxHYW1hdjk0NXdvcHl6Tgo2STVWOHdnWCtSbEh4dVlLMkhYTXcvUlQ5Y0pCQnZ4V2tRPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.282000Z","request":"dd92b67940093770","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-02T23:03:46Z","class":"tls","signer":"09deb84b5a0af857","bundle":"a8814bc7ccba553f"}'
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
    keystore.p12: MIIFMgIBAzCCBOIGCSqGSIb3DQEHAaCCBNMEggTPMIIEyzCCA3oGCSqGSIb3DQEHBqCCA2swggNnAgEAMIIDYAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBCsk3UNAvZr40hYfxos0f2MAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQ/6klVADLXHA+DoEIZnoHHoCCAvDylgySTFiHs6Q6T43+SoyGoyabFzAewmi9qRuzkcE2axy40P+8yhtAdEm8zxnav+RyArx2rixIwsmcxsoootoy3EkXHFYsVINzdD/7DtQpWpyMJPTZ3Ir//7KGWz/GoTslJ4wukp/g8QVBDZaVP7QJ0hqLI95Zvs9NoEsY4NVlevfMgkPEbPY4xvHrXh3DPei9eVinVLanMOYQ4cFQUczbVdZBmVqBp4JDY0Iz943uHGsKasttREPXQZDw5GYwcRHC5+HV5EFYNvK2O4hV4fMslGiDFf5Wfo8kjx09/4ctL3Yk6YCBHsB3HZsd22XzZTX7Mf6jZgCOZeBRM0K5KKfhQc0HMznav1jE7S+QE7OC3t9Z73YjopI6/BrjdOQmyu6aeAqFAzUyBfjCRC62YOIt9YvffdEJtmkiSgKd2eygs4OCZ4iZ9kXmZDaBFSP0IZgNb67ea5+IlJKnrPPK7DM9ldxIkiBuyqSuMvGGxPYvb4HtIOTrLADQYBizh/gqpIO8yopKxdLHbc6Npts0aqh7h0qmH9LmnRIsg+S4EdN/t78iZhIWpmnZl+5ozRjAjPzU3hu/3hkbbwSMYR8lsgrKkeivgVl3r06+SI9p0ZVE7EJDsHpmu0kW8DjL5GcBQ7JU0QZpG4VnsZt72HkytAPhsmuFOYV6za5/quMgTJ6nh2HNxUzC2QJW52Y456xjl9jbDCGVbSnNgNlmJl5rtHkwRNk8eKHKzMiHq+fAVO9V1Ie4ULwjechI95bOIhPtzt8fFlc6pZ1TkOwG4FUKdUJwRUgNUZGgF4IrMRu9hmdI5HN3Z/W+W41IOJa5vR0VPXIhgBzdeP2BWjdIAKGRmgGyOVLAm2ROItJVXLvq06pMO7f3zIOEsO0v3dGQUaLMm+P7AGVvM74qSifXHxC22wZeBgAmxSOAAdleszVEDRw//gguq+wLecyRe1y7PYuXm2S7bylA3a621YGUzV5XHGaNiUnF5TIxFCC4V1fEW3v38TCCAUkGCSqGSIb3DQEHAaCCAToEggE2MIIBMjCCAS4GCyqGSIb3DQEMCgECoIH3MIH0MF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBABVOsVY0VH0uxKa7uVNFsCAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQygBW+6iVa1wTBMWgvjVIjwSBkPwd9nzQJS0PnkBhex+0F7ugyrFi6VEOqboDC1zJd/c2GmUCYtmKXaxfhuj2zxtmkxo5+4SDVRD8xOS2zvMZqsubIceGn/7Kf5CSBS88fTXuSc5tNsIf5jpXm6NQ8tqniiEoCmWJld5o8P9QeXD22tmr+PkEfAhQIdJE4nwMDlNkDWvhUWl9HNuDQ1KwJOAOXzElMCMGCSqGSIb3DQEJFTEWBBS1G1wzjfSW2GAlni8EGLRwgT6THDBHMC8wCwYJYIZIAWUDBAIBBCDis/q7DqUTsrapEQJiOpSkGdxV+fMiuchvV1ghbe0bTwQQbohDttErCJOjXpJxCEtnfQICCAA=
    keystore.password: RUNDNFJZWVZETUlERllJN01VWkFNR0RXMkg=
    truststore.p12: MIIDJQIBAzCCAtUGCSqGSIb3DQEHAaCCAsYEggLCMIICvjCCAroGCSqGSIb3DQEHBqCCAqswggKnAgEAMIICoAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBDYxXHHYHvKHPGA/+vSXbldAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQge7VIA5Arl1EvJ0y4KhivICCAjB/VtQuXdAMlZK5F/JNk/u5/J6wKOlAElLoZVHUmVmZjKHDyf99o8ztDXSPyCnNsHq8gcd0HeI9mYXulbfZIXxNsCzOVkGtFIgmwGdAsTjDSLaEEIOwVyurHUJvYv6XnEisZTkKkRFYM4P7e7J1Yiq31vYC1291kQb4wL+JtD/M8mBFpqtS6d376QQSTiIzca7i7Led6k4cjEeHKPXgmaWuFHtPGXGIM/r+/bqYaa7EZqPBA7v2QspazWwBN2my21vs53ZN1+mBxPL7gtFnue+qnVwYtKg7maMVcz/XZu2yxMQKsP5IZlO3Giw1bHQGGfWr5Sw5lT5RdCLZhk2KSKMLSartKB8phppB2vz4r7YTTTZVwvV7agFI1fMIwYwrwCNl+OkHxGFxhmdzcBh3FnzOFd9flF9IBunpTU2t5n70VMozZ1VAjuR+SGBGmkwIr6H43SRDVg61582pXGz8l9pYWp9Vv8O3ZCfXrDulNnN6Y5KpXPFO+G34/Dim7fIr2OUQJjBtOQI/KrfKDAceOSAIx7in19fbBiFj4Q9jvVsXgquziUbUSnfUc0DDqBBdY+/FcJPSqFzTOTd514UHlOIBkUq6I5G8ppRbBEAabGVpJPGHvrs7iB7P+EiZHiKTE3jyrULwLftD2ps0bI5cR5Z/HOfFOLTgqpr+4/hWBURyatmVigKDcpMvlRHD/22mTqpWA6JK+yneLxsMCqRwZa28L97LLW6l2nAKO4jc/vf6UDBHMC8wCwYJYIZIAWUDBAIBBCCqeGnzkdT5HNMGNO6eLCn0neYHJqspJ9D6XmlVH7UxggQQSFcJLAdo8Wy9mTfoRQdYlQICCAA=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.282000Z","request":"5da4449324d31007","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T19:19:53Z","class":"tls","signer":"09deb84b5a0af857","bundle":"a8814bc7ccba553f"}'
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVWUVHK3Y0Y1JJNXNraDVlaGxUYkNYZkxIUTJJd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVGsxTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFczhDbDFrc0cKWUMvbTJyOFhwcHFXQnBRbXYzdVlRN0l3MWFXdUhlb1RwUUZrdE5Xb3NtZkxhRGI2SEd6Vkt1dkxqMEN5Y2oxbwpzME5jb29BamNleVg3Nk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQ3EyZkVMUVJ1cmxCSFBQdjUzczBUR0N2Vk1PTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lEeEFBaXRLc0FhZkgxZDd3SE9veGdTbFdkRFFXdHFUU1ZtSE8wRlVVWTFMQWlFQWlyWlJxRmFOOWtmOApBZnhVV213UjAwaEJvakcycVJUaEVoSzFYUFNQbTlrPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUMwVENDQW5pZ0F3SUJBZ0lVSFhZalN4NDg3emlRdDJQUmdObXpSdHJTT1Bzd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd05Gb1hEVE13TURFd01qRTFNamsxTkZvd0dERVdNQlFHQTFVRUF4TU5keTFzWVhKblpTMDFJSEJ2ClpEQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJHTk9SYTZhQ2NOOUJna0w0S1Q3R3M3VTVQK3gKQktTQ2RYY1EyeE14dlhXSXplWXIyUERpZ0FxVGdWT3ZvZkJ4aHhmSXZqZzJwbTZTdEVMcDJXK0Z1OStqZ2dHUQpNSUlCakRBT0JnTlZIUThCQWY4RUJBTUNCNEF3SFFZRFZSMGxCQll3RkFZSUt3WUJCUVVIQXdFR0NDc0dBUVVGCkJ3TUNNQXdHQTFVZEV3RUIvd1FDTUFBd0h3WURWUjBqQkJnd0ZvQVVLclo4UXRCRzZ1VUVjOCsvbmV6Uk1ZSzkKVXc0d2dnRXFCZ05WSFJFRWdnRWhNSUlCSFlJa2R5MXNZWEpuWlMwMUxuQmxaWEp6TG01ekxuTjJZeTVqYkhWegpkR1Z5TG14dlkyRnNnaFozTFd4aGNtZGxMVFV1Y0dWbGNuTXVibk11YzNaamdoNTNMV3hoY21kbExUVXVibk11CmMzWmpMbU5zZFhOMFpYSXViRzlqWVd5Q0VIY3RiR0Z5WjJVdE5TNXVjeTV6ZG1PQ0ZuY3Vibk11YzNaakxtTnMKZFhOMFpYSXViRzlqWVd5Q0NIY3Vibk11YzNaamdocHdaV1Z5Y3k1dWN5NXpkbU11WTJ4MWMzUmxjaTVzYjJOaApiSUlNY0dWbGNuTXVibk11YzNaamdnbHNiMk5oYkdodmMzU0NCRzV2WkdXSEJIOEFBQUdIRUFBQUFBQUFBQUFBCkFBQUFBQUFBQUFHR05uTndhV1ptWlRvdkwyTnNkWE4wWlhJdWJHOWpZV3d2Ym5NdmJuTXZkMjl5YTJ4dllXUXYKZHk5amIyNTBZV2x1WlhJdmJXRnBiakFLQmdncWhrak9QUVFEQWdOSEFEQkVBaUF5bStKS3d6anA1S0hPUWo1dQpYNHl6enhLVUtpWEtyVC9qWmdsZUdFLzdud0lnWmc2Rk14c0xjZllFK05reUxhZHViUHJwWnA5VXpGNEYwSXh5CkxEYW9NQUk9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUw4TG54RW5SbXh1WXVPSmtvTnY4V1l1aUtlN1lCS3dGem82UlJ1MUVwNVFvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFWTA1RnJwb0p3MzBHQ1F2Z3BQc2F6dFRrLzdFRXBJSjFkeERiRXpHOWRZak41aXZZOE9LQQpDcE9CVTYraDhIR0hGOGkrT0RhbWJwSzBRdW5aYjRXNzN3PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z","request":"716ca5e8e75a2aac","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-02T15:29:54Z","class":"tls","signer":"09deb84b5a0af857","bundle":"a8814bc7ccba553f"}'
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
    keystore.p12: MIIFUgIBAzCCBQIGCSqGSIb3DQEHAaCCBPMEggTvMIIE6zCCA5oGCSqGSIb3DQEHBqCCA4swggOHAgEAMIIDgAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBBcrV0dG+7jnVgus6TcZsB2AgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQTyyW/i92dZOLVkgeA16o64CCAxBi1zFwanmEx3ImY62gbZtjVFDqfbRfAVoKLQTCPr7jLxKErZ2tfagJDUJbOjicvmVoA4klGwboG+1eTDdNARRUxoSeEuPt5E7OFUEVuhqaeOFbHJB7Q8ywYYhI6z6NEbOELp9vNytClurqvscqU6ISGFxcaw4pcj9tG5Q+Q+g3RkLFsfCCxDP67gYHOetno6fvOEqZ8RBfy/Bi5OMWWq3uDEJ8vWeNcOO9R7rt0P8ZzD4HwgBmlS1E3YnzbBv/yKEb2kVCC6F6gaFV5ZhY/MhrukbPPpSdu5LdBJj7URE+Mdfqg9PO63WZRrNj71TkV1cBcISeSbug0LQGuppsXV4C76ngA3U+zlnjzCwVuHLFKvaVH4q01hYhAlqN/0g+kJtz5ALEzgYAnB6IfSLvWtVlBfmG120HGHPyyEshFD47HwNJaTKi2V6GvvFPt0jb7B7ECjO3JKXTzQksvauI6Jejyudcn0ngml+ouVsIX/lxwg9/m5BVkNvX3mxyDH85kWk0JipwbmjiATpU1nTrIRPUIXdwf+km9LdJ0NctIt2LVEp1tn94sh8s0MAtWLM+0aPjNFbKFqhrdRfdtuoPILltT9NWpWYv5ACGwLHzCHfBj8Pm4fbzOkGARpIg6QlNNXhicXVf2RULWQWd+dFy7uw4RUQnkgwkh/9TnwlMnzYFkMnHAKBVnh05/hvOuNZIGcNzXOkGnilFDbsDjdjPCa75vso6aAhp/uYke9fmefS+u1BZPnPxI3hc3OmgVbuS8glHABdOv+thiQIZ44j1r7yzpL/XcGAztsNVcy3uygPu1I/dkbqlM+a1VXawv0ZeTDGpsbL+t2cCYESwOQs7cU2RF1T0QRrw7SJp71LTJyiFupyeNgs/z6dBl0PvDmKhDN8YB52Z4Xky5nDN7N0/4lU8u5xOvH3V+aafPBuLiDW2qpfG5EdvAsgRkgMreGYsddL0pEoti83IKe6N9Tz/IAHCU8YDoFS/SCiqyaPh+hNJcS5anZfaHAtSYcaF2TdNFd3cozR1fNkqw8m3OYoloMk7MIIBSQYJKoZIhvcNAQcBoIIBOgSCATYwggEyMIIBLgYLKoZIhvcNAQwKAQKggfcwgfQwXwYJKoZIhvcNAQUNMFIwMQYJKoZIhvcNAQUMMCQEECsEQ5+PEPpDPrxHNkL4q3oCAggAMAwGCCqGSIb3DQIJBQAwHQYJYIZIAWUDBAEqBBCtD4xjysGNdpasD8sLhp/QBIGQajMq7lYhieLhAL7yIX1LpsIldHEgR11DG6qcnSkZkJYvEs1JUbnrY0LbNdHroddBoezy+kRo+jMIVBiuV+rD9EL1lr4a2U0VjcMG2x5K3VHnleNOnxDj7FRF5pr2JSJJ9prskCE29U3DKAzXpweN8StPCFXbUnsl79o9dhCXgLDlam0Jd4hj0XA859ns4cGhMSUwIwYJKoZIhvcNAQkVMRYEFNWyNNSXoz4Em8VejSxGn7SjRlgkMEcwLzALBglghkgBZQMEAgEEINtRoZxn26HaYBqdgFyP1B8G9+NvsMb5n1tIbxCpJhdrBBBOsphiNLmROA6dlD43wcUNAgIIAA==
    keystore.password: SVNHRldYVDZJTFlPQ0ZBTFNPVUlRQlJNWUM=
    truststore.p12: MIIDJQIBAzCCAtUGCSqGSIb3DQEHAaCCAsYEggLCMIICvjCCAroGCSqGSIb3DQEHBqCCAqswggKnAgEAMIICoAYJKoZIhvcNAQcBMF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBAx+f8bY1+ehrzPou6A7CKnAgIIADAMBggqhkiG9w0CCQUAMB0GCWCGSAFlAwQBKgQQCzeB6/xnya70wKnKC8EwYoCCAjAM6fQkB2TqsHu23rBoNHQkC6LLiJ/QLpUqeQeRxzRjyFBPH/zXYrzuFtAGYpkoZHML5tN5HWwySUfnmkozlRs8OGAajqu7HaCYwsGylduZ3S5IRIfRXbca2jSpbFo4sT6YIIeKHq5Ys7ko6Epwxw7oQzgdf8hF9A6J05NdLdktgV+GqEo4qH1cwUXdnQAcH2JrSrHeDo1ni3NZ9D9Wea20WFu5RaLGNbrcN+lVqghkDGacS1hRDbLn4NKl3GxD9Ii+R3Hu081HXbgNVGRdxLFXuGv7dYPwTYdAMJtAHdVYg2eMrvBVCQMQhEFpKryuzkKMF2D/8C4k4tqD2gzKrsTB7W36hOAvrTuMewitNhm3ucuPjKgsihdVlqNQVGBypfFw88og+iNBpJUjGrdCGLE4aMwuQwvagb/jPQJTAI3pg5rCXl2ibXfJTTZg4fWagz8F3DTqVX1JvpKblQ4qjXqDHPV+2zEl4+kaU1KrXaxdGJ34cR4SmdTO7O6stNcthVb7r0Kh/e1w9M6WZIvWQQeefMIEaVMoz7LmwXNPzmzLZYMbw1MdJVgYhwYE9sJQQcJIN57JfwYfkVJzm8684RGxZbdRSMGl1fybeyYIjvxWiW/pVBW03eSSF8X/qDHT/OHXxl2Qyj+Z0+NX1vqRkzpaws4JWWAxfLddHYtJrloYl4jZZhRnkzcop3K0389QXYx6pAuTI/2/FnsmsEAATnhF1Iwa7x6+jkrlqF3aOxtyyjBHMC8wCwYJYIZIAWUDBAIBBCCVGg1gdVShZHUgjIqVYfB3TaDUkWzJUDiBIOA8E7kXKAQQW3LgS4mDI60GbSgq4nn0WQICCAA=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:04.000000Z","request":"6d11ba81013b63c6","issuedAt":"2030-01-01T00:00:04Z","expiresAt":"2030-01-01T20:39:16Z","class":"tls","signer":"09deb84b5a0af857","bundle":"a8814bc7ccba553f"}'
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVWUVHK3Y0Y1JJNXNraDVlaGxUYkNYZkxIUTJJd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVGsxTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFczhDbDFrc0cKWUMvbTJyOFhwcHFXQnBRbXYzdVlRN0l3MWFXdUhlb1RwUUZrdE5Xb3NtZkxhRGI2SEd6Vkt1dkxqMEN5Y2oxbwpzME5jb29BamNleVg3Nk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQ3EyZkVMUVJ1cmxCSFBQdjUzczBUR0N2Vk1PTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lEeEFBaXRLc0FhZkgxZDd3SE9veGdTbFdkRFFXdHFUU1ZtSE8wRlVVWTFMQWlFQWlyWlJxRmFOOWtmOApBZnhVV213UjAwaEJvakcycVJUaEVoSzFYUFNQbTlrPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVWUVHK3Y0Y1JJNXNraDVlaGxUYkNYZkxIUTJJd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVGsxTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFczhDbDFrc0cKWUMvbTJyOFhwcHFXQnBRbXYzdVlRN0l3MWFXdUhlb1RwUUZrdE5Xb3NtZkxhRGI2SEd6Vkt1dkxqMEN5Y2oxbwpzME5jb29BamNleVg3Nk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQ3EyZkVMUVJ1cmxCSFBQdjUzczBUR0N2Vk1PTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lEeEFBaXRLc0FhZkgxZDd3SE9veGdTbFdkRFFXdHFUU1ZtSE8wRlVVWTFMQWlFQWlyWlJxRmFOOWtmOApBZnhVV213UjAwaEJvakcycVJUaEVoSzFYUFNQbTlrPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSVBFSlBTbmxORUhTdnR2RTBaM2ptdVZhRWZ6aFFVMWZhL0t5dGtOZnRoSWFvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFczhDbDFrc0dZQy9tMnI4WHBwcVdCcFFtdjN1WVE3SXcxYVd1SGVvVHBRRmt0Tldvc21mTAphRGI2SEd6Vkt1dkxqMEN5Y2oxb3MwTmNvb0FqY2V5WDd3PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/generated: 09deb84b5a0af857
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVWUVHK3Y0Y1JJNXNraDVlaGxUYkNYZkxIUTJJd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVGsxTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFczhDbDFrc0cKWUMvbTJyOFhwcHFXQnBRbXYzdVlRN0l3MWFXdUhlb1RwUUZrdE5Xb3NtZkxhRGI2SEd6Vkt1dkxqMEN5Y2oxbwpzME5jb29BamNleVg3Nk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQ3EyZkVMUVJ1cmxCSFBQdjUzczBUR0N2Vk1PTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lEeEFBaXRLc0FhZkgxZDd3SE9veGdTbFdkRFFXdHFUU1ZtSE8wRlVVWTFMQWlFQWlyWlJxRmFOOWtmOApBZnhVV213UjAwaEJvakcycVJUaEVoSzFYUFNQbTlrPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    since: MjAzMC0wMS0wMVQwMDowMDowMC4xOTVa
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVWUVHK3Y0Y1JJNXNraDVlaGxUYkNYZkxIUTJJd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRrMU1CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURNeU5UQTRNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVGsxTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFczhDbDFrc0cKWUMvbTJyOFhwcHFXQnBRbXYzdVlRN0l3MWFXdUhlb1RwUUZrdE5Xb3NtZkxhRGI2SEd6Vkt1dkxqMEN5Y2oxbwpzME5jb29BamNleVg3Nk5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQ3EyZkVMUVJ1cmxCSFBQdjUzczBUR0N2Vk1PTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lEeEFBaXRLc0FhZkgxZDd3SE9veGdTbFdkRFFXdHFUU1ZtSE8wRlVVWTFMQWlFQWlyWlJxRmFOOWtmOApBZnhVV213UjAwaEJvakcycVJUaEVoSzFYUFNQbTlrPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSVBFSlBTbmxORUhTdnR2RTBaM2ptdVZhRWZ6aFFVMWZhL0t5dGtOZnRoSWFvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFczhDbDFrc0dZQy9tMnI4WHBwcVdCcFFtdjN1WVE3SXcxYVd1SGVvVHBRRmt0Tldvc21mTAphRGI2SEd6Vkt1dkxqMEN5Y2oxb3MwTmNvb0FqY2V5WDd3PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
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
