# Frozen 2026-12-25, never to be edited. The keys in it were made for this file, and guard nothing.
now: "2030-01-01T00:02:16.090000Z"
objects:
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBkjCCATmgAwIBAgIUJAXe71MgwOGxLsjhzRO9M+Tev5wwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTIwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMxMDEwMTAwMDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTIwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAERu5oYhbN
      Z/sKFx7Bqm4lfO4rZDevXUX3saEhWasy9cWJnykdCHn7XUQqyNhgRTOY5enYDlsh
      yOOzmJciQDvA/aNFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFN+WJx5WqVvWd2XzVVmO1ShtpwmUMAoGCCqGSM49BAMCA0cA
      MEQCIA6CMvhivda738XetdxzkNkOcLnOI3CB4BK2bUcSdN1cAiBfKtCFPDB/bAHo
      1Cc6FKyW+NP2gZU8KuQ8t8+Pj7RKHQ==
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
      MIIBkjCCATmgAwIBAgIUJAXe71MgwOGxLsjhzRO9M+Tev5wwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTIwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMxMDEwMTAwMDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTIwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAERu5oYhbN
      Z/sKFx7Bqm4lfO4rZDevXUX3saEhWasy9cWJnykdCHn7XUQqyNhgRTOY5enYDlsh
      yOOzmJciQDvA/aNFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFN+WJx5WqVvWd2XzVVmO1ShtpwmUMAoGCCqGSM49BAMCA0cA
      MEQCIA6CMvhivda738XetdxzkNkOcLnOI3CB4BK2bUcSdN1cAiBfKtCFPDB/bAHo
      1Cc6FKyW+NP2gZU8KuQ8t8+Pj7RKHQ==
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
    memory: 2Gi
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
      podstead.dev/revisions: =598fef01da0c
    creationTimestamp: "2030-01-01T00:02:16Z"
    labels:
      podstead.dev/workload: w
    name: w-a7fdbe56ae80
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
    resourceVersion: "50"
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
        password"}},"main.tls":{"has":{"written":"2030-01-01T00:00:00.172000Z","request":"8be43ea0a29c25bf","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:38:06Z","class":"tls","signer":"5c894a24379c3d10","bundle":"85e26cd07f7d0b72"}}}}'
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
      podstead.dev/record: '{"resizingSince":"2030-01-01T00:02:16Z","availableAs":"container-34","grants":{"exporter.dsn":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        dsn"}},"main.password":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        password"}},"main.tls":{"has":{"written":"2030-01-01T00:00:00.172000Z","request":"f453af863e1cbc72","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:37:09Z","class":"tls","signer":"5c894a24379c3d10","bundle":"85e26cd07f7d0b72"}}}}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-1
      podstead.dev/ordinal: "1"
      podstead.dev/revision: 598fef01da0c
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
    resourceVersion: "57"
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
      lastTransitionTime: "2030-01-01T00:00:00Z"
      reason: InService
      status: "True"
      type: podstead.dev/serving
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:00Z"
      status: "True"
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
    resourceVersion: "53"
    uid: uid-13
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVSkFYZTcxTWd3T0d4THNqaHpSTzlNK1RldjV3d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFUnU1b1loYk4KWi9zS0Z4N0JxbTRsZk80clpEZXZYVVgzc2FFaFdhc3k5Y1dKbnlrZENIbjdYVVFxeU5oZ1JUT1k1ZW5ZRGxzaAp5T096bUpjaVFEdkEvYU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGTitXSng1V3FWdldkMlh6VlZtTzFTaHRwd21VTUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lBNkNNdmhpdmRhNzM4WGV0ZHh6a05rT2NMbk9JM0NCNEJLMmJVY1NkTjFjQWlCZkt0Q0ZQREIvYkFIbwoxQ2M2Rkt5VytOUDJnWlU4S3VROHQ4K1BqN1JLSFE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUNkVENDQWh1Z0F3SUJBZ0lUVUNWZ1hJZUN6bzE4SFlGaUk5dU84dllkTGpBS0JnZ3Foa2pPUFFRREFqQW0KTVNRd0lnWURWUVFERXh0MGJITWdNakF6TUMwd01TMHdNVlF3TURvd01Eb3dNQzR4TWpBd0hoY05Namt4TWpNeApNak13TURBd1doY05NekF3TVRBeE1qTXpPREEyV2pBU01SQXdEZ1lEVlFRREV3ZDNMVEFnY0c5a01Ga3dFd1lICktvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRFFnQUVwNHBEbjVGaWcwZjBocjFNWGV3NjE5YWcxMWNPejhsR05uc3AKdm9rSkZnbzhqY1BwY1g4eXlnK1Bhc1pIN3pPZ3lJRy9hM1NxZk1MZlUrR1FnV1VBSWFPQ0FUb3dnZ0UyTUE0RwpBMVVkRHdFQi93UUVBd0lIZ0RBZEJnTlZIU1VFRmpBVUJnZ3JCZ0VGQlFjREFRWUlLd1lCQlFVSEF3SXdEQVlEClZSMFRBUUgvQkFJd0FEQWZCZ05WSFNNRUdEQVdnQlRmbGljZVZxbGIxbmRsODFWWmp0VW9iYWNKbERDQjFRWUQKVlIwUkJJSE5NSUhLZ2lOM0xUQXVkeTFvWldGa2JHVnpjeTV1Y3k1emRtTXVZMngxYzNSbGNpNXNiMk5oYklJVgpkeTB3TG5jdGFHVmhaR3hsYzNNdWJuTXVjM1pqZ2haM0xtNXpMbk4yWXk1amJIVnpkR1Z5TG14dlkyRnNnZ2gzCkxtNXpMbk4yWTRJZmR5MW9aV0ZrYkdWemN5NXVjeTV6ZG1NdVkyeDFjM1JsY2k1c2IyTmhiSUlSZHkxb1pXRmsKYkdWemN5NXVjeTV6ZG1PR05uTndhV1ptWlRvdkwyTnNkWE4wWlhJdWJHOWpZV3d2Ym5NdmJuTXZkMjl5YTJ4dgpZV1F2ZHk5amIyNTBZV2x1WlhJdmJXRnBiakFLQmdncWhrak9QUVFEQWdOSUFEQkZBaUVBa0g2TXJ5ZXZmRnFuCnFNUlZJaXBvNXY0Z2ZxTjdLZk43NEsxQVdkR2hWZ2tDSUNUc1ZOWStZcEtpT2xkU0YzWnp5LzBkdWNuSFpUTEwKY1o0YW5RaDJ5bVFqCi0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSVBXdS9RZXhGcnZtTzVWZnJ0YkR0cUZCSzVOYVFRTWNGcWpRbUtJeXFpODVvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFcDRwRG41RmlnMGYwaHIxTVhldzYxOWFnMTFjT3o4bEdObnNwdm9rSkZnbzhqY1BwY1g4eQp5ZytQYXNaSDd6T2d5SUcvYTNTcWZNTGZVK0dRZ1dVQUlRPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.172000Z","request":"8be43ea0a29c25bf","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:38:06Z","class":"tls","signer":"5c894a24379c3d10","bundle":"85e26cd07f7d0b72"}'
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVSkFYZTcxTWd3T0d4THNqaHpSTzlNK1RldjV3d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFUnU1b1loYk4KWi9zS0Z4N0JxbTRsZk80clpEZXZYVVgzc2FFaFdhc3k5Y1dKbnlrZENIbjdYVVFxeU5oZ1JUT1k1ZW5ZRGxzaAp5T096bUpjaVFEdkEvYU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGTitXSng1V3FWdldkMlh6VlZtTzFTaHRwd21VTUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lBNkNNdmhpdmRhNzM4WGV0ZHh6a05rT2NMbk9JM0NCNEJLMmJVY1NkTjFjQWlCZkt0Q0ZQREIvYkFIbwoxQ2M2Rkt5VytOUDJnWlU4S3VROHQ4K1BqN1JLSFE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUNkakNDQWh5Z0F3SUJBZ0lVTW5JNGNCOVhBKytaTk9vUjhZcnBRNlJjQi9Fd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURFd01USXpNemN3T1Zvd0VqRVFNQTRHQTFVRUF4TUhkeTB4SUhCdlpEQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCT3hXKy8yUWhRSWI0TExhOGR3cWhkUndxNGtrSDRjbjl5RXUKV3JVbnR4T1d1MU1YMFkwejFrc2hrUmYwaFFNRnZZa00xL3RXQWtpRmRUWnZDVjZCOWsyamdnRTZNSUlCTmpBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0hRWURWUjBsQkJZd0ZBWUlLd1lCQlFVSEF3RUdDQ3NHQVFVRkJ3TUNNQXdHCkExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVMzVZbkhsYXBXOVozWmZOVldZN1ZLRzJuQ1pRd2dkVUcKQTFVZEVRU0J6VENCeW9JamR5MHhMbmN0YUdWaFpHeGxjM011Ym5NdWMzWmpMbU5zZFhOMFpYSXViRzlqWVd5QwpGWGN0TVM1M0xXaGxZV1JzWlhOekxtNXpMbk4yWTRJV2R5NXVjeTV6ZG1NdVkyeDFjM1JsY2k1c2IyTmhiSUlJCmR5NXVjeTV6ZG1PQ0gzY3RhR1ZoWkd4bGMzTXVibk11YzNaakxtTnNkWE4wWlhJdWJHOWpZV3lDRVhjdGFHVmgKWkd4bGMzTXVibk11YzNaamhqWnpjR2xtWm1VNkx5OWpiSFZ6ZEdWeUxteHZZMkZzTDI1ekwyNXpMM2R2Y210cwpiMkZrTDNjdlkyOXVkR0ZwYm1WeUwyMWhhVzR3Q2dZSUtvWkl6ajBFQXdJRFNBQXdSUUlnTFhYcmpaQkk1TVRmCnRkVGVoNXRLQjhnMVJHMlRob3V2QXJXckNUZmh6VVlDSVFENkZ2cGlLY2lsekV4L2g3ZzhLS0tJMEhJVHEzRVYKOU9JUDRMZi9SWmpQb0E9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUl6K2ZXWDM4NzdGc1RuaUUyaG9EUlk4WityZ1hrblhOTCszcEdsWlVGQWxvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFN0ZiNy9aQ0ZBaHZnc3RyeDNDcUYxSENyaVNRZmh5ZjNJUzVhdFNlM0U1YTdVeGZSalRQVwpTeUdSRi9TRkF3VzlpUXpYKzFZQ1NJVjFObThKWG9IMlRRPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.172000Z","request":"f453af863e1cbc72","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:37:09Z","class":"tls","signer":"5c894a24379c3d10","bundle":"85e26cd07f7d0b72"}'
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVSkFYZTcxTWd3T0d4THNqaHpSTzlNK1RldjV3d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFUnU1b1loYk4KWi9zS0Z4N0JxbTRsZk80clpEZXZYVVgzc2FFaFdhc3k5Y1dKbnlrZENIbjdYVVFxeU5oZ1JUT1k1ZW5ZRGxzaAp5T096bUpjaVFEdkEvYU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGTitXSng1V3FWdldkMlh6VlZtTzFTaHRwd21VTUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lBNkNNdmhpdmRhNzM4WGV0ZHh6a05rT2NMbk9JM0NCNEJLMmJVY1NkTjFjQWlCZkt0Q0ZQREIvYkFIbwoxQ2M2Rkt5VytOUDJnWlU4S3VROHQ4K1BqN1JLSFE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVSkFYZTcxTWd3T0d4THNqaHpSTzlNK1RldjV3d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFUnU1b1loYk4KWi9zS0Z4N0JxbTRsZk80clpEZXZYVVgzc2FFaFdhc3k5Y1dKbnlrZENIbjdYVVFxeU5oZ1JUT1k1ZW5ZRGxzaAp5T096bUpjaVFEdkEvYU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGTitXSng1V3FWdldkMlh6VlZtTzFTaHRwd21VTUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lBNkNNdmhpdmRhNzM4WGV0ZHh6a05rT2NMbk9JM0NCNEJLMmJVY1NkTjFjQWlCZkt0Q0ZQREIvYkFIbwoxQ2M2Rkt5VytOUDJnWlU4S3VROHQ4K1BqN1JLSFE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUlYb3pTR2VMWEVka1hvOGtyT0Y5N0g0OU1sMWNtK3M1TFEwRlJqYnp0bUFvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFUnU1b1loYk5aL3NLRng3QnFtNGxmTzRyWkRldlhVWDNzYUVoV2FzeTljV0pueWtkQ0huNwpYVVFxeU5oZ1JUT1k1ZW5ZRGxzaHlPT3ptSmNpUUR2QS9RPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/generated: 5c894a24379c3d10
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: ca
    namespace: podstead-system
    resourceVersion: "8"
    uid: uid-8
  type: kubernetes.io/tls
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVSkFYZTcxTWd3T0d4THNqaHpSTzlNK1RldjV3d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFUnU1b1loYk4KWi9zS0Z4N0JxbTRsZk80clpEZXZYVVgzc2FFaFdhc3k5Y1dKbnlrZENIbjdYVVFxeU5oZ1JUT1k1ZW5ZRGxzaAp5T096bUpjaVFEdkEvYU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGTitXSng1V3FWdldkMlh6VlZtTzFTaHRwd21VTUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lBNkNNdmhpdmRhNzM4WGV0ZHh6a05rT2NMbk9JM0NCNEJLMmJVY1NkTjFjQWlCZkt0Q0ZQREIvYkFIbwoxQ2M2Rkt5VytOUDJnWlU4S3VROHQ4K1BqN1JLSFE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    since: MjAzMC0wMS0wMVQwMDowMDowMC4xMlo=
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVSkFYZTcxTWd3T0d4THNqaHpSTzlNK1RldjV3d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFUnU1b1loYk4KWi9zS0Z4N0JxbTRsZk80clpEZXZYVVgzc2FFaFdhc3k5Y1dKbnlrZENIbjdYVVFxeU5oZ1JUT1k1ZW5ZRGxzaAp5T096bUpjaVFEdkEvYU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGTitXSng1V3FWdldkMlh6VlZtTzFTaHRwd21VTUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lBNkNNdmhpdmRhNzM4WGV0ZHh6a05rT2NMbk9JM0NCNEJLMmJVY1NkTjFjQWlCZkt0Q0ZQREIvYkFIbwoxQ2M2Rkt5VytOUDJnWlU4S3VROHQ4K1BqN1JLSFE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUlYb3pTR2VMWEVka1hvOGtyT0Y5N0g0OU1sMWNtK3M1TFEwRlJqYnp0bUFvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFUnU1b1loYk5aL3NLRng3QnFtNGxmTzRyWkRldlhVWDNzYUVoV2FzeTljV0pueWtkQ0huNwpYVVFxeU5oZ1JUT1k1ZW5ZRGxzaHlPT3ptSmNpUUR2QS9RPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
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
    resourceVersion: "58"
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
    memory: 2Gi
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
    availableReplicas: 2
    conditions:
    - lastTransitionTime: "2030-01-01T00:02:16Z"
      message: 'w-1 is to be updated: memory changed'
      observedGeneration: 2
      reason: RollingOut
      status: "False"
      type: Ready
    - lastTransitionTime: "2030-01-01T00:02:16Z"
      message: 'w-1 is to be updated: memory changed'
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
    lastProgressTime: "2030-01-01T00:02:16Z"
    observedGeneration: 2
    readyReplicas: 2
    replicas: 2
    revision: w-a7fdbe56ae80
    revisionTime: "2030-01-01T00:02:16Z"
    selector: podstead.dev/workload=w
    updatedReplicas: 0
sequel:
- w-0 ends at revision 598fef01da0c
- w-1 ends at revision 598fef01da0c
