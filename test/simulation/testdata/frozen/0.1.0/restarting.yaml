# Frozen 2026-12-25, never to be edited. The keys in it were made for this file, and guard nothing.
now: "2030-01-01T00:02:23.044000Z"
objects:
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBkzCCATmgAwIBAgIUFPFKq8AcnyGie1jmn1TpkcbwXBMwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTIwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMxMDEwMTAwMDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTIwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEOiXnWhXp
      M6x9fUrR6OmhL0zxLU4v7oO45eTNzC482eH2og1OWu47nufE0rxZ4EQYeu2+cjx3
      Ovk2HSgR9ftTjqNFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFBunbQv11/4URmRNarx+gbDnHnMKMAoGCCqGSM49BAMCA0gA
      MEUCIH0q5K5iCtYXaVSkZeBUEv/+qNIYvGtrJoaeSwVNnqDtAiEAmvpZLQkB+WqV
      hEgPAJhxQNMCNmEyZNqmvX5kgFa/9NE=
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
      uid: uid-6
    resourceVersion: "19"
    uid: uid-19
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBkzCCATmgAwIBAgIUFPFKq8AcnyGie1jmn1TpkcbwXBMwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTIwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMxMDEwMTAwMDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTIwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEOiXnWhXp
      M6x9fUrR6OmhL0zxLU4v7oO45eTNzC482eH2og1OWu47nufE0rxZ4EQYeu2+cjx3
      Ovk2HSgR9ftTjqNFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFBunbQv11/4URmRNarx+gbDnHnMKMAoGCCqGSM49BAMCA0gA
      MEUCIH0q5K5iCtYXaVSkZeBUEv/+qNIYvGtrJoaeSwVNnqDtAiEAmvpZLQkB+WqV
      hEgPAJhxQNMCNmEyZNqmvX5kgFa/9NE=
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
      uid: uid-6
    resourceVersion: "16"
    uid: uid-16
- apiVersion: apps/v1
  data:
    cpu: "1"
    grants:
    - mountPath: /password
      name: password
      secret: password
    - mountPath: /tls
      name: tls
      rotation:
        command:
        - reload
        tolerates: reload
      secretClass: tls
    image: db:1
    memory: 1Gi
    pod: {}
    podNamingRule: Separated
    probes:
      readiness:
        tcpSocket:
          port: db
    provides:
      db: 5432
    sidecars:
    - cpu: 10m
      grants:
      - env:
          DSN: key
        name: dsn
        secret: dsn
      image: exporter:1
      memory: 16Mi
      name: exporter
    volumes:
    - mountPath: /data
      name: data
      size: 1Gi
  kind: ControllerRevision
  metadata:
    annotations:
      podstead.dev/revisions: =6685244a5c40
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/workload: w
    name: w-f32ecff7a2fd
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-7
    resourceVersion: "11"
    uid: uid-11
  revision: 1
- apiVersion: apps/v1
  data:
    cpu: "1"
    grants:
    - mountPath: /password
      name: password
      secret: password
    - mountPath: /tls
      name: tls
      rotation:
        command:
        - reload
        tolerates: reload
      secretClass: tls
    image: db:2
    memory: 1Gi
    pod: {}
    podNamingRule: Separated
    probes:
      readiness:
        tcpSocket:
          port: db
    provides:
      db: 5432
    sidecars:
    - cpu: 10m
      grants:
      - env:
          DSN: key
        name: dsn
        secret: dsn
      image: exporter:1
      memory: 16Mi
      name: exporter
    volumes:
    - mountPath: /data
      name: data
      size: 1Gi
  kind: ControllerRevision
  metadata:
    annotations:
      podstead.dev/revisions: =9c1d8f4bf5e1
    creationTimestamp: "2030-01-01T00:02:16Z"
    labels:
      podstead.dev/workload: w
    name: w-fd5d09cc03de
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-7
    resourceVersion: "56"
    uid: uid-56
  revision: 2
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses: null
    conditions: {}
    targetRef:
      name: w-1
      uid: uid-30
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: w
      podstead.dev/workload: w
    name: w-uid-14
    namespace: ns
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: w
      uid: uid-14
    resourceVersion: "85"
    uid: uid-18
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
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/instance: w-1
      podstead.dev/ordinal: "1"
      podstead.dev/workload: w
    name: data-w-1
    namespace: ns
    resourceVersion: "21"
    uid: uid-21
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
      podstead.dev/expires-at.cb748b2728c8ec4d7d0cd639c2918c0d: "2030-01-01T19:41:45Z"
      podstead.dev/optional-containers: exporter
      podstead.dev/record: '{"restarts":{"main":{"at":"2030-01-01T00:02:23Z","container":"container-39","image":"db:1"}},"grants":{"exporter.dsn":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        dsn"}},"main.password":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        password"}},"main.tls":{"has":{"written":"2030-01-01T00:00:00.172000Z","request":"4888123fc445d768","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:38:06Z","class":"tls","signer":"088b94cca441c9be","bundle":"0c31a3d8ad1c5a2e"}}}}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 2
    labels:
      podstead.dev/budgeted: "false"
      podstead.dev/instance: w-0
      podstead.dev/ordinal: "0"
      podstead.dev/revision: 9c1d8f4bf5e1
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
      uid: uid-7
    resourceVersion: "87"
    uid: uid-27
  spec:
    automountServiceAccountToken: false
    containers:
    - image: db:2
      imagePullPolicy: IfNotPresent
      name: main
      ports:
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
      - mountPath: /tls
        name: podstead-grant-28accd14a188
        readOnly: true
    - env:
      - name: DSN
        valueFrom:
          secretKeyRef:
            key: key
            name: w-0.exporter.dsn
      image: exporter:1
      imagePullPolicy: IfNotPresent
      name: exporter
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
    - name: podstead-grant-28accd14a188
      secret:
        defaultMode: 416
        secretName: w-0.main.tls
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:02:19Z"
      message: image changed
      reason: Draining
      status: "False"
      type: podstead.dev/serving
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:02:20Z"
      status: "False"
      type: Ready
    containerStatuses:
    - containerID: container-39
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
    - containerID: container-40
      image: exporter:1
      imageID: repository@sha256:6578706f727465723a31
      lastState: {}
      name: exporter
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
      podstead.dev/expires-at.cb748b2728c8ec4d7d0cd639c2918c0d: "2030-01-01T19:40:57Z"
      podstead.dev/optional-containers: exporter
      podstead.dev/record: '{"restarts":{"main":{"at":"2030-01-01T00:02:19Z","container":"container-34","image":"db:1"}},"grants":{"exporter.dsn":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        dsn"}},"main.password":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        password"}},"main.tls":{"has":{"written":"2030-01-01T00:00:00.172000Z","request":"a7e809b6b684c46c","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:37:09Z","class":"tls","signer":"088b94cca441c9be","bundle":"0c31a3d8ad1c5a2e"}}}}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 2
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-1
      podstead.dev/ordinal: "1"
      podstead.dev/revision: 9c1d8f4bf5e1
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
      uid: uid-7
    resourceVersion: "76"
    uid: uid-30
  spec:
    automountServiceAccountToken: false
    containers:
    - image: db:2
      imagePullPolicy: IfNotPresent
      name: main
      ports:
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
      - mountPath: /tls
        name: podstead-grant-28accd14a188
        readOnly: true
    - env:
      - name: DSN
        valueFrom:
          secretKeyRef:
            key: key
            name: w-1.exporter.dsn
      image: exporter:1
      imagePullPolicy: IfNotPresent
      name: exporter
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
    - name: podstead-grant-28accd14a188
      secret:
        defaultMode: 416
        secretName: w-1.main.tls
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:02:19Z"
      reason: InService
      status: "True"
      type: podstead.dev/serving
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:02:19Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: container-70
      image: db:2
      imageID: repository@sha256:64623a32
      lastState:
        terminated:
          containerID: container-34
          exitCode: 0
          finishedAt: null
          startedAt: null
      name: main
      ready: true
      resources:
        limits:
          memory: 1Gi
        requests:
          cpu: "1"
          memory: 1Gi
      restartCount: 1
      state:
        running:
          startedAt: "2030-01-01T00:02:19Z"
    - containerID: container-35
      image: exporter:1
      imageID: repository@sha256:6578706f727465723a31
      lastState: {}
      name: exporter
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
    observedGeneration: 2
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
      uid: uid-7
    resourceVersion: "82"
    uid: uid-13
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        podstead.dev/budgeted: "true"
        podstead.dev/workload: w
    unhealthyPodEvictionPolicy: IfHealthyBudget
  status:
    currentHealthy: 1
    desiredHealthy: 1
    disruptedPods:
      w-0: "2030-01-01T00:02:19Z"
    disruptionsAllowed: 0
    expectedPods: 2
    observedGeneration: 1
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: dsn
    namespace: ns
    resourceVersion: "5"
    uid: uid-5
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
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        dsn"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-0
      podstead.dev/workload: w
    name: w-0.exporter.dsn
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-7
    resourceVersion: "26"
    uid: uid-26
  type: Opaque
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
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
      uid: uid-7
    resourceVersion: "23"
    uid: uid-23
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVRlBGS3E4QWNueUdpZTFqbW4xVHBrY2J3WEJNd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFT2lYbldoWHAKTTZ4OWZVclI2T21oTDB6eExVNHY3b080NWVUTnpDNDgyZUgyb2cxT1d1NDdudWZFMHJ4WjRFUVlldTIrY2p4MwpPdmsySFNnUjlmdFRqcU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQnVuYlF2MTEvNFVSbVJOYXJ4K2diRG5Ibk1LTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lIMHE1SzVpQ3RZWGFWU2taZUJVRXYvK3FOSVl2R3RySm9hZVN3Vk5ucUR0QWlFQW12cFpMUWtCK1dxVgpoRWdQQUpoeFFOTUNObUV5Wk5xbXZYNWtnRmEvOU5FPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUNkakNDQWh5Z0F3SUJBZ0lVV3VXR2ZhMTNLT3B5Yk5ieURFN0MyaFBhUGlnd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURFd01USXpNemd3Tmxvd0VqRVFNQTRHQTFVRUF4TUhkeTB3SUhCdlpEQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSTJiRE1xSW9oS0owZ2VsZ2l2cGJCOGk0SFduWmpocW85MkkKQzdBNEU0SUZCUTBlZ2Z0U1RldWROTXNuTWRUQW1IeHVEbUkrcHl3cm5sVHpObnRGdGg2amdnRTZNSUlCTmpBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0hRWURWUjBsQkJZd0ZBWUlLd1lCQlFVSEF3RUdDQ3NHQVFVRkJ3TUNNQXdHCkExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVRzZkdEMvWFgvaFJHWkUxcXZINkJzT2NlY3dvd2dkVUcKQTFVZEVRU0J6VENCeW9JamR5MHdMbmN0YUdWaFpHeGxjM011Ym5NdWMzWmpMbU5zZFhOMFpYSXViRzlqWVd5QwpGWGN0TUM1M0xXaGxZV1JzWlhOekxtNXpMbk4yWTRJV2R5NXVjeTV6ZG1NdVkyeDFjM1JsY2k1c2IyTmhiSUlJCmR5NXVjeTV6ZG1PQ0gzY3RhR1ZoWkd4bGMzTXVibk11YzNaakxtTnNkWE4wWlhJdWJHOWpZV3lDRVhjdGFHVmgKWkd4bGMzTXVibk11YzNaamhqWnpjR2xtWm1VNkx5OWpiSFZ6ZEdWeUxteHZZMkZzTDI1ekwyNXpMM2R2Y210cwpiMkZrTDNjdlkyOXVkR0ZwYm1WeUwyMWhhVzR3Q2dZSUtvWkl6ajBFQXdJRFNBQXdSUUlnZmt3WXNXVU51L2NWCkUvVE9LVFc3Y2M5aGl6dlFrTXlMVlhaRFZlYlp5V3NDSVFEZ0RlWkIvcmNwWVQ2cjJET3J6QlczTEpDN0tJcU0KU3JVQ01wUTA1b252eGc9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUdBT2ZtMkVERWFoR0M1bXhyWDEyd3dHZDk1ZEdVa1pwcEpZbmp2UVdYR2dvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFalpzTXlvaWlFb25TQjZXQ0srbHNIeUxnZGFkbU9HcWozWWdMc0RnVGdnVUZEUjZCKzFKTgo2NTAweXljeDFNQ1lmRzRPWWo2bkxDdWVWUE0yZTBXMkhnPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.172000Z","request":"4888123fc445d768","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:38:06Z","class":"tls","signer":"088b94cca441c9be","bundle":"0c31a3d8ad1c5a2e"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-0
      podstead.dev/workload: w
    name: w-0.main.tls
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-7
    resourceVersion: "24"
    uid: uid-24
  type: Opaque
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        dsn"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/ignore-changes: "true"
      podstead.dev/instance: w-1
      podstead.dev/workload: w
    name: w-1.exporter.dsn
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-7
    resourceVersion: "29"
    uid: uid-29
  type: Opaque
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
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
      uid: uid-7
    resourceVersion: "25"
    uid: uid-25
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVRlBGS3E4QWNueUdpZTFqbW4xVHBrY2J3WEJNd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFT2lYbldoWHAKTTZ4OWZVclI2T21oTDB6eExVNHY3b080NWVUTnpDNDgyZUgyb2cxT1d1NDdudWZFMHJ4WjRFUVlldTIrY2p4MwpPdmsySFNnUjlmdFRqcU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQnVuYlF2MTEvNFVSbVJOYXJ4K2diRG5Ibk1LTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lIMHE1SzVpQ3RZWGFWU2taZUJVRXYvK3FOSVl2R3RySm9hZVN3Vk5ucUR0QWlFQW12cFpMUWtCK1dxVgpoRWdQQUpoeFFOTUNObUV5Wk5xbXZYNWtnRmEvOU5FPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUNkakNDQWh5Z0F3SUJBZ0lVWGtXNUNvUFFwVnpkUVlwNWltUTZLVFZYQTNJd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURFd01USXpNemN3T1Zvd0VqRVFNQTRHQTFVRUF4TUhkeTB4SUhCdlpEQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSXFEc0NFNVJ0eEQvM0FyZjZOVU1TQ1BHcG8yTldSOUtFK3EKcVZwdWREMmwzb3hXZzJyYy8vOFRPTlVOc1hCR2dWcjJxOS80NGRQdDRSdE04VUJCc0tDamdnRTZNSUlCTmpBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0hRWURWUjBsQkJZd0ZBWUlLd1lCQlFVSEF3RUdDQ3NHQVFVRkJ3TUNNQXdHCkExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVRzZkdEMvWFgvaFJHWkUxcXZINkJzT2NlY3dvd2dkVUcKQTFVZEVRU0J6VENCeW9JamR5MHhMbmN0YUdWaFpHeGxjM011Ym5NdWMzWmpMbU5zZFhOMFpYSXViRzlqWVd5QwpGWGN0TVM1M0xXaGxZV1JzWlhOekxtNXpMbk4yWTRJV2R5NXVjeTV6ZG1NdVkyeDFjM1JsY2k1c2IyTmhiSUlJCmR5NXVjeTV6ZG1PQ0gzY3RhR1ZoWkd4bGMzTXVibk11YzNaakxtTnNkWE4wWlhJdWJHOWpZV3lDRVhjdGFHVmgKWkd4bGMzTXVibk11YzNaamhqWnpjR2xtWm1VNkx5OWpiSFZ6ZEdWeUxteHZZMkZzTDI1ekwyNXpMM2R2Y210cwpiMkZrTDNjdlkyOXVkR0ZwYm1WeUwyMWhhVzR3Q2dZSUtvWkl6ajBFQXdJRFNBQXdSUUlnSlZoSUFhSFZTY3Q4CktJbmhHaUd1alZTR0xGRTlVeENEWjk4Qit2b29na0FDSVFEVFhZd2c2MHZiL0tlRmJRMG1HZjdHdzZjcjV2ZEEKL2ZtV2RZV3h6S0xFOXc9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUxCOWhqS1RuU1JRTGtFUU1mMHNBZHUxc0I4eUhkYVY3SnZleUo5MUtySzNvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFaW9Pd0lUbEczRVAvY0N0L28xUXhJSThhbWpZMVpIMG9UNnFwV201MFBhWGVqRmFEYXR6LwoveE00MVEyeGNFYUJXdmFyMy9qaDArM2hHMHp4UUVHd29BPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.172000Z","request":"a7e809b6b684c46c","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:37:09Z","class":"tls","signer":"088b94cca441c9be","bundle":"0c31a3d8ad1c5a2e"}'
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
      uid: uid-7
    resourceVersion: "28"
    uid: uid-28
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVRlBGS3E4QWNueUdpZTFqbW4xVHBrY2J3WEJNd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFT2lYbldoWHAKTTZ4OWZVclI2T21oTDB6eExVNHY3b080NWVUTnpDNDgyZUgyb2cxT1d1NDdudWZFMHJ4WjRFUVlldTIrY2p4MwpPdmsySFNnUjlmdFRqcU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQnVuYlF2MTEvNFVSbVJOYXJ4K2diRG5Ibk1LTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lIMHE1SzVpQ3RZWGFWU2taZUJVRXYvK3FOSVl2R3RySm9hZVN3Vk5ucUR0QWlFQW12cFpMUWtCK1dxVgpoRWdQQUpoeFFOTUNObUV5Wk5xbXZYNWtnRmEvOU5FPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVRlBGS3E4QWNueUdpZTFqbW4xVHBrY2J3WEJNd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFT2lYbldoWHAKTTZ4OWZVclI2T21oTDB6eExVNHY3b080NWVUTnpDNDgyZUgyb2cxT1d1NDdudWZFMHJ4WjRFUVlldTIrY2p4MwpPdmsySFNnUjlmdFRqcU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQnVuYlF2MTEvNFVSbVJOYXJ4K2diRG5Ibk1LTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lIMHE1SzVpQ3RZWGFWU2taZUJVRXYvK3FOSVl2R3RySm9hZVN3Vk5ucUR0QWlFQW12cFpMUWtCK1dxVgpoRWdQQUpoeFFOTUNObUV5Wk5xbXZYNWtnRmEvOU5FPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUdDVG5KQS83RWhhejRRRkNKck9HK3doL0QyeGxDUC9xOWlTYkVTOFdnZHBvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFT2lYbldoWHBNNng5ZlVyUjZPbWhMMHp4TFU0djdvTzQ1ZVROekM0ODJlSDJvZzFPV3U0NwpudWZFMHJ4WjRFUVlldTIrY2p4M092azJIU2dSOWZ0VGpnPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/generated: 088b94cca441c9be
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: ca
    namespace: podstead-system
    resourceVersion: "8"
    uid: uid-8
  type: kubernetes.io/tls
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVRlBGS3E4QWNueUdpZTFqbW4xVHBrY2J3WEJNd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFT2lYbldoWHAKTTZ4OWZVclI2T21oTDB6eExVNHY3b080NWVUTnpDNDgyZUgyb2cxT1d1NDdudWZFMHJ4WjRFUVlldTIrY2p4MwpPdmsySFNnUjlmdFRqcU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQnVuYlF2MTEvNFVSbVJOYXJ4K2diRG5Ibk1LTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lIMHE1SzVpQ3RZWGFWU2taZUJVRXYvK3FOSVl2R3RySm9hZVN3Vk5ucUR0QWlFQW12cFpMUWtCK1dxVgpoRWdQQUpoeFFOTUNObUV5Wk5xbXZYNWtnRmEvOU5FPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    since: MjAzMC0wMS0wMVQwMDowMDowMC4xMlo=
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVRlBGS3E4QWNueUdpZTFqbW4xVHBrY2J3WEJNd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFT2lYbldoWHAKTTZ4OWZVclI2T21oTDB6eExVNHY3b080NWVUTnpDNDgyZUgyb2cxT1d1NDdudWZFMHJ4WjRFUVlldTIrY2p4MwpPdmsySFNnUjlmdFRqcU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQnVuYlF2MTEvNFVSbVJOYXJ4K2diRG5Ibk1LTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lIMHE1SzVpQ3RZWGFWU2taZUJVRXYvK3FOSVl2R3RySm9hZVN3Vk5ucUR0QWlFQW12cFpMUWtCK1dxVgpoRWdQQUpoeFFOTUNObUV5Wk5xbXZYNWtnRmEvOU5FPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUdDVG5KQS83RWhhejRRRkNKck9HK3doL0QyeGxDUC9xOWlTYkVTOFdnZHBvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFT2lYbldoWHBNNng5ZlVyUjZPbWhMMHp4TFU0djdvTzQ1ZVROekM0ODJlSDJvZzFPV3U0NwpudWZFMHJ4WjRFUVlldTIrY2p4M092azJIU2dSOWZ0VGpnPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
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
      uid: uid-6
    resourceVersion: "9"
    uid: uid-9
  type: kubernetes.io/tls
- apiVersion: podstead.dev/v1alpha1
  kind: SecretClass
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    name: tls
    resourceVersion: "20"
    uid: uid-6
  spec:
    allowedNamespaces: {}
    autoTls:
      ca:
        autoGenerate: true
        secretName: ca
  status:
    authorityExpiresAt: "2031-01-01T00:00:00Z"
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
      uid: uid-7
    resourceVersion: "14"
    uid: uid-14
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
      uid: uid-7
    resourceVersion: "12"
    uid: uid-12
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
    generation: 2
    name: w
    namespace: ns
    resourceVersion: "83"
    uid: uid-7
  spec:
    cpu: "1"
    grants:
    - mountPath: /password
      name: password
      secret: password
    - mountPath: /tls
      name: tls
      rotation:
        command:
        - reload
        tolerates: reload
      secretClass: tls
    image: db:2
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
      db: 5432
    replicas: 2
    sidecars:
    - cpu: 10m
      grants:
      - env:
          DSN: key
        name: dsn
        secret: dsn
      image: exporter:1
      memory: 16Mi
      name: exporter
    volumes:
    - mountPath: /data
      name: data
      size: 1Gi
  status:
    assignments:
    - ordinals:
      - end: 0
        start: 0
      revision: 6685244a5c40
    - ordinals:
      - end: 1
        start: 1
      revision: 9c1d8f4bf5e1
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2030-01-01T00:02:16Z"
      message: 'w-0 is leaving its Services: image changed'
      observedGeneration: 2
      reason: RollingOut
      status: "False"
      type: Ready
    - lastTransitionTime: "2030-01-01T00:02:16Z"
      message: 'w-0 is leaving its Services: image changed'
      observedGeneration: 2
      reason: RollingOut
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
    - container: exporter
      name: dsn
    - container: main
      name: password
    - container: main
      expiresAt: "2030-01-01T23:37:09Z"
      name: tls
    lastProgressTime: "2030-01-01T00:02:19Z"
    observedGeneration: 2
    readyReplicas: 1
    replicas: 2
    revision: w-fd5d09cc03de
    revisionTime: "2030-01-01T00:02:16Z"
    selector: podstead.dev/workload=w
    updatedReplicas: 1
sequel:
- Pod/w-0 restarts main
- w-0 ends at revision 9c1d8f4bf5e1
- w-1 ends at revision 9c1d8f4bf5e1
