# Frozen 2026-12-25, never to be edited. The keys in it were made for this file, and guard nothing.
now: "2030-01-01T00:02:20.011000Z"
objects:
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBkjCCATmgAwIBAgIUal+2yUhTCVCYSAKyi6werTGJS7gwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDI6MTUuOTgwMB4XDTI5MTIz
      MTIzMDIxNVoXDTMxMDEwMTAwMDIxNVowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDI6MTUuOTgwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEdrPZkIMy
      IsrWBIfJv2UxxywrbJmFraP5EzgTxE/ln6fGXsRDSt4qxtER+kFXaC0VYX1teNgi
      cfwQblCBlGnU5qNFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFAT56yRxGBarOhXhe5ksMziZAfrHMAoGCCqGSM49BAMCA0cA
      MEQCIE0ApDvUffNHReDba0Hy65aHlmu/C004DrIL7jRR5/gNAiBLcXnLFWOl+Tat
      EWb/LYH3WTsAxi7jFwfa8B8s6wsagQ==
      -----END CERTIFICATE-----
      -----BEGIN CERTIFICATE-----
      MIIBkzCCATmgAwIBAgIUZCf/ZwurEhgPoyoMdGep5QdFyrcwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTIwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMxMDEwMTAwMDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTIwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEzqzt7avC
      sxnP9NbR1UOS0jYs8Tce3Aaeaukc0W3wxDqf9iZ8alVUBsXuXXAZLpqmQuwedVgN
      8xfzHhtL7k7diqNFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFCCcm3i9FnXtUyJG9UoYnSbSVAFVMAoGCCqGSM49BAMCA0gA
      MEUCIHBqrn8D4gf1hSVomw/l9ZTndV1R0f3oK7ySJWJ+lH34AiEAwfMxx365Ezkc
      SHQaPGyjp5HTC/+SCSXV8lvv9UtbkKE=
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
    resourceVersion: "60"
    uid: uid-19
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBkjCCATmgAwIBAgIUal+2yUhTCVCYSAKyi6werTGJS7gwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDI6MTUuOTgwMB4XDTI5MTIz
      MTIzMDIxNVoXDTMxMDEwMTAwMDIxNVowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDI6MTUuOTgwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEdrPZkIMy
      IsrWBIfJv2UxxywrbJmFraP5EzgTxE/ln6fGXsRDSt4qxtER+kFXaC0VYX1teNgi
      cfwQblCBlGnU5qNFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFAT56yRxGBarOhXhe5ksMziZAfrHMAoGCCqGSM49BAMCA0cA
      MEQCIE0ApDvUffNHReDba0Hy65aHlmu/C004DrIL7jRR5/gNAiBLcXnLFWOl+Tat
      EWb/LYH3WTsAxi7jFwfa8B8s6wsagQ==
      -----END CERTIFICATE-----
      -----BEGIN CERTIFICATE-----
      MIIBkzCCATmgAwIBAgIUZCf/ZwurEhgPoyoMdGep5QdFyrcwCgYIKoZIzj0EAwIw
      JjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEtMDFUMDA6MDA6MDAuMTIwMB4XDTI5MTIz
      MTIzMDAwMFoXDTMxMDEwMTAwMDAwMFowJjEkMCIGA1UEAxMbdGxzIDIwMzAtMDEt
      MDFUMDA6MDA6MDAuMTIwMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEzqzt7avC
      sxnP9NbR1UOS0jYs8Tce3Aaeaukc0W3wxDqf9iZ8alVUBsXuXXAZLpqmQuwedVgN
      8xfzHhtL7k7diqNFMEMwDgYDVR0PAQH/BAQDAgKEMBIGA1UdEwEB/wQIMAYBAf8C
      AQAwHQYDVR0OBBYEFCCcm3i9FnXtUyJG9UoYnSbSVAFVMAoGCCqGSM49BAMCA0gA
      MEUCIHBqrn8D4gf1hSVomw/l9ZTndV1R0f3oK7ySJWJ+lH34AiEAwfMxx365Ezkc
      SHQaPGyjp5HTC/+SCSXV8lvv9UtbkKE=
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
    resourceVersion: "59"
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
      podstead.dev/expires-at.cb748b2728c8ec4d7d0cd639c2918c0d: "2030-01-01T19:52:18Z"
      podstead.dev/optional-containers: exporter
      podstead.dev/record: '{"grants":{"exporter.dsn":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        dsn"}},"main.password":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        password"}},"main.tls":{"has":{"written":"2030-01-01T00:02:16.072000Z","request":"cf33807e0ce67fc8","issuedAt":"2030-01-01T00:02:16Z","expiresAt":"2030-01-01T23:50:19Z","class":"tls","signer":"32841d319a0a7efb","bundle":"f16a5c049ce50ebf"},"rotatedAt":"2030-01-01T00:02:16Z","proof":"Confirmed","trustsSince":"2030-01-01T00:02:17Z"}}}'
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
    resourceVersion: "71"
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
      podstead.dev/expires-at.cb748b2728c8ec4d7d0cd639c2918c0d: "2030-01-01T18:01:15Z"
      podstead.dev/optional-containers: exporter
      podstead.dev/record: '{"grants":{"exporter.dsn":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        dsn"}},"main.password":{"has":{"written":"2030-01-01T00:00:00.172000Z","source":"Secret
        password"}},"main.tls":{"has":{"written":"2030-01-01T00:02:16.072000Z","request":"f0c9753d6d4c1d07","issuedAt":"2030-01-01T00:02:16Z","expiresAt":"2030-01-01T21:37:03Z","class":"tls","signer":"32841d319a0a7efb","bundle":"f16a5c049ce50ebf"},"rotatedAt":"2030-01-01T00:02:16Z","proof":"Confirmed","trustsSince":"2030-01-01T00:02:17Z"}}}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/budgeted: "true"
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
    resourceVersion: "72"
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVYWwrMnlVaFRDVkNZU0FLeWk2d2VyVEdKUzdnd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1ESTZNVFV1T1Rnd01CNFhEVEk1TVRJegpNVEl6TURJeE5Wb1hEVE14TURFd01UQXdNREl4TlZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURJNk1UVXVPVGd3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFZHJQWmtJTXkKSXNyV0JJZkp2MlV4eHl3cmJKbUZyYVA1RXpnVHhFL2xuNmZHWHNSRFN0NHF4dEVSK2tGWGFDMFZZWDF0ZU5naQpjZndRYmxDQmxHblU1cU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQVQ1NnlSeEdCYXJPaFhoZTVrc016aVpBZnJITUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFMEFwRHZVZmZOSFJlRGJhMEh5NjVhSGxtdS9DMDA0RHJJTDdqUlI1L2dOQWlCTGNYbkxGV09sK1RhdApFV2IvTFlIM1dUc0F4aTdqRndmYThCOHM2d3NhZ1E9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCi0tLS0tQkVHSU4gQ0VSVElGSUNBVEUtLS0tLQpNSUlCa3pDQ0FUbWdBd0lCQWdJVVpDZi9ad3VyRWhnUG95b01kR2VwNVFkRnlyY3dDZ1lJS29aSXpqMEVBd0l3CkpqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0TURGVU1EQTZNREE2TURBdU1USXdNQjRYRFRJNU1USXoKTVRJek1EQXdNRm9YRFRNeE1ERXdNVEF3TURBd01Gb3dKakVrTUNJR0ExVUVBeE1iZEd4eklESXdNekF0TURFdApNREZVTURBNk1EQTZNREF1TVRJd01Ga3dFd1lIS29aSXpqMENBUVlJS29aSXpqMERBUWNEUWdBRXpxenQ3YXZDCnN4blA5TmJSMVVPUzBqWXM4VGNlM0FhZWF1a2MwVzN3eERxZjlpWjhhbFZVQnNYdVhYQVpMcHFtUXV3ZWRWZ04KOHhmekhodEw3azdkaXFORk1FTXdEZ1lEVlIwUEFRSC9CQVFEQWdLRU1CSUdBMVVkRXdFQi93UUlNQVlCQWY4QwpBUUF3SFFZRFZSME9CQllFRkNDY20zaTlGblh0VXlKRzlVb1luU2JTVkFGVk1Bb0dDQ3FHU000OUJBTUNBMGdBCk1FVUNJSEJxcm44RDRnZjFoU1ZvbXcvbDlaVG5kVjFSMGYzb0s3eVNKV0orbEgzNEFpRUF3Zk14eDM2NUV6a2MKU0hRYVBHeWpwNUhUQy8rU0NTWFY4bHZ2OVV0YmtLRT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUNkakNDQWh5Z0F3SUJBZ0lVYThURnhFalloV0hUWi9udG5XSkZmYWp6VVVBd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURJeE5sb1hEVE13TURFd01USXpOVEF4T1Zvd0VqRVFNQTRHQTFVRUF4TUhkeTB3SUhCdlpEQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCQnA0a2E3eDM1V0ZXQXBMRmFyTG44RHVTQ3ZLVkw3NnFteWEKWFBqaG9LdllLejUydFlNWGZObXU0SDBaZ3Z1ODN3MmpZK3hhNmRDbCtyVGNDQkRIL1dHamdnRTZNSUlCTmpBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0hRWURWUjBsQkJZd0ZBWUlLd1lCQlFVSEF3RUdDQ3NHQVFVRkJ3TUNNQXdHCkExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVSUp5YmVMMFdkZTFUSWtiMVNoaWRKdEpVQVZVd2dkVUcKQTFVZEVRU0J6VENCeW9JamR5MHdMbmN0YUdWaFpHeGxjM011Ym5NdWMzWmpMbU5zZFhOMFpYSXViRzlqWVd5QwpGWGN0TUM1M0xXaGxZV1JzWlhOekxtNXpMbk4yWTRJV2R5NXVjeTV6ZG1NdVkyeDFjM1JsY2k1c2IyTmhiSUlJCmR5NXVjeTV6ZG1PQ0gzY3RhR1ZoWkd4bGMzTXVibk11YzNaakxtTnNkWE4wWlhJdWJHOWpZV3lDRVhjdGFHVmgKWkd4bGMzTXVibk11YzNaamhqWnpjR2xtWm1VNkx5OWpiSFZ6ZEdWeUxteHZZMkZzTDI1ekwyNXpMM2R2Y210cwpiMkZrTDNjdlkyOXVkR0ZwYm1WeUwyMWhhVzR3Q2dZSUtvWkl6ajBFQXdJRFNBQXdSUUlnSUVuRmliUTBsa2xVCnQ1cjNIMHBuR0tsK1FqYUVqcWJKeWRZM29SZlBZTTBDSVFDcDlBb1hMQUF4QlFYOHpweG94UzgzWTFtU1JIM0oKaFkvZ1YvZFV0Z0s0WFE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUIvUTBQTWJ0dGp6ckMxeUUzUEI3TWg0bm1qNXlEdDNESm11ckx1UTY2d0JvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFR25pUnJ2SGZsWVZZQ2tzVnFzdWZ3TzVJSzhwVXZ2cXFiSnBjK09HZ3E5Z3JQbmExZ3hkOAoyYTdnZlJtQys3emZEYU5qN0ZycDBLWDZ0TndJRU1mOVlRPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:02:16.072000Z","request":"cf33807e0ce67fc8","issuedAt":"2030-01-01T00:02:16Z","expiresAt":"2030-01-01T23:50:19Z","class":"tls","signer":"32841d319a0a7efb","bundle":"f16a5c049ce50ebf"}'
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
    resourceVersion: "63"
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
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVYWwrMnlVaFRDVkNZU0FLeWk2d2VyVEdKUzdnd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1ESTZNVFV1T1Rnd01CNFhEVEk1TVRJegpNVEl6TURJeE5Wb1hEVE14TURFd01UQXdNREl4TlZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURJNk1UVXVPVGd3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFZHJQWmtJTXkKSXNyV0JJZkp2MlV4eHl3cmJKbUZyYVA1RXpnVHhFL2xuNmZHWHNSRFN0NHF4dEVSK2tGWGFDMFZZWDF0ZU5naQpjZndRYmxDQmxHblU1cU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQVQ1NnlSeEdCYXJPaFhoZTVrc016aVpBZnJITUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFMEFwRHZVZmZOSFJlRGJhMEh5NjVhSGxtdS9DMDA0RHJJTDdqUlI1L2dOQWlCTGNYbkxGV09sK1RhdApFV2IvTFlIM1dUc0F4aTdqRndmYThCOHM2d3NhZ1E9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCi0tLS0tQkVHSU4gQ0VSVElGSUNBVEUtLS0tLQpNSUlCa3pDQ0FUbWdBd0lCQWdJVVpDZi9ad3VyRWhnUG95b01kR2VwNVFkRnlyY3dDZ1lJS29aSXpqMEVBd0l3CkpqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0TURGVU1EQTZNREE2TURBdU1USXdNQjRYRFRJNU1USXoKTVRJek1EQXdNRm9YRFRNeE1ERXdNVEF3TURBd01Gb3dKakVrTUNJR0ExVUVBeE1iZEd4eklESXdNekF0TURFdApNREZVTURBNk1EQTZNREF1TVRJd01Ga3dFd1lIS29aSXpqMENBUVlJS29aSXpqMERBUWNEUWdBRXpxenQ3YXZDCnN4blA5TmJSMVVPUzBqWXM4VGNlM0FhZWF1a2MwVzN3eERxZjlpWjhhbFZVQnNYdVhYQVpMcHFtUXV3ZWRWZ04KOHhmekhodEw3azdkaXFORk1FTXdEZ1lEVlIwUEFRSC9CQVFEQWdLRU1CSUdBMVVkRXdFQi93UUlNQVlCQWY4QwpBUUF3SFFZRFZSME9CQllFRkNDY20zaTlGblh0VXlKRzlVb1luU2JTVkFGVk1Bb0dDQ3FHU000OUJBTUNBMGdBCk1FVUNJSEJxcm44RDRnZjFoU1ZvbXcvbDlaVG5kVjFSMGYzb0s3eVNKV0orbEgzNEFpRUF3Zk14eDM2NUV6a2MKU0hRYVBHeWpwNUhUQy8rU0NTWFY4bHZ2OVV0YmtLRT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUNkakNDQWh5Z0F3SUJBZ0lVV3RWT3VBVUVsOFVXU2p3aEdQdUhwS0s5dkh3d0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURJeE5sb1hEVE13TURFd01USXhNemN3TTFvd0VqRVFNQTRHQTFVRUF4TUhkeTB4SUhCdlpEQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCTWtUR1pyemFPczQ0ODBzTlNkblJwVHBDM3BCN3pLeERqUUkKVXNLVTRTQnVSb2djejJhYzVhclNXRDJmcGJPN05OeTdWQXArZlZhS1haRW9rODlzdXhtamdnRTZNSUlCTmpBTwpCZ05WSFE4QkFmOEVCQU1DQjRBd0hRWURWUjBsQkJZd0ZBWUlLd1lCQlFVSEF3RUdDQ3NHQVFVRkJ3TUNNQXdHCkExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVSUp5YmVMMFdkZTFUSWtiMVNoaWRKdEpVQVZVd2dkVUcKQTFVZEVRU0J6VENCeW9JamR5MHhMbmN0YUdWaFpHeGxjM011Ym5NdWMzWmpMbU5zZFhOMFpYSXViRzlqWVd5QwpGWGN0TVM1M0xXaGxZV1JzWlhOekxtNXpMbk4yWTRJV2R5NXVjeTV6ZG1NdVkyeDFjM1JsY2k1c2IyTmhiSUlJCmR5NXVjeTV6ZG1PQ0gzY3RhR1ZoWkd4bGMzTXVibk11YzNaakxtTnNkWE4wWlhJdWJHOWpZV3lDRVhjdGFHVmgKWkd4bGMzTXVibk11YzNaamhqWnpjR2xtWm1VNkx5OWpiSFZ6ZEdWeUxteHZZMkZzTDI1ekwyNXpMM2R2Y210cwpiMkZrTDNjdlkyOXVkR0ZwYm1WeUwyMWhhVzR3Q2dZSUtvWkl6ajBFQXdJRFNBQXdSUUloQUplNjYyakhEd1BQCjNpQmVXd1BVNjIvYjY1UWk4NVB4U0hpVE0wZ1BYNjljQWlBQTV0THVEeVo2SE5nMHdMRWdHSzBSWVRvQ056RmwKOGhqYkhVa3NLMXlrdnc9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUlFb1ljOEhXWXBqbmdtK3FIWHc0Zmp4SHQ0R1YzTHhya0IrOTJRUjBqUU9vQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFeVJNWm12Tm82empqelN3MUoyZEdsT2tMZWtIdk1yRU9OQWhTd3BUaElHNUdpQnpQWnB6bApxdEpZUForbHM3czAzTHRVQ241OVZvcGRrU2lUejJ5N0dRPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/provenance: '{"written":"2030-01-01T00:02:16.072000Z","request":"f0c9753d6d4c1d07","issuedAt":"2030-01-01T00:02:16Z","expiresAt":"2030-01-01T21:37:03Z","class":"tls","signer":"32841d319a0a7efb","bundle":"f16a5c049ce50ebf"}'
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
    resourceVersion: "62"
    uid: uid-28
  type: Opaque
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVYWwrMnlVaFRDVkNZU0FLeWk2d2VyVEdKUzdnd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1ESTZNVFV1T1Rnd01CNFhEVEk1TVRJegpNVEl6TURJeE5Wb1hEVE14TURFd01UQXdNREl4TlZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURJNk1UVXVPVGd3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFZHJQWmtJTXkKSXNyV0JJZkp2MlV4eHl3cmJKbUZyYVA1RXpnVHhFL2xuNmZHWHNSRFN0NHF4dEVSK2tGWGFDMFZZWDF0ZU5naQpjZndRYmxDQmxHblU1cU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQVQ1NnlSeEdCYXJPaFhoZTVrc016aVpBZnJITUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFMEFwRHZVZmZOSFJlRGJhMEh5NjVhSGxtdS9DMDA0RHJJTDdqUlI1L2dOQWlCTGNYbkxGV09sK1RhdApFV2IvTFlIM1dUc0F4aTdqRndmYThCOHM2d3NhZ1E9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVYWwrMnlVaFRDVkNZU0FLeWk2d2VyVEdKUzdnd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1ESTZNVFV1T1Rnd01CNFhEVEk1TVRJegpNVEl6TURJeE5Wb1hEVE14TURFd01UQXdNREl4TlZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURJNk1UVXVPVGd3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFZHJQWmtJTXkKSXNyV0JJZkp2MlV4eHl3cmJKbUZyYVA1RXpnVHhFL2xuNmZHWHNSRFN0NHF4dEVSK2tGWGFDMFZZWDF0ZU5naQpjZndRYmxDQmxHblU1cU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQVQ1NnlSeEdCYXJPaFhoZTVrc016aVpBZnJITUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFMEFwRHZVZmZOSFJlRGJhMEh5NjVhSGxtdS9DMDA0RHJJTDdqUlI1L2dOQWlCTGNYbkxGV09sK1RhdApFV2IvTFlIM1dUc0F4aTdqRndmYThCOHM2d3NhZ1E9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUpHemxucDZGTGFuMVI4M21obkNtMExqTU4xdkVPeUJ3cVhFY2ttUUt2ZHNvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFZHJQWmtJTXlJc3JXQklmSnYyVXh4eXdyYkptRnJhUDVFemdUeEUvbG42ZkdYc1JEU3Q0cQp4dEVSK2tGWGFDMFZZWDF0ZU5naWNmd1FibENCbEduVTVnPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    annotations:
      podstead.dev/generated: 936317beae2e3306
    creationTimestamp: "2030-01-01T00:02:15Z"
    name: ca
    namespace: podstead-system
    resourceVersion: "56"
    uid: uid-56
  type: kubernetes.io/tls
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVYWwrMnlVaFRDVkNZU0FLeWk2d2VyVEdKUzdnd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1ESTZNVFV1T1Rnd01CNFhEVEk1TVRJegpNVEl6TURJeE5Wb1hEVE14TURFd01UQXdNREl4TlZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURJNk1UVXVPVGd3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFZHJQWmtJTXkKSXNyV0JJZkp2MlV4eHl3cmJKbUZyYVA1RXpnVHhFL2xuNmZHWHNSRFN0NHF4dEVSK2tGWGFDMFZZWDF0ZU5naQpjZndRYmxDQmxHblU1cU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQVQ1NnlSeEdCYXJPaFhoZTVrc016aVpBZnJITUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFMEFwRHZVZmZOSFJlRGJhMEh5NjVhSGxtdS9DMDA0RHJJTDdqUlI1L2dOQWlCTGNYbkxGV09sK1RhdApFV2IvTFlIM1dUc0F4aTdqRndmYThCOHM2d3NhZ1E9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    retired.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrekNDQVRtZ0F3SUJBZ0lVWkNmL1p3dXJFaGdQb3lvTWRHZXA1UWRGeXJjd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1EQTZNREF1TVRJd01CNFhEVEk1TVRJegpNVEl6TURBd01Gb1hEVE14TURFd01UQXdNREF3TUZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURBNk1EQXVNVEl3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFenF6dDdhdkMKc3huUDlOYlIxVU9TMGpZczhUY2UzQWFlYXVrYzBXM3d4RHFmOWlaOGFsVlVCc1h1WFhBWkxwcW1RdXdlZFZnTgo4eGZ6SGh0TDdrN2RpcU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQ0NjbTNpOUZuWHRVeUpHOVVvWW5TYlNWQUZWTUFvR0NDcUdTTTQ5QkFNQ0EwZ0EKTUVVQ0lIQnFybjhENGdmMWhTVm9tdy9sOVpUbmRWMVIwZjNvSzd5U0pXSitsSDM0QWlFQXdmTXh4MzY1RXprYwpTSFFhUEd5anA1SFRDLytTQ1NYVjhsdnY5VXRia0tFPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    since: MjAzMC0wMS0wMVQwMDowMjoyMFo=
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrakNDQVRtZ0F3SUJBZ0lVYWwrMnlVaFRDVkNZU0FLeWk2d2VyVEdKUzdnd0NnWUlLb1pJemowRUF3SXcKSmpFa01DSUdBMVVFQXhNYmRHeHpJREl3TXpBdE1ERXRNREZVTURBNk1ESTZNVFV1T1Rnd01CNFhEVEk1TVRJegpNVEl6TURJeE5Wb1hEVE14TURFd01UQXdNREl4TlZvd0pqRWtNQ0lHQTFVRUF4TWJkR3h6SURJd016QXRNREV0Ck1ERlVNREE2TURJNk1UVXVPVGd3TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFZHJQWmtJTXkKSXNyV0JJZkp2MlV4eHl3cmJKbUZyYVA1RXpnVHhFL2xuNmZHWHNSRFN0NHF4dEVSK2tGWGFDMFZZWDF0ZU5naQpjZndRYmxDQmxHblU1cU5GTUVNd0RnWURWUjBQQVFIL0JBUURBZ0tFTUJJR0ExVWRFd0VCL3dRSU1BWUJBZjhDCkFRQXdIUVlEVlIwT0JCWUVGQVQ1NnlSeEdCYXJPaFhoZTVrc016aVpBZnJITUFvR0NDcUdTTTQ5QkFNQ0EwY0EKTUVRQ0lFMEFwRHZVZmZOSFJlRGJhMEh5NjVhSGxtdS9DMDA0RHJJTDdqUlI1L2dOQWlCTGNYbkxGV09sK1RhdApFV2IvTFlIM1dUc0F4aTdqRndmYThCOHM2d3NhZ1E9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
    tls.key: LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1IY0NBUUVFSUpHemxucDZGTGFuMVI4M21obkNtMExqTU4xdkVPeUJ3cVhFY2ttUUt2ZHNvQW9HQ0NxR1NNNDkKQXdFSG9VUURRZ0FFZHJQWmtJTXlJc3JXQklmSnYyVXh4eXdyYkptRnJhUDVFemdUeEUvbG42ZkdYc1JEU3Q0cQp4dEVSK2tGWGFDMFZZWDF0ZU5naWNmd1FibENCbEduVTVnPT0KLS0tLS1FTkQgRUMgUFJJVkFURSBLRVktLS0tLQo=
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
    resourceVersion: "75"
    uid: uid-9
  type: kubernetes.io/tls
- apiVersion: podstead.dev/v1alpha1
  kind: SecretClass
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    name: tls
    resourceVersion: "76"
    uid: uid-6
  spec:
    allowedNamespaces: {}
    autoTls:
      ca:
        autoGenerate: true
        secretName: ca
  status:
    authorityExpiresAt: "2031-01-01T00:02:15Z"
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
    - lastTransitionTime: "2030-01-01T00:02:15Z"
      message: the old root goes once every instance has a certificate from the new
        one
      observedGeneration: 1
      reason: Reissuing
      status: "True"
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
    resourceVersion: "74"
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
    - container: exporter
      name: dsn
    - container: main
      name: password
    - container: main
      expiresAt: "2030-01-01T21:37:03Z"
      lastRotationProof: Confirmed
      lastRotationTime: "2030-01-01T00:02:16Z"
      name: tls
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    revision: w-f32ecff7a2fd
    revisionTime: "2030-01-01T00:00:00Z"
    selector: podstead.dev/workload=w
    updatedReplicas: 2
sequel:
- Secret/podstead-trust.tls gets new content
- Secret/w-0.main.tls gets new content
- Secret/w-0.main.tls gets new content
- Secret/w-1.main.tls gets new content
- Secret/w-1.main.tls gets new content
- w-0 ends at revision 6685244a5c40
- w-1 ends at revision 6685244a5c40
