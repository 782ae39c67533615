# Frozen 2026-12-25, never to be edited. The keys in it were made for this file, and guard nothing.
now: "2030-01-01T00:02:15.698000Z"
objects:
- apiVersion: apps/v1
  data:
    cpu: 250m
    image: app:1
    instances:
    - cpu: "2"
      name: edge
    memory: 1536Mi
    pod:
      automountServiceAccountToken: false
      hostNetwork: true
      keepVolumeOwnership: true
      shareProcessNamespace: true
    podNamingRule: Combined
    provides:
      dns: 53/UDP
    service:
      headlessName: w
  kind: ControllerRevision
  metadata:
    annotations:
      podstead.dev/revisions: =11afffe0b42e,edge=6493d5a1d431
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/workload: w
    name: w-57ef28bc8d86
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
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-0
      podstead.dev/ordinal: "0"
      podstead.dev/revision: 11afffe0b42e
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
    resourceVersion: "23"
    uid: uid-6
  spec:
    automountServiceAccountToken: false
    containers:
    - image: app:1
      imagePullPolicy: IfNotPresent
      name: main
      ports:
      - containerPort: 53
        name: dns
        protocol: UDP
      resources:
        limits:
          memory: 1536Mi
        requests:
          cpu: 250m
          memory: 1536Mi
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
    hostNetwork: true
    hostname: w-0
    nodeName: node
    readinessGates:
    - conditionType: podstead.dev/serving
    restartPolicy: Always
    securityContext: {}
    shareProcessNamespace: true
    subdomain: w
    terminationGracePeriodSeconds: 30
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
      image: app:1
      imageID: repository@sha256:6170703a31
      lastState: {}
      name: main
      ready: true
      resources:
        limits:
          memory: 1536Mi
        requests:
          cpu: 250m
          memory: 1536Mi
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
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-1
      podstead.dev/ordinal: "1"
      podstead.dev/revision: 6493d5a1d431
      podstead.dev/routed: "true"
      podstead.dev/template: edge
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
    resourceVersion: "24"
    uid: uid-9
  spec:
    automountServiceAccountToken: false
    containers:
    - image: app:1
      imagePullPolicy: IfNotPresent
      name: main
      ports:
      - containerPort: 53
        name: dns
        protocol: UDP
      resources:
        limits:
          memory: 1536Mi
        requests:
          cpu: "2"
          memory: 1536Mi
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
    hostNetwork: true
    hostname: w-1
    nodeName: node
    readinessGates:
    - conditionType: podstead.dev/serving
    restartPolicy: Always
    securityContext: {}
    shareProcessNamespace: true
    subdomain: w
    terminationGracePeriodSeconds: 30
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
      image: app:1
      imageID: repository@sha256:6170703a31
      lastState: {}
      name: main
      ready: true
      resources:
        limits:
          memory: 1536Mi
        requests:
          cpu: "2"
          memory: 1536Mi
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
      uid: uid-4
    resourceVersion: "26"
    uid: uid-7
  spec:
    minAvailable: 50%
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
    resourceVersion: "8"
    uid: uid-8
  spec:
    clusterIP: None
    ports:
    - name: dns
      port: 53
      protocol: UDP
      targetPort: dns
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
    resourceVersion: "27"
    uid: uid-4
  spec:
    cpu: 250m
    image: app:1
    instances:
    - cpu: "2"
      name: edge
      replicas: 1
    memory: 1536Mi
    pod:
      automountServiceAccountToken: false
      disruptionBudget:
        minAvailable: 50%
      hostNetwork: true
      keepVolumeOwnership: true
      shareProcessNamespace: true
    podNamingRule: Combined
    provides:
      dns: 53/UDP
    replicas: 2
    rollout:
      inPlace: false
      manual: true
      paused: true
    service:
      headlessName: w
  status:
    assignments:
    - ordinals:
      - end: 0
        start: 0
      revision: 11afffe0b42e
    - ordinals:
      - end: 1
        start: 1
      revision: 6493d5a1d431
      template: edge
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
    revision: w-57ef28bc8d86
    revisionTime: "2030-01-01T00:00:00Z"
    selector: podstead.dev/workload=w
    updatedReplicas: 2
sequel:
- w-0 ends at revision 11afffe0b42e
- w-1 ends at revision 6493d5a1d431
