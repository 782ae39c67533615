# Frozen 2026-12-25, never to be edited. The keys in it were made for this file, and guard nothing.
now: "2030-01-01T00:02:19.130000Z"
objects:
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBlDCCATmgAwIBAgIUGZtRGceC0PgpTqZNuQ/lMGuTEOIwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTIwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMxMDEwMTAwMDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTIwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE2cTlUFic
      o0GQXhfrQDOByi71388BvSO1Sburp6ZnYkgKkHDmXSthkDlxBz2tSk5zWE17tRVk
      I6fw+DC8lVKi1qNFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFIqo3mfPMTpMyMPzDhes3dSNia/FMAoGCCqGSM49BAMCA0kA
      MEYCIQD4vh0Y41D1jm0a005DuVtTsspY6slm5oVBtWRmf0vmQQIhAIdBSZv6vmha
      ep05e+p+MewcfTTqP0VmiUK3axcDdGBL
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
      MIIBlDCCATmgAwIBAgIUGZtRGceC0PgpTqZNuQ/lMGuTEOIwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTIwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMxMDEwMTAwMDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTIwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE2cTlUFic
      o0GQXhfrQDOByi71388BvSO1Sburp6ZnYkgKkHDmXSthkDlxBz2tSk5zWE17tRVk
      I6fw+DC8lVKi1qNFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFIqo3mfPMTpMyMPzDhes3dSNia/FMAoGCCqGSM49BAMCA0kA
      MEYCIQD4vh0Y41D1jm0a005DuVtTsspY6slm5oVBtWRmf0vmQQIhAIdBSZv6vmha
      ep05e+p+MewcfTTqP0VmiUK3axcDdGBL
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
  - addresses:
    - 192.0.2.1
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node
    targetRef:
      kind: Pod
      name: w-0
      namespace: ns
      uid: uid-27
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2030-01-01T00:02:19Z"
    labels:
      endpointslice.kubernetes.io/managed-by: operator.podstead.dev
      kubernetes.io/service-name: w
      podstead.dev/instance: w-0
      podstead.dev/workload: w
    name: w-0.pinned
    namespace: ns
    ownerReferences:
    - apiVersion: v1
      controller: true
      kind: Pod
      name: w-0
      uid: uid-27
    resourceVersion: "62"
    uid: uid-62
  ports:
  - name: db
    port: 5432
    protocol: TCP
- addressType: IPv4
  apiVersion: discovery.k8s.io/v1
  endpoints:
  - addresses:
    - 192.0.2.1
    conditions:
      ready: true
      serving: true
      terminating: false
    nodeName: node
    targetRef:
      kind: Pod
      name: w-1
      namespace: ns
      uid: uid-30
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2030-01-01T00:02:19Z"
    labels:
      endpointslice.kubernetes.io/managed-by: operator.podstead.dev
      kubernetes.io/service-name: w
      podstead.dev/instance: w-1
      podstead.dev/workload: w
    name: w-1.pinned
    namespace: ns
    ownerReferences:
    - apiVersion: v1
      controller: true
      kind: Pod
      name: w-1
      uid: uid-30
    resourceVersion: "60"
    uid: uid-60
  ports:
  - name: db
    port: 5432
    protocol: TCP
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
      podstead.dev/record: '{"restarts":{"exporter":{"at":"2030-01-01T00:02:19Z","container":"container-40","image":"exporter:1"}},"availableAs":"container-39","grants":{"exporter.dsn":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        dsn"},"delivery":{"version":"2030-01-01T00:02:18.571000Z","stage":"restarted","at":"2030-01-01T00:02:19.110000Z"}},"main.password":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        password"}},"main.tls":{"has":{"written":"2030-01-01T00:00:00.172000Z","request":"e7cb19141ecd9dce","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:38:06Z","class":"tls","signer":"70b84c3b480eb822","bundle":"94d3fb8a23d081bc"}}}}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 2
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-0
      podstead.dev/ordinal: "0"
      podstead.dev/revision: 6685244a5c40
      podstead.dev/routed: "false"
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
    resourceVersion: "63"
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
      image: repository:restart-1@sha256:6578706f727465723a31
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
      podstead.dev/record: '{"restarts":{"exporter":{"at":"2030-01-01T00:02:19Z","container":"container-35","image":"exporter:1"}},"availableAs":"container-34","grants":{"exporter.dsn":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        dsn"},"delivery":{"version":"2030-01-01T00:02:18.571000Z","stage":"restarted","at":"2030-01-01T00:02:19.110000Z"}},"main.password":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        password"}},"main.tls":{"has":{"written":"2030-01-01T00:00:00.172000Z","request":"c54ff15b53d8e0d7","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:37:09Z","class":"tls","signer":"70b84c3b480eb822","bundle":"94d3fb8a23d081bc"}}}}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 2
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-1
      podstead.dev/ordinal: "1"
      podstead.dev/revision: 6685244a5c40
      podstead.dev/routed: "false"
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
    resourceVersion: "61"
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
      image: repository:restart-1@sha256:6578706f727465723a31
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
    key: bmV3
  kind: Secret
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: dsn
    namespace: ns
    resourceVersion: "55"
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
    key: bmV3
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:02:18.571000Z","source":"Secret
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
    resourceVersion: "58"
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRtZ0F3SUJBZ0lVR1p0UkdjZUMwUGdwVHFaTnVRL2xNR3VURU9Jd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFMmNUbFVGaWMKbzBHUVhoZnJRRE9CeWk3MTM4OEJ2U08xU2J1cnA2Wm5Za2dLa0hEbVhTdGhrRGx4QnoydFNrNXpXRTE3dFJWawpJNmZ3K0RDOGxWS2kxcU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGSXFvM21mUE1UcE15TVB6RGhlczNkU05pYS9GTUFvR0NDcUdTTTQ5QkFNQ0Ewa0EKTUVZQ0lRRDR2aDBZNDFEMWptMGEwMDVEdVZ0VHNzcFk2c2xtNW9WQnRXUm1mMHZtUVFJaEFJZEJTWnY2dm1oYQplcDA1ZStwK01ld2NmVFRxUDBWbWlVSzNheGNEZEdCTAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUNkakNDQWh5Z0F3SUJBZ0lVSGJoZ0I1ZFFmY0RjcmRDM0RaQzBDbWZnY3Zrd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURFd01USXpNemd3Tmxvd0VqRVFNQTRHQTFVRUF4TUhkeTB3SUhCdlpEQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRDdpSi91bUdtblp6WDd2VURNanA2bjFCS3N0bnphNzR6TmgKajFaRXJpY0hXN0ZYcUNPZjFZRmxjbnpNS24rU0ttd3hMVnRUTEo0Qm1KU2xHZXdWRlAramdnRTZNSUlCTmpBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0hRWURWUjBsQkJZd0ZBWUlLd1lCQlFVSEF3RUdDQ3NHQVFVRkJ3TUNNQXdHCkExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVaXFqZVo4OHhPa3pJdy9NT0Y2emQxSTJKcjhVd2dkVUcKQTFVZEVRU0J6VENCeW9JamR5MHdMbmN0YUdWaFpHeGxjM011Ym5NdWMzWmpMbU5zZFhOMFpYSXViRzlqWVd5QwpGWGN0TUM1M0xXaGxZV1JzWlhOekxtNXpMbk4yWTRJV2R5NXVjeTV6ZG1NdVkyeDFjM1JsY2k1c2IyTmhiSUlJCmR5NXVjeTV6ZG1PQ0gzY3RhR1ZoWkd4bGMzTXVibk11YzNaakxtTnNkWE4wWlhJdWJHOWpZV3lDRVhjdGFHVmgKWkd4bGMzTXVibk11YzNaamhqWnpjR2xtWm1VNkx5OWpiSFZ6ZEdWeUxteHZZMkZzTDI1ekwyNXpMM2R2Y210cwpiMkZrTDNjdlkyOXVkR0ZwYm1WeUwyMWhhVzR3Q2dZSUtvWkl6ajBFQXdJRFNBQXdSUUloQUtVMTFzaWM1dzZ5CnN1QVdMNHE2cDNPTEZva3QrVHlwWE1XL1FGQXJ2Z2xqQWlCUDdXSTNMazJiaUkvYXFmdXVabFJzNTd5UUFHOTkKeWo3bXJXY0RIZ2t0Mmc9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSVBmZHBzVWJ5ZVpZVElUQmpzTlRiSFZJTDg1K21KRmNyNGh5Z0pNOS9Edk1vQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFUHVJbis2WWFhZG5OZnU5UU15T25xZlVFcXkyZk5ydmpNMkdQVmtTdUp3ZGJzVmVvSTUvVgpnV1Z5Zk13cWY1SXFiREV0VzFNc25nR1lsS1VaN0JVVS93PT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.172000Z","request":"e7cb19141ecd9dce","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:38:06Z","class":"tls","signer":"70b84c3b480eb822","bundle":"94d3fb8a23d081bc"}'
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
    key: bmV3
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:02:18.571000Z","source":"Secret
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
    resourceVersion: "57"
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRtZ0F3SUJBZ0lVR1p0UkdjZUMwUGdwVHFaTnVRL2xNR3VURU9Jd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFMmNUbFVGaWMKbzBHUVhoZnJRRE9CeWk3MTM4OEJ2U08xU2J1cnA2Wm5Za2dLa0hEbVhTdGhrRGx4QnoydFNrNXpXRTE3dFJWawpJNmZ3K0RDOGxWS2kxcU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGSXFvM21mUE1UcE15TVB6RGhlczNkU05pYS9GTUFvR0NDcUdTTTQ5QkFNQ0Ewa0EKTUVZQ0lRRDR2aDBZNDFEMWptMGEwMDVEdVZ0VHNzcFk2c2xtNW9WQnRXUm1mMHZtUVFJaEFJZEJTWnY2dm1oYQplcDA1ZStwK01ld2NmVFRxUDBWbWlVSzNheGNEZEdCTAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUNkakNDQWh5Z0F3SUJBZ0lVVjZ3d1NoRTRicW9CME53NzVha3B6cnc1WlFJd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE13TURFd01USXpNemN3T1Zvd0VqRVFNQTRHQTFVRUF4TUhkeTB4SUhCdlpEQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCREx2VjU5b2o5eS9FS1FDamNiVzJZemh1dnhEMVNkcktLVGcKWHJYN0kyV21XaWF0N1hTOXRURXhwZTFHTHNTTVExcHZMRlQwT1NCaEZxVTNNSWxrL0JxamdnRTZNSUlCTmpBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0hRWURWUjBsQkJZd0ZBWUlLd1lCQlFVSEF3RUdDQ3NHQVFVRkJ3TUNNQXdHCkExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVaXFqZVo4OHhPa3pJdy9NT0Y2emQxSTJKcjhVd2dkVUcKQTFVZEVRU0J6VENCeW9JamR5MHhMbmN0YUdWaFpHeGxjM011Ym5NdWMzWmpMbU5zZFhOMFpYSXViRzlqWVd5QwpGWGN0TVM1M0xXaGxZV1JzWlhOekxtNXpMbk4yWTRJV2R5NXVjeTV6ZG1NdVkyeDFjM1JsY2k1c2IyTmhiSUlJCmR5NXVjeTV6ZG1PQ0gzY3RhR1ZoWkd4bGMzTXVibk11YzNaakxtTnNkWE4wWlhJdWJHOWpZV3lDRVhjdGFHVmgKWkd4bGMzTXVibk11YzNaamhqWnpjR2xtWm1VNkx5OWpiSFZ6ZEdWeUxteHZZMkZzTDI1ekwyNXpMM2R2Y210cwpiMkZrTDNjdlkyOXVkR0ZwYm1WeUwyMWhhVzR3Q2dZSUtvWkl6ajBFQXdJRFNBQXdSUUloQU8xR2Y2L2F4dHVrCjRNeWRQZWo3ZEdoUmluakhob2RNdlZOUW1JVEl6bjVhQWlBaktma1JaTDBiRkNVL3R5L3dBanNpTGNKMkVuOGUKVHZJRm9pSm1YSnlMVnc9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSU9zVEI1TlRnUWZXSG50ZzJXbW5tM1kyRk1lZVdiWTRTMXFCMUNvK2hkREhvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFTXU5WG4yaVAzTDhRcEFLTnh0YlpqT0c2L0VQVkoyc29wT0JldGZzalphWmFKcTN0ZEwyMQpNVEdsN1VZdXhJeERXbThzVlBRNUlHRVdwVGN3aVdUOEdnPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:00:00.172000Z","request":"c54ff15b53d8e0d7","issuedAt":"2030-01-01T00:00:00Z","expiresAt":"2030-01-01T23:37:09Z","class":"tls","signer":"70b84c3b480eb822","bundle":"94d3fb8a23d081bc"}'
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRtZ0F3SUJBZ0lVR1p0UkdjZUMwUGdwVHFaTnVRL2xNR3VURU9Jd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFMmNUbFVGaWMKbzBHUVhoZnJRRE9CeWk3MTM4OEJ2U08xU2J1cnA2Wm5Za2dLa0hEbVhTdGhrRGx4QnoydFNrNXpXRTE3dFJWawpJNmZ3K0RDOGxWS2kxcU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGSXFvM21mUE1UcE15TVB6RGhlczNkU05pYS9GTUFvR0NDcUdTTTQ5QkFNQ0Ewa0EKTUVZQ0lRRDR2aDBZNDFEMWptMGEwMDVEdVZ0VHNzcFk2c2xtNW9WQnRXUm1mMHZtUVFJaEFJZEJTWnY2dm1oYQplcDA1ZStwK01ld2NmVFRxUDBWbWlVSzNheGNEZEdCTAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRtZ0F3SUJBZ0lVR1p0UkdjZUMwUGdwVHFaTnVRL2xNR3VURU9Jd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFMmNUbFVGaWMKbzBHUVhoZnJRRE9CeWk3MTM4OEJ2U08xU2J1cnA2Wm5Za2dLa0hEbVhTdGhrRGx4QnoydFNrNXpXRTE3dFJWawpJNmZ3K0RDOGxWS2kxcU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGSXFvM21mUE1UcE15TVB6RGhlczNkU05pYS9GTUFvR0NDcUdTTTQ5QkFNQ0Ewa0EKTUVZQ0lRRDR2aDBZNDFEMWptMGEwMDVEdVZ0VHNzcFk2c2xtNW9WQnRXUm1mMHZtUVFJaEFJZEJTWnY2dm1oYQplcDA1ZStwK01ld2NmVFRxUDBWbWlVSzNheGNEZEdCTAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUxhTUN1Mzl2UG9vUnNBaDlDcW1UZEd6ampXbE1sTXdWRXFyTWk5byttSHBvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFMmNUbFVGaWNvMEdRWGhmclFET0J5aTcxMzg4QnZTTzFTYnVycDZabllrZ0trSERtWFN0aAprRGx4QnoydFNrNXpXRTE3dFJWa0k2ZncrREM4bFZLaTFnPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/generated: 70b84c3b480eb822
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: ca
    namespace: podstead-system
    resourceVersion: "8"
    uid: uid-8
  type: kubernetes.io/tls
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRtZ0F3SUJBZ0lVR1p0UkdjZUMwUGdwVHFaTnVRL2xNR3VURU9Jd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFMmNUbFVGaWMKbzBHUVhoZnJRRE9CeWk3MTM4OEJ2U08xU2J1cnA2Wm5Za2dLa0hEbVhTdGhrRGx4QnoydFNrNXpXRTE3dFJWawpJNmZ3K0RDOGxWS2kxcU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGSXFvM21mUE1UcE15TVB6RGhlczNkU05pYS9GTUFvR0NDcUdTTTQ5QkFNQ0Ewa0EKTUVZQ0lRRDR2aDBZNDFEMWptMGEwMDVEdVZ0VHNzcFk2c2xtNW9WQnRXUm1mMHZtUVFJaEFJZEJTWnY2dm1oYQplcDA1ZStwK01ld2NmVFRxUDBWbWlVSzNheGNEZEdCTAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    since: MjAzMC0wMS0wMVQwMDowMDowMC4xMlo=
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsRENDQVRtZ0F3SUJBZ0lVR1p0UkdjZUMwUGdwVHFaTnVRL2xNR3VURU9Jd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFMmNUbFVGaWMKbzBHUVhoZnJRRE9CeWk3MTM4OEJ2U08xU2J1cnA2Wm5Za2dLa0hEbVhTdGhrRGx4QnoydFNrNXpXRTE3dFJWawpJNmZ3K0RDOGxWS2kxcU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGSXFvM21mUE1UcE15TVB6RGhlczNkU05pYS9GTUFvR0NDcUdTTTQ5QkFNQ0Ewa0EKTUVZQ0lRRDR2aDBZNDFEMWptMGEwMDVEdVZ0VHNzcFk2c2xtNW9WQnRXUm1mMHZtUVFJaEFJZEJTWnY2dm1oYQplcDA1ZStwK01ld2NmVFRxUDBWbWlVSzNheGNEZEdCTAotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUxhTUN1Mzl2UG9vUnNBaDlDcW1UZEd6ampXbE1sTXdWRXFyTWk5byttSHBvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFMmNUbFVGaWNvMEdRWGhmclFET0J5aTcxMzg4QnZTTzFTYnVycDZabllrZ0trSERtWFN0aAprRGx4QnoydFNrNXpXRTE3dFJWa0k2ZncrREM4bFZLaTFnPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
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
    resourceVersion: "59"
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
    availableReplicas: 2
    conditions:
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: 2 of 2 instances are serving
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: Ready
    - lastTransitionTime: "2030-01-01T00:02:16Z"
      message: in w-1, grant dsn of exporter changed
      observedGeneration: 1
      reason: Rotating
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
      pending: 2
    - container: main
      name: password
    - container: main
      expiresAt: "2030-01-01T23:37:09Z"
      name: tls
    lastProgressTime: "2030-01-01T00:02:16Z"
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    revision: w-f32ecff7a2fd
    revisionTime: "2030-01-01T00:00:00Z"
    selector: podstead.dev/workload=w
    updatedReplicas: 2
sequel:
- Pod/w-0 restarts exporter
- Pod/w-1 restarts exporter
- w-0 ends at revision 6685244a5c40
- w-1 ends at revision 6685244a5c40
