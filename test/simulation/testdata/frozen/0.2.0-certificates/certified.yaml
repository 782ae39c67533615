# Frozen 2027-01-01, never to be edited. The keys in it were made for this file, and guard nothing.
now: "2030-01-01T00:02:15.791000Z"
objects:
- apiVersion: apps/v1
  data:
    cpu: 100m
    image: db:1
    memory: 64Mi
    pod:
      extraVolumes:
      - name: tls
        projected:
          sources:
          - podCertificate:
              credentialBundlePath: tls.pem
              keyType: ED25519
              signerName: podstead.dev/tls
    podNamingRule: Separated
    provides:
      db: 5432
  kind: ControllerRevision
  metadata:
    annotations:
      podstead.dev/revisions: =de7759c4aead
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/workload: w
    name: w-6d5035f73132
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-4
    resourceVersion: "5"
    uid: uid-5
  revision: 1
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses: null
    conditions: {}
    targetRef:
      name: w-0
      uid: uid-6
  - addresses: null
    conditions: {}
    targetRef:
      name: w-1
      uid: uid-9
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
    resourceVersion: "24"
    uid: uid-11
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
  kind: Pod
  metadata:
    annotations:
      podstead.dev/record: '{"certified":["w","w-headless"]}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-0
      podstead.dev/ordinal: "0"
      podstead.dev/revision: de7759c4aead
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
      uid: uid-4
    resourceVersion: "19"
    uid: uid-6
  spec:
    automountServiceAccountToken: false
    containers:
    - image: db:1
      imagePullPolicy: IfNotPresent
      name: main
      ports:
      - containerPort: 5432
        name: db
        protocol: TCP
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 100m
          memory: 64Mi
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
    - name: tls
      projected:
        sources:
        - podCertificate:
            credentialBundlePath: tls.pem
            keyType: ED25519
            signerName: podstead.dev/tls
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
    - containerID: container-13
      image: db:1
      imageID: repository@sha256:64623a31
      lastState: {}
      name: main
      ready: true
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 100m
          memory: 64Mi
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
      podstead.dev/record: '{"certified":["w","w-headless"]}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-1
      podstead.dev/ordinal: "1"
      podstead.dev/revision: de7759c4aead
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
      uid: uid-4
    resourceVersion: "23"
    uid: uid-9
  spec:
    automountServiceAccountToken: false
    containers:
    - image: db:1
      imagePullPolicy: IfNotPresent
      name: main
      ports:
      - containerPort: 5432
        name: db
        protocol: TCP
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 100m
          memory: 64Mi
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
    - name: tls
      projected:
        sources:
        - podCertificate:
            credentialBundlePath: tls.pem
            keyType: ED25519
            signerName: podstead.dev/tls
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
    - containerID: container-17
      image: db:1
      imageID: repository@sha256:64623a31
      lastState: {}
      name: main
      ready: true
      resources:
        limits:
          memory: 64Mi
        requests:
          cpu: 100m
          memory: 64Mi
      restartCount: 0
      state:
        running:
          startedAt: "2030-01-01T00:00:00Z"
    observedGeneration: 1
    phase: Running
    podIPs:
    - ip: 192.0.2.1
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
      uid: uid-4
    resourceVersion: "7"
    uid: uid-7
  spec:
    clusterIP: 198.51.100.1
    ports:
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
    name: w-headless
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-4
    resourceVersion: "8"
    uid: uid-8
  spec:
    clusterIP: None
    ports:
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
- apiVersion: podstead.dev/v1alpha1
  kind: Workload
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    name: w
    namespace: ns
    resourceVersion: "25"
    uid: uid-4
  spec:
    cpu: 100m
    image: db:1
    memory: 64Mi
    pod:
      extraVolumes:
      - name: tls
        projected:
          sources:
          - podCertificate:
              credentialBundlePath: tls.pem
              keyType: ED25519
              signerName: podstead.dev/tls
    podNamingRule: Separated
    provides:
      db: 5432
    replicas: 2
  status:
    assignments:
    - ordinals:
      - end: 1
        start: 0
      revision: de7759c4aead
    availableReplicas: 2
    conditions:
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: 2 of 2 instances are serving
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    - lastTransitionTime: "2030-01-01T00:00:00Z"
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
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    revision: w-6d5035f73132
    revisionTime: "2030-01-01T00:00:00Z"
    selector: podstead.dev/workload=w
    updatedReplicas: 2
sequel:
- w-0 ends at revision de7759c4aead
- w-1 ends at revision de7759c4aead
