# Frozen 2026-12-25, never to be edited. The keys in it were made for this file, and guard nothing.
now: "2030-01-01T00:02:21.116000Z"
objects:
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBkjCCATmgAwIBAgIUdgwSSs1adJJki7Wo4b/ysLt86W8wCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTIwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMxMDEwMTAwMDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTIwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEVEQ4k82o
      cKhahn2+H/PLebebT9qTQVlhNypfbTp4LNvglKKm99OjqViQXqT+Th5Bn6kWOdxW
      x5aXvjXH62ApRaNFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFEywT0FtrGh1M7NdQBMbyzcEXwxaMAoGCCqGSM49BAMCA0cA
      MEQCIEknMTV4O3J/mDF6lGPjyPZ7pq+iRZTnpPrLQyL1HxuJAiA9YLfKsZk34+15
      twNBe1NMbXHVGPdCfGipiBhuSb9Z1Q==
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
      MIIBkjCCATmgAwIBAgIUdgwSSs1adJJki7Wo4b/ysLt86W8wCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTIwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMxMDEwMTAwMDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTIwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEVEQ4k82o
      cKhahn2+H/PLebebT9qTQVlhNypfbTp4LNvglKKm99OjqViQXqT+Th5Bn6kWOdxW
      x5aXvjXH62ApRaNFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFEywT0FtrGh1M7NdQBMbyzcEXwxaMAoGCCqGSM49BAMCA0cA
      MEQCIEknMTV4O3J/mDF6lGPjyPZ7pq+iRZTnpPrLQyL1HxuJAiA9YLfKsZk34+15
      twNBe1NMbXHVGPdCfGipiBhuSb9Z1Q==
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
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses: null
    conditions: {}
    targetRef:
      name: w-0
      uid: uid-27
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
    resourceVersion: "61"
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
      podstead.dev/record: '{"grants":{"exporter.dsn":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        dsn"}},"main.password":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        password"}},"main.tls":{"has":{"written":"2030-01-01T00:00:00.172000Z","request":"cbf102fc2571a4f4","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:38:06Z","class":"tls","signer":"bafdc0b17ec9da90","bundle":"e045bceb5af8a2db"}}}}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-0
      podstead.dev/ordinal: "0"
      podstead.dev/revision: 6685244a5c40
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
    resourceVersion: "51"
    uid: uid-27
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
      lastTransitionTime: "2030-01-01T00:00:00Z"
      reason: InService
      status: "True"
      type: podstead.dev/serving
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:00Z"
      status: "True"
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
      podstead.dev/record: '{"grants":{"exporter.dsn":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        dsn"}},"main.password":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        password"},"delivery":{"version":"2030-01-01T00:02:21.030000Z","stage":"reading","at":"2030-01-01T00:02:21.109000Z"}},"main.tls":{"has":{"written":"2030-01-01T00:00:00.172000Z","request":"604db70f06b4163e","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:37:09Z","class":"tls","signer":"bafdc0b17ec9da90","bundle":"e045bceb5af8a2db"}}}}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/budgeted: "false"
      podstead.dev/instance: w-1
      podstead.dev/ordinal: "1"
      podstead.dev/revision: 6685244a5c40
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
    resourceVersion: "66"
    uid: uid-30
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
      lastTransitionTime: "2030-01-01T00:02:18Z"
      message: grant password of main changed
      reason: Draining
      status: "False"
      type: podstead.dev/serving
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:02:18Z"
      status: "False"
      type: Ready
    containerStatuses:
    - containerID: container-34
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
      uid: uid-7
    resourceVersion: "62"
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
      w-1: "2030-01-01T00:02:18Z"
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
    key: bmV3
  kind: Secret
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: password
    namespace: ns
    resourceVersion: "55"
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVZGd3U1NzMWFkSkpraTdXbzRiL3lzTHQ4Nlc4d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFVkVRNGs4Mm8KY0toYWhuMitIL1BMZWJlYlQ5cVRRVmxoTnlwZmJUcDRMTnZnbEtLbTk5T2pxVmlRWHFUK1RoNUJuNmtXT2R4Vwp4NWFYdmpYSDYyQXBSYU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGRXl3VDBGdHJHaDFNN05kUUJNYnl6Y0VYd3hhTUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFa25NVFY0TzNKL21ERjZsR1BqeVBaN3BxK2lSWlRucFByTFF5TDFIeHVKQWlBOVlMZktzWmszNCsxNQp0d05CZTFOTWJYSFZHUGRDZkdpcGlCaHVTYjlaMVE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUNkakNDQWh5Z0F3SUJBZ0lVQ1cwdDNORGptd1ZyUEtGMXZaeXk1TjZBT3Ewd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURFd01USXpNemd3Tmxvd0VqRVFNQTRHQTFVRUF4TUhkeTB3SUhCdlpEQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCS2xOMzNvWXhTRUdHa2FoS3dXb3RXT2Fxb0pTcUp3eGRaQmYKZENFdjdWbE1vNkhJeVRXeE1GYXlxQ2FGdndjRU51aitKRU85QmxxOGxsMzcvSEZVK01lamdnRTZNSUlCTmpBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0hRWURWUjBsQkJZd0ZBWUlLd1lCQlFVSEF3RUdDQ3NHQVFVRkJ3TUNNQXdHCkExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVVExCUFFXMnNhSFV6czExQUV4dkxOd1JmREZvd2dkVUcKQTFVZEVRU0J6VENCeW9JamR5MHdMbmN0YUdWaFpHeGxjM011Ym5NdWMzWmpMbU5zZFhOMFpYSXViRzlqWVd5QwpGWGN0TUM1M0xXaGxZV1JzWlhOekxtNXpMbk4yWTRJV2R5NXVjeTV6ZG1NdVkyeDFjM1JsY2k1c2IyTmhiSUlJCmR5NXVjeTV6ZG1PQ0gzY3RhR1ZoWkd4bGMzTXVibk11YzNaakxtTnNkWE4wWlhJdWJHOWpZV3lDRVhjdGFHVmgKWkd4bGMzTXVibk11YzNaamhqWnpjR2xtWm1VNkx5OWpiSFZ6ZEdWeUxteHZZMkZzTDI1ekwyNXpMM2R2Y210cwpiMkZrTDNjdlkyOXVkR0ZwYm1WeUwyMWhhVzR3Q2dZSUtvWkl6ajBFQXdJRFNBQXdSUUlnVEx6WW1ESWc3MnJYClNoMURkZWtLTUhXUGJQM3lNeUpUU3I2LzNUV0w0RVVDSVFDQy9xaTdLRXNMejN4VncyQktJZzFwVGlHd2hQY3IKQ2ZBVDlCQTRHSEJ4Y2c9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSU1yRUs1TFpzbVlIUFRpT2ZuZElzMGhtL3VYWlN3dnFWUkJHaEhaV1pYakhvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFcVUzZmVoakZJUVlhUnFFckJhaTFZNXFxZ2xLb25ERjFrRjkwSVMvdFdVeWpvY2pKTmJFdwpWcktvSm9XL0J3UTI2UDRrUTcwR1dyeVdYZnY4Y1ZUNHh3PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.172000Z","request":"cbf102fc2571a4f4","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:38:06Z","class":"tls","signer":"bafdc0b17ec9da90","bundle":"e045bceb5af8a2db"}'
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
    key: bmV3
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:02:21.030000Z","source":"Secret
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
    resourceVersion: "65"
    uid: uid-25
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVZGd3U1NzMWFkSkpraTdXbzRiL3lzTHQ4Nlc4d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFVkVRNGs4Mm8KY0toYWhuMitIL1BMZWJlYlQ5cVRRVmxoTnlwZmJUcDRMTnZnbEtLbTk5T2pxVmlRWHFUK1RoNUJuNmtXT2R4Vwp4NWFYdmpYSDYyQXBSYU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGRXl3VDBGdHJHaDFNN05kUUJNYnl6Y0VYd3hhTUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFa25NVFY0TzNKL21ERjZsR1BqeVBaN3BxK2lSWlRucFByTFF5TDFIeHVKQWlBOVlMZktzWmszNCsxNQp0d05CZTFOTWJYSFZHUGRDZkdpcGlCaHVTYjlaMVE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUNkekNDQWh5Z0F3SUJBZ0lVSmZGTU5KU0l2K2xUdHhEWTZ2ck05RzNRNGlVd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURFd01USXpNemN3T1Zvd0VqRVFNQTRHQTFVRUF4TUhkeTB4SUhCdlpEQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCTWorSFB0QkJncDlNZkpydGVyZkFldnI3aFgrUEJZbkhZVFMKR0UxNHQ1VjZ2bDFrNGhWdGVpY2VGM21NVmpHSjJ0WTV0MmNlbkVVbEMzckxZcEUwSDIyamdnRTZNSUlCTmpBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0hRWURWUjBsQkJZd0ZBWUlLd1lCQlFVSEF3RUdDQ3NHQVFVRkJ3TUNNQXdHCkExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVVExCUFFXMnNhSFV6czExQUV4dkxOd1JmREZvd2dkVUcKQTFVZEVRU0J6VENCeW9JamR5MHhMbmN0YUdWaFpHeGxjM011Ym5NdWMzWmpMbU5zZFhOMFpYSXViRzlqWVd5QwpGWGN0TVM1M0xXaGxZV1JzWlhOekxtNXpMbk4yWTRJV2R5NXVjeTV6ZG1NdVkyeDFjM1JsY2k1c2IyTmhiSUlJCmR5NXVjeTV6ZG1PQ0gzY3RhR1ZoWkd4bGMzTXVibk11YzNaakxtTnNkWE4wWlhJdWJHOWpZV3lDRVhjdGFHVmgKWkd4bGMzTXVibk11YzNaamhqWnpjR2xtWm1VNkx5OWpiSFZ6ZEdWeUxteHZZMkZzTDI1ekwyNXpMM2R2Y210cwpiMkZrTDNjdlkyOXVkR0ZwYm1WeUwyMWhhVzR3Q2dZSUtvWkl6ajBFQXdJRFNRQXdSZ0loQU5QMmtPaDlVOHM3ClZhajFmSXY0L2doZEhPUElYL2lMWkxWaUc0RmZxYkJKQWlFQTJNeGlpK2xXRGJnV21QTElGZG0wSk5FUFhYNFgKNDhjYVgrMUduTkIrSWVNPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUJZZUNYSVRXS0xRaFVXOUYvZnl5aTBQeXE0dm9vUmdEeEY5UEV4S2l6UjNvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFeVA0YyswRUdDbjB4OG11MTZ0OEI2K3Z1RmY0OEZpY2RoTklZVFhpM2xYcStYV1RpRlcxNgpKeDRYZVl4V01ZbmExam0zWng2Y1JTVUxlc3Rpa1RRZmJRPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.172000Z","request":"604db70f06b4163e","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:37:09Z","class":"tls","signer":"bafdc0b17ec9da90","bundle":"e045bceb5af8a2db"}'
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVZGd3U1NzMWFkSkpraTdXbzRiL3lzTHQ4Nlc4d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFVkVRNGs4Mm8KY0toYWhuMitIL1BMZWJlYlQ5cVRRVmxoTnlwZmJUcDRMTnZnbEtLbTk5T2pxVmlRWHFUK1RoNUJuNmtXT2R4Vwp4NWFYdmpYSDYyQXBSYU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGRXl3VDBGdHJHaDFNN05kUUJNYnl6Y0VYd3hhTUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFa25NVFY0TzNKL21ERjZsR1BqeVBaN3BxK2lSWlRucFByTFF5TDFIeHVKQWlBOVlMZktzWmszNCsxNQp0d05CZTFOTWJYSFZHUGRDZkdpcGlCaHVTYjlaMVE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVZGd3U1NzMWFkSkpraTdXbzRiL3lzTHQ4Nlc4d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFVkVRNGs4Mm8KY0toYWhuMitIL1BMZWJlYlQ5cVRRVmxoTnlwZmJUcDRMTnZnbEtLbTk5T2pxVmlRWHFUK1RoNUJuNmtXT2R4Vwp4NWFYdmpYSDYyQXBSYU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGRXl3VDBGdHJHaDFNN05kUUJNYnl6Y0VYd3hhTUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFa25NVFY0TzNKL21ERjZsR1BqeVBaN3BxK2lSWlRucFByTFF5TDFIeHVKQWlBOVlMZktzWmszNCsxNQp0d05CZTFOTWJYSFZHUGRDZkdpcGlCaHVTYjlaMVE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSU1xSkNFc1g1NTRqNjV3ZHBIZ1pmNmRXTTRrMjF6cUZ4UTlPb01KaFRCek1vQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFVkVRNGs4Mm9jS2hhaG4yK0gvUExlYmViVDlxVFFWbGhOeXBmYlRwNExOdmdsS0ttOTlPagpxVmlRWHFUK1RoNUJuNmtXT2R4V3g1YVh2alhINjJBcFJRPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/generated: bafdc0b17ec9da90
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: ca
    namespace: podstead-system
    resourceVersion: "8"
    uid: uid-8
  type: kubernetes.io/tls
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVZGd3U1NzMWFkSkpraTdXbzRiL3lzTHQ4Nlc4d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFVkVRNGs4Mm8KY0toYWhuMitIL1BMZWJlYlQ5cVRRVmxoTnlwZmJUcDRMTnZnbEtLbTk5T2pxVmlRWHFUK1RoNUJuNmtXT2R4Vwp4NWFYdmpYSDYyQXBSYU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGRXl3VDBGdHJHaDFNN05kUUJNYnl6Y0VYd3hhTUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFa25NVFY0TzNKL21ERjZsR1BqeVBaN3BxK2lSWlRucFByTFF5TDFIeHVKQWlBOVlMZktzWmszNCsxNQp0d05CZTFOTWJYSFZHUGRDZkdpcGlCaHVTYjlaMVE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    since: MjAzMC0wMS0wMVQwMDowMDowMC4xMlo=
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVZGd3U1NzMWFkSkpraTdXbzRiL3lzTHQ4Nlc4d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFVkVRNGs4Mm8KY0toYWhuMitIL1BMZWJlYlQ5cVRRVmxoTnlwZmJUcDRMTnZnbEtLbTk5T2pxVmlRWHFUK1RoNUJuNmtXT2R4Vwp4NWFYdmpYSDYyQXBSYU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGRXl3VDBGdHJHaDFNN05kUUJNYnl6Y0VYd3hhTUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFa25NVFY0TzNKL21ERjZsR1BqeVBaN3BxK2lSWlRucFByTFF5TDFIeHVKQWlBOVlMZktzWmszNCsxNQp0d05CZTFOTWJYSFZHUGRDZkdpcGlCaHVTYjlaMVE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSU1xSkNFc1g1NTRqNjV3ZHBIZ1pmNmRXTTRrMjF6cUZ4UTlPb01KaFRCek1vQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFVkVRNGs4Mm9jS2hhaG4yK0gvUExlYmViVDlxVFFWbGhOeXBmYlRwNExOdmdsS0ttOTlPagpxVmlRWHFUK1RoNUJuNmtXT2R4V3g1YVh2alhINjJBcFJRPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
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
    generation: 1
    name: w
    namespace: ns
    resourceVersion: "64"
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
      - end: 1
        start: 0
      revision: 6685244a5c40
    availableReplicas: 1
    conditions:
    - lastTransitionTime: "2030-01-01T00:02:18Z"
      message: 'w-1 is leaving its Services: grant password of main changed'
      observedGeneration: 1
      reason: RollingOut
      status: "False"
      type: Ready
    - lastTransitionTime: "2030-01-01T00:02:16Z"
      message: 'w-1 is leaving its Services: grant password of main changed'
      observedGeneration: 1
      reason: RollingOut
      status: "True"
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
    - container: exporter
      name: dsn
    - container: main
      name: password
      pending: 2
    - container: main
      expiresAt: "2030-01-01T23:37:09Z"
      name: tls
    lastProgressTime: "2030-01-01T00:02:16Z"
    observedGeneration: 1
    readyReplicas: 1
    replicas: 2
    revision: w-f32ecff7a2fd
    revisionTime: "2030-01-01T00:00:00Z"
    selector: podstead.dev/workload=w
    updatedReplicas: 2
sequel:
- Pod/w-0 restarts main
- Pod/w-1 restarts main
- Secret/w-0.main.password gets new content
- w-0 ends at revision 6685244a5c40
- w-1 ends at revision 6685244a5c40
