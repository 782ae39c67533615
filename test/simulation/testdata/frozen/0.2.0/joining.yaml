# Frozen 2026-12-31, never to be edited. The keys in it were made for this file, and guard nothing.
now: "2030-01-01T00:02:17.808000Z"
objects:
- apiVersion: apps/v1
  data:
    cpu: "1"
    grants:
    - mountPath: /password
      name: password
      rotation:
        prepare:
          command:
          - dbctl
          - set-password
          key: key
        tolerates: restart
      secret: password
    image: db:1
    memory: 1Gi
    pod: {}
    podNamingRule: Separated
    probes:
      readiness:
        tcpSocket:
          port: db
    provides:
      api: 8008
      db: 5432
    sidecars:
    - cpu: 10m
      image: tools:1
      memory: 16Mi
      name: tools
    volumes:
    - mountPath: /data
      name: data
      size: 1Gi
  kind: ControllerRevision
  metadata:
    annotations:
      podstead.dev/revisions: =4b1b6ffc32c7
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/workload: w
    name: w-81fa355d7dd4
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "6"
    uid: uid-6
  revision: 1
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses: null
    conditions: {}
    targetRef:
      name: w-0
      uid: uid-24
  - addresses: null
    conditions: {}
    targetRef:
      name: w-1
      uid: uid-25
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: w-followers
      podstead.dev/workload: w
    name: w-followers-uid-12
    namespace: ns
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: w-followers
      uid: uid-12
    resourceVersion: "69"
    uid: uid-17
  ports: null
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses: null
    conditions: {}
    targetRef:
      name: w-0
      uid: uid-24
  - addresses: null
    conditions: {}
    targetRef:
      name: w-1
      uid: uid-25
  - addresses: null
    conditions: {}
    targetRef:
      name: w-2
      uid: uid-27
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: w
      podstead.dev/workload: w
    name: w-uid-7
    namespace: ns
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: w
      uid: uid-7
    resourceVersion: "58"
    uid: uid-16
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
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/instance: w-0
      podstead.dev/ordinal: "0"
      podstead.dev/workload: w
    name: data-w-0
    namespace: ns
    resourceVersion: "22"
    uid: uid-22
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
  status:
    phase: Bound
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      kustomize.toolkit.fluxcd.io/prune: disabled
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/instance: w-1
      podstead.dev/ordinal: "1"
      podstead.dev/workload: w
    name: data-w-1
    namespace: ns
    resourceVersion: "20"
    uid: uid-20
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
  status:
    phase: Bound
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      kustomize.toolkit.fluxcd.io/prune: disabled
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/instance: w-2
      podstead.dev/ordinal: "2"
      podstead.dev/workload: w
    name: data-w-2
    namespace: ns
    resourceVersion: "19"
    uid: uid-19
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
  status:
    phase: Bound
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      podstead.dev/optional-containers: tools
      podstead.dev/record: '{"grants":{"main.password":{"has":{"written":"2030-01-01T00:00:00.148000Z","source":"Secret
        password"}}}}'
      podstead.dev/role-record: '{"container":"container-47","since":"2030-01-01T00:00:00.577000Z"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/caught-up: "true"
      podstead.dev/instance: w-0
      podstead.dev/ordinal: "0"
      podstead.dev/revision: 4b1b6ffc32c7
      podstead.dev/role: follower
      podstead.dev/routed: "true"
      podstead.dev/workload: w
    name: w-0
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "67"
    uid: uid-24
  spec:
    automountServiceAccountToken: false
    containers:
    - env:
      - name: PODSTEAD_MEMBERS
        value: w-0,w-1,w-2
      - name: PODSTEAD_FOUNDER
        value: "true"
      image: db:1
      imagePullPolicy: IfNotPresent
      name: main
      ports:
      - containerPort: 8008
        name: api
        protocol: TCP
      - containerPort: 5432
        name: db
        protocol: TCP
      readinessProbe:
        tcpSocket:
          port: db
      resources:
        limits:
          memory: 1Gi
        requests:
          cpu: "1"
          memory: 1Gi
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
      - mountPath: /password
        name: podstead-grant-de88fa21fa73
        readOnly: true
    - env:
      - name: PODSTEAD_MEMBERS
        value: w-0,w-1,w-2
      - name: PODSTEAD_FOUNDER
        value: "true"
      image: tools:1
      imagePullPolicy: IfNotPresent
      name: tools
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
    enableServiceLinks: false
    hostname: w-0
    nodeName: node
    readinessGates:
    - conditionType: podstead.dev/serving
    restartPolicy: Always
    securityContext:
      fsGroup: 65532
      fsGroupChangePolicy: OnRootMismatch
    subdomain: w-headless
    terminationGracePeriodSeconds: 30
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: data-w-0
    - name: podstead-grant-de88fa21fa73
      secret:
        defaultMode: 416
        secretName: w-0.main.password
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:00Z"
      reason: InService
      status: "True"
      type: podstead.dev/serving
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:00Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: container-47
      image: db:1
      imageID: repository@sha256:64623a31
      lastState: {}
      name: main
      ready: true
      resources:
        limits:
          memory: 1Gi
        requests:
          cpu: "1"
          memory: 1Gi
      restartCount: 0
      state:
        running:
          startedAt: "2030-01-01T00:00:00Z"
    - containerID: container-48
      image: tools:1
      imageID: repository@sha256:746f6f6c733a31
      lastState: {}
      name: tools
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
    observedGeneration: 1
    phase: Running
    podIPs:
    - ip: 192.0.2.1
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      podstead.dev/optional-containers: tools
      podstead.dev/record: '{"grants":{"main.password":{"has":{"written":"2030-01-01T00:00:00.148000Z","source":"Secret
        password"}}}}'
      podstead.dev/role-record: '{"container":"container-35","since":"2030-01-01T00:00:00.373000Z"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/caught-up: "true"
      podstead.dev/instance: w-1
      podstead.dev/ordinal: "1"
      podstead.dev/revision: 4b1b6ffc32c7
      podstead.dev/role: follower
      podstead.dev/routed: "true"
      podstead.dev/workload: w
    name: w-1
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "64"
    uid: uid-25
  spec:
    automountServiceAccountToken: false
    containers:
    - env:
      - name: PODSTEAD_MEMBERS
        value: w-0,w-1,w-2
      - name: PODSTEAD_FOUNDER
        value: "true"
      image: db:1
      imagePullPolicy: IfNotPresent
      name: main
      ports:
      - containerPort: 8008
        name: api
        protocol: TCP
      - containerPort: 5432
        name: db
        protocol: TCP
      readinessProbe:
        tcpSocket:
          port: db
      resources:
        limits:
          memory: 1Gi
        requests:
          cpu: "1"
          memory: 1Gi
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
      - mountPath: /password
        name: podstead-grant-de88fa21fa73
        readOnly: true
    - env:
      - name: PODSTEAD_MEMBERS
        value: w-0,w-1,w-2
      - name: PODSTEAD_FOUNDER
        value: "true"
      image: tools:1
      imagePullPolicy: IfNotPresent
      name: tools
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
    enableServiceLinks: false
    hostname: w-1
    nodeName: node
    readinessGates:
    - conditionType: podstead.dev/serving
    restartPolicy: Always
    securityContext:
      fsGroup: 65532
      fsGroupChangePolicy: OnRootMismatch
    subdomain: w-headless
    terminationGracePeriodSeconds: 30
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: data-w-1
    - name: podstead-grant-de88fa21fa73
      secret:
        defaultMode: 416
        secretName: w-1.main.password
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:00Z"
      reason: InService
      status: "True"
      type: podstead.dev/serving
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:00Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: container-35
      image: db:1
      imageID: repository@sha256:64623a31
      lastState: {}
      name: main
      ready: true
      resources:
        limits:
          memory: 1Gi
        requests:
          cpu: "1"
          memory: 1Gi
      restartCount: 0
      state:
        running:
          startedAt: "2030-01-01T00:00:00Z"
    - containerID: container-36
      image: tools:1
      imageID: repository@sha256:746f6f6c733a31
      lastState: {}
      name: tools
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
    observedGeneration: 1
    phase: Running
    podIPs:
    - ip: 192.0.2.1
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      podstead.dev/optional-containers: tools
      podstead.dev/record: '{"grants":{"main.password":{"has":{"written":"2030-01-01T00:00:00.148000Z","source":"Secret
        password"}}}}'
      podstead.dev/role-record: '{"container":"container-29","since":"2030-01-01T00:00:01.943000Z"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-2
      podstead.dev/ordinal: "2"
      podstead.dev/revision: 4b1b6ffc32c7
      podstead.dev/role: leader
      podstead.dev/routed: "true"
      podstead.dev/workload: w
    name: w-2
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "61"
    uid: uid-27
  spec:
    automountServiceAccountToken: false
    containers:
    - env:
      - name: PODSTEAD_MEMBERS
        value: w-0,w-1,w-2
      - name: PODSTEAD_FOUNDER
        value: "true"
      image: db:1
      imagePullPolicy: IfNotPresent
      name: main
      ports:
      - containerPort: 8008
        name: api
        protocol: TCP
      - containerPort: 5432
        name: db
        protocol: TCP
      readinessProbe:
        tcpSocket:
          port: db
      resources:
        limits:
          memory: 1Gi
        requests:
          cpu: "1"
          memory: 1Gi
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
      - mountPath: /password
        name: podstead-grant-de88fa21fa73
        readOnly: true
    - env:
      - name: PODSTEAD_MEMBERS
        value: w-0,w-1,w-2
      - name: PODSTEAD_FOUNDER
        value: "true"
      image: tools:1
      imagePullPolicy: IfNotPresent
      name: tools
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
    enableServiceLinks: false
    hostname: w-2
    nodeName: node
    readinessGates:
    - conditionType: podstead.dev/serving
    restartPolicy: Always
    securityContext:
      fsGroup: 65532
      fsGroupChangePolicy: OnRootMismatch
    subdomain: w-headless
    terminationGracePeriodSeconds: 30
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: data-w-2
    - name: podstead-grant-de88fa21fa73
      secret:
        defaultMode: 416
        secretName: w-2.main.password
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:00Z"
      reason: InService
      status: "True"
      type: podstead.dev/serving
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:00Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: container-29
      image: db:1
      imageID: repository@sha256:64623a31
      lastState: {}
      name: main
      ready: true
      resources:
        limits:
          memory: 1Gi
        requests:
          cpu: "1"
          memory: 1Gi
      restartCount: 0
      state:
        running:
          startedAt: "2030-01-01T00:00:00Z"
    - containerID: container-30
      image: tools:1
      imageID: repository@sha256:746f6f6c733a31
      lastState: {}
      name: tools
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
      uid: uid-5
    resourceVersion: "59"
    uid: uid-8
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        podstead.dev/budgeted: "true"
        podstead.dev/workload: w
    unhealthyPodEvictionPolicy: IfHealthyBudget
  status:
    currentHealthy: 3
    desiredHealthy: 2
    disruptionsAllowed: 1
    expectedPods: 3
    observedGeneration: 1
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/workload: w
    name: w-leader
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "18"
    uid: uid-14
  spec:
    minAvailable: 1
    selector:
      matchLabels:
        podstead.dev/budgeted: leader
        podstead.dev/workload: w
    unhealthyPodEvictionPolicy: IfHealthyBudget
  status:
    currentHealthy: 0
    desiredHealthy: 1
    disruptionsAllowed: 0
    expectedPods: 0
    observedGeneration: 1
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: password
    namespace: ns
    resourceVersion: "4"
    uid: uid-4
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.148000Z","source":"Secret
        password"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-0
      podstead.dev/workload: w
    name: w-0.main.password
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "23"
    uid: uid-23
  type: Opaque
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.148000Z","source":"Secret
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
      uid: uid-5
    resourceVersion: "21"
    uid: uid-21
  type: Opaque
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.148000Z","source":"Secret
        password"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-2
      podstead.dev/workload: w
    name: w-2.main.password
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "26"
    uid: uid-26
  type: Opaque
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.064000Z"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/workload: w
    name: w.main.password.prepared
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "11"
    uid: uid-11
  type: Opaque
- apiVersion: v1
  kind: Service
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
      uid: uid-5
    resourceVersion: "7"
    uid: uid-7
  spec:
    clusterIP: 198.51.100.1
    ports:
    - name: api
      port: 8008
      protocol: TCP
      targetPort: api
    - name: db
      port: 5432
      protocol: TCP
      targetPort: db
    selector:
      podstead.dev/routed: "true"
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
      podstead.dev/workload: w
    name: w-followers
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "12"
    uid: uid-12
  spec:
    clusterIP: 198.51.100.1
    ports:
    - name: api
      port: 8008
      protocol: TCP
      targetPort: api
    - name: db
      port: 5432
      protocol: TCP
      targetPort: db
    selector:
      podstead.dev/caught-up: "true"
      podstead.dev/role: follower
      podstead.dev/routed: "true"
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
      podstead.dev/workload: w
    name: w-headless
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "10"
    uid: uid-10
  spec:
    clusterIP: None
    ports:
    - name: api
      port: 8008
      protocol: TCP
      targetPort: api
    - name: db
      port: 5432
      protocol: TCP
      targetPort: db
    publishNotReadyAddresses: true
    selector:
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
      podstead.dev/workload: w
    name: w-leader
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "13"
    uid: uid-13
  spec:
    clusterIP: 198.51.100.1
    ports:
    - name: api
      port: 8008
      protocol: TCP
      targetPort: api
    - name: db
      port: 5432
      protocol: TCP
      targetPort: db
    publishNotReadyAddresses: true
    selector:
      podstead.dev/role: leader
      podstead.dev/workload: w
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: podstead.dev/v1alpha1
  kind: Workload
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 2
    name: w
    namespace: ns
    resourceVersion: "72"
    uid: uid-5
  spec:
    cpu: "1"
    grants:
    - mountPath: /password
      name: password
      rotation:
        prepare:
          command:
          - dbctl
          - set-password
          key: key
        tolerates: restart
      secret: password
    image: db:1
    memory: 1Gi
    pod:
      disruptionBudget:
        maxUnavailable: 1
    podNamingRule: Separated
    probes:
      readiness:
        tcpSocket:
          port: db
    provides:
      api: 8008
      db: 5432
    rebuilds:
    - at: "2029-12-31T00:00:00Z"
      instance: w-2
    replicas: 4
    replication:
      caughtUp:
        httpGet:
          path: /replica?lag=1MB
          port: api
          scheme: HTTPS
      container: tools
      join:
      - dbctl
      - add-learner
      - $(MEMBER)
      joined:
      - dbctl
      - promote
      - $(MEMBER)
      leader:
        exec:
          command:
          - dbctl
          - leads
      leave:
      - dbctl
      - remove
      - $(MEMBER)
      switchover:
      - dbctl
      - step-down
      - $(LEADER)
      - $(CANDIDATE)
      timeoutSeconds: 20
    rollout:
      byZone: true
      windows:
      - days:
        - Mon
        - Tue
        from: "22:00"
        timeZone: Europe/Berlin
        to: "06:00"
    sidecars:
    - cpu: 10m
      image: tools:1
      memory: 16Mi
      name: tools
    switchovers:
    - at: "2029-12-31T00:00:00Z"
      to: w-1
    volumes:
    - mountPath: /data
      name: data
      size: 1Gi
  status:
    assignments:
    - ordinals:
      - end: 3
        start: 0
      revision: 4b1b6ffc32c7
    availableReplicas: 3
    conditions:
    - lastTransitionTime: "2030-01-01T00:02:17Z"
      message: w-3 gets its pod once it has joined the database
      observedGeneration: 2
      reason: ChangingMembers
      status: "False"
      type: Ready
    - lastTransitionTime: "2030-01-01T00:02:17Z"
      message: w-3 gets its pod once it has joined the database
      observedGeneration: 2
      reason: ChangingMembers
      status: "True"
      type: Reconciling
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: ""
      observedGeneration: 2
      reason: AsExpected
      status: "False"
      type: Stalled
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: ""
      observedGeneration: 2
      reason: AsExpected
      status: "False"
      type: Degraded
    grants:
    - container: main
      name: password
    lastProgressTime: "2030-01-01T00:02:17Z"
    leader: w-2
    leaderSince: "2030-01-01T00:00:01.943000Z"
    members:
    - name: w-0
      phase: Joined
      since: "2030-01-01T00:00:00Z"
    - name: w-1
      phase: Joined
      since: "2030-01-01T00:00:00Z"
    - name: w-2
      phase: Joined
      since: "2030-01-01T00:00:00Z"
    - name: w-3
      phase: Joining
      since: "2030-01-01T00:02:17Z"
    observedGeneration: 2
    readyReplicas: 3
    replicas: 3
    revision: w-81fa355d7dd4
    revisionTime: "2030-01-01T00:00:00Z"
    selector: podstead.dev/workload=w
    updatedReplicas: 3
sequel:
- PersistentVolumeClaim/data-w-3 is made
- Pod/w-3 is made
- Secret/w-3.main.password is made
- w-0 ends at revision 4b1b6ffc32c7
- w-1 ends at revision 4b1b6ffc32c7
- w-2 ends at revision 4b1b6ffc32c7
- w-3 ends at revision 4b1b6ffc32c7
