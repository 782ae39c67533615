# Frozen 2027-01-01, never to be edited. The keys in it were made for this file, and guard nothing.
now: "2030-01-01T00:04:44.821000Z"
objects:
- apiVersion: apps/v1
  data:
    cpu: "1"
    image: db:1
    memory: 1Gi
    podNamingRule: Separated
    probes:
      readiness:
        tcpSocket:
          port: db
    provides:
      db: 5432
    volumes:
    - mountPath: /data
      name: data
      size: 1Gi
  kind: ControllerRevision
  metadata:
    annotations:
      podstead.dev/revisions: =2721335aaf5d
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      podstead.dev/workload: w
    name: w-34712aa93839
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
      uid: uid-45
  - addresses: null
    conditions: {}
    targetRef:
      name: w-1
      uid: uid-46
  kind: EndpointSlice
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
      kubernetes.io/service-name: w
      podstead.dev/workload: w
    name: w-uid-10
    namespace: ns
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Service
      name: w
      uid: uid-10
    resourceVersion: "59"
    uid: uid-12
  ports: null
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      podstead.dev/job-record: '{"number":1,"began":"2030-01-01T00:00:00Z","generation":1,"revision":"d3066affe78c","instance":"w-0","from":"latest","resumed":true,"resumedAs":2}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 2
    labels:
      podstead.dev/job: restore
      podstead.dev/workload: w
    name: w-0-restore-1
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "34"
    uid: uid-9
  spec:
    activeDeadlineSeconds: 7200
    backoffLimit: 0
    suspend: false
    template:
      metadata:
        annotations:
          note: backup
        labels:
          app: backup
          podstead.dev/job: restore
          podstead.dev/job-of: w
      spec:
        automountServiceAccountToken: false
        containers:
        - command:
          - load
          - $(FROM)
          env:
          - name: FROM
            value: latest
          - name: PODSTEAD_WORKLOAD
            value: w
          - name: PODSTEAD_INSTANCE
            value: w-0
          - name: PASSWORD
            valueFrom:
              secretKeyRef:
                key: key
                name: w-0-restore-1.job.backup.repository
          image: tool:1
          imagePullPolicy: IfNotPresent
          name: restore
          resources:
            limits:
              cpu: "1"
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
        enableServiceLinks: false
        restartPolicy: Never
        securityContext:
          fsGroup: 65532
          fsGroupChangePolicy: OnRootMismatch
        volumes:
        - name: data
          persistentVolumeClaim:
            claimName: data-w-0
  status:
    completionTime: "2030-01-01T00:00:02Z"
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:02Z"
      reason: CompletionsReached
      status: "True"
      type: SuccessCriteriaMet
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:02Z"
      reason: CompletionsReached
      status: "True"
      type: Complete
    startTime: "2030-01-01T00:00:00Z"
    succeeded: 1
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      podstead.dev/job-record: '{"number":1,"began":"2030-01-01T00:00:00Z","generation":1,"revision":"d3066affe78c","instance":"w-1","from":"latest","resumed":true,"resumedAs":2}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 2
    labels:
      podstead.dev/job: restore
      podstead.dev/workload: w
    name: w-1-restore-1
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "39"
    uid: uid-8
  spec:
    activeDeadlineSeconds: 7200
    backoffLimit: 0
    suspend: false
    template:
      metadata:
        annotations:
          note: backup
        labels:
          app: backup
          podstead.dev/job: restore
          podstead.dev/job-of: w
      spec:
        automountServiceAccountToken: false
        containers:
        - command:
          - load
          - $(FROM)
          env:
          - name: FROM
            value: latest
          - name: PODSTEAD_WORKLOAD
            value: w
          - name: PODSTEAD_INSTANCE
            value: w-1
          - name: PASSWORD
            valueFrom:
              secretKeyRef:
                key: key
                name: w-1-restore-1.job.backup.repository
          image: tool:1
          imagePullPolicy: IfNotPresent
          name: restore
          resources:
            limits:
              cpu: "1"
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
        enableServiceLinks: false
        restartPolicy: Never
        securityContext:
          fsGroup: 65532
          fsGroupChangePolicy: OnRootMismatch
        volumes:
        - name: data
          persistentVolumeClaim:
            claimName: data-w-1
  status:
    completionTime: "2030-01-01T00:00:04Z"
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:04Z"
      reason: CompletionsReached
      status: "True"
      type: SuccessCriteriaMet
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:04Z"
      reason: CompletionsReached
      status: "True"
      type: Complete
    startTime: "2030-01-01T00:00:00Z"
    succeeded: 1
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      podstead.dev/job-record: '{"number":1,"began":"2030-01-01T00:02:20Z","generation":2,"revision":"d3066affe78c","instance":"w-0","sourceContainer":"container-51","resumed":true,"resumedAs":2}'
    creationTimestamp: "2030-01-01T00:02:20Z"
    generation: 2
    labels:
      podstead.dev/job: backup
      podstead.dev/workload: w
    name: w-backup-1
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "75"
    uid: uid-62
  spec:
    activeDeadlineSeconds: 7200
    backoffLimit: 0
    suspend: false
    template:
      metadata:
        annotations:
          note: backup
        labels:
          app: backup
          podstead.dev/job: backup
          podstead.dev/job-of: w
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchFields:
                - key: metadata.name
                  operator: In
                  values:
                  - node
        automountServiceAccountToken: false
        containers:
        - command:
          - save
          - $(SOURCE)
          env:
          - name: SOURCE
            value: w-0.w-headless.ns.svc
          - name: PODSTEAD_WORKLOAD
            value: w
          - name: PODSTEAD_INSTANCE
            value: w-0
          - name: PASSWORD
            valueFrom:
              secretKeyRef:
                key: key
                name: w-backup-1.job.backup.repository
          image: tool:1
          imagePullPolicy: IfNotPresent
          name: backup
          resources:
            limits:
              cpu: "1"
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
          volumeMounts:
          - mountPath: /data
            name: data
            readOnly: true
        enableServiceLinks: false
        restartPolicy: Never
        securityContext:
          fsGroup: 65532
          fsGroupChangePolicy: OnRootMismatch
        tolerations:
        - effect: NoSchedule
          key: node.kubernetes.io/unschedulable
          operator: Exists
        volumes:
        - name: data
          persistentVolumeClaim:
            claimName: data-w-0
            readOnly: true
  status:
    completionTime: "2030-01-01T00:02:23Z"
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:02:23Z"
      reason: CompletionsReached
      status: "True"
      type: SuccessCriteriaMet
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:02:23Z"
      reason: CompletionsReached
      status: "True"
      type: Complete
    startTime: "2030-01-01T00:02:21Z"
    succeeded: 1
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      podstead.dev/job-record: '{"number":1,"began":"2030-01-01T00:02:23Z","generation":2,"revision":"d3066affe78c","instance":"w-0","resumed":true,"resumedAs":2}'
    creationTimestamp: "2030-01-01T00:02:23Z"
    generation: 2
    labels:
      podstead.dev/job: verify
      podstead.dev/workload: w
    name: w-verify-1
    namespace: ns
    ownerReferences:
    - apiVersion: podstead.dev/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: Workload
      name: w
      uid: uid-5
    resourceVersion: "94"
    uid: uid-76
  spec:
    activeDeadlineSeconds: 7200
    backoffLimit: 0
    suspend: false
    template:
      metadata:
        annotations:
          note: backup
        labels:
          app: backup
          podstead.dev/job: verify
          podstead.dev/job-of: w
      spec:
        automountServiceAccountToken: false
        containers:
        - command:
          - count
          env:
          - name: FROM
            value: latest
          - name: PODSTEAD_WORKLOAD
            value: w
          - name: PODSTEAD_INSTANCE
            value: w-0
          - name: PASSWORD
            valueFrom:
              secretKeyRef:
                key: key
                name: w-verify-1.job.backup.repository
          image: tool:1
          imagePullPolicy: IfNotPresent
          name: verify
          resources:
            limits:
              cpu: "1"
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
          volumeMounts:
          - mountPath: /data
            name: data
        enableServiceLinks: false
        initContainers:
        - command:
          - load
          - $(FROM)
          env:
          - name: FROM
            value: latest
          - name: PODSTEAD_WORKLOAD
            value: w
          - name: PODSTEAD_INSTANCE
            value: w-0
          - name: PASSWORD
            valueFrom:
              secretKeyRef:
                key: key
                name: w-verify-1.job.backup.repository
          image: tool:1
          imagePullPolicy: IfNotPresent
          name: restore
          resources:
            limits:
              cpu: "1"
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
          volumeMounts:
          - mountPath: /data
            name: data
        restartPolicy: Never
        securityContext:
          fsGroup: 65532
          fsGroupChangePolicy: OnRootMismatch
        volumes:
        - name: data
          persistentVolumeClaim:
            claimName: data-w-verify-1.job
  status:
    completionTime: "2030-01-01T00:02:29Z"
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:02:29Z"
      reason: CompletionsReached
      status: "True"
      type: SuccessCriteriaMet
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:02:29Z"
      reason: CompletionsReached
      status: "True"
      type: Complete
    startTime: "2030-01-01T00:02:24Z"
    succeeded: 1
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
      podstead.dev/restored-from: latest
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/instance: w-0
      podstead.dev/ordinal: "0"
      podstead.dev/workload: w
    name: data-w-0
    namespace: ns
    resourceVersion: "43"
    uid: uid-16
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
      podstead.dev/restored-from: latest
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
    labels:
      podstead.dev/instance: w-1
      podstead.dev/ordinal: "1"
      podstead.dev/workload: w
    name: data-w-1
    namespace: ns
    resourceVersion: "42"
    uid: uid-15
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
    creationTimestamp: "2030-01-01T00:00:05Z"
    generation: 1
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-0
      podstead.dev/ordinal: "0"
      podstead.dev/revision: 2721335aaf5d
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
    resourceVersion: "58"
    uid: uid-45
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
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:05Z"
      reason: InService
      status: "True"
      type: podstead.dev/serving
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:05Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: container-51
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
          startedAt: "2030-01-01T00:00:05Z"
    observedGeneration: 1
    phase: Running
    podIPs:
    - ip: 192.0.2.1
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      note: backup
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      app: backup
      batch.kubernetes.io/controller-uid: uid-9
      batch.kubernetes.io/job-name: w-0-restore-1
      podstead.dev/job: restore
      podstead.dev/job-of: w
    name: w-0-restore-1-20
    namespace: ns
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: w-0-restore-1
      uid: uid-9
    resourceVersion: "33"
    uid: uid-21
  spec:
    automountServiceAccountToken: false
    containers:
    - command:
      - load
      - $(FROM)
      env:
      - name: FROM
        value: latest
      - name: PODSTEAD_WORKLOAD
        value: w
      - name: PODSTEAD_INSTANCE
        value: w-0
      - name: PASSWORD
        valueFrom:
          secretKeyRef:
            key: key
            name: w-0-restore-1.job.backup.repository
      image: tool:1
      imagePullPolicy: IfNotPresent
      name: restore
      resources:
        limits:
          cpu: "1"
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
    enableServiceLinks: false
    nodeName: node
    restartPolicy: Never
    securityContext:
      fsGroup: 65532
      fsGroupChangePolicy: OnRootMismatch
    terminationGracePeriodSeconds: 30
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: data-w-0
  status:
    containerStatuses:
    - containerID: container-30
      image: tool:1
      imageID: ""
      lastState: {}
      name: restore
      ready: false
      restartCount: 0
      state:
        terminated:
          containerID: container-30
          exitCode: 0
          finishedAt: "2030-01-01T00:00:01Z"
          startedAt: "2030-01-01T00:00:01Z"
    phase: Succeeded
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2030-01-01T00:00:05Z"
    generation: 1
    labels:
      podstead.dev/budgeted: "true"
      podstead.dev/instance: w-1
      podstead.dev/ordinal: "1"
      podstead.dev/revision: 2721335aaf5d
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
    resourceVersion: "54"
    uid: uid-46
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
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:05Z"
      reason: InService
      status: "True"
      type: podstead.dev/serving
    - lastProbeTime: null
      lastTransitionTime: "2030-01-01T00:00:05Z"
      status: "True"
      type: Ready
    containerStatuses:
    - containerID: container-48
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
          startedAt: "2030-01-01T00:00:05Z"
    observedGeneration: 1
    phase: Running
    podIPs:
    - ip: 192.0.2.1
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      note: backup
    creationTimestamp: "2030-01-01T00:00:00Z"
    labels:
      app: backup
      batch.kubernetes.io/controller-uid: uid-8
      batch.kubernetes.io/job-name: w-1-restore-1
      podstead.dev/job: restore
      podstead.dev/job-of: w
    name: w-1-restore-1-23
    namespace: ns
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: w-1-restore-1
      uid: uid-8
    resourceVersion: "38"
    uid: uid-24
  spec:
    automountServiceAccountToken: false
    containers:
    - command:
      - load
      - $(FROM)
      env:
      - name: FROM
        value: latest
      - name: PODSTEAD_WORKLOAD
        value: w
      - name: PODSTEAD_INSTANCE
        value: w-1
      - name: PASSWORD
        valueFrom:
          secretKeyRef:
            key: key
            name: w-1-restore-1.job.backup.repository
      image: tool:1
      imagePullPolicy: IfNotPresent
      name: restore
      resources:
        limits:
          cpu: "1"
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
    enableServiceLinks: false
    nodeName: node
    restartPolicy: Never
    securityContext:
      fsGroup: 65532
      fsGroupChangePolicy: OnRootMismatch
    terminationGracePeriodSeconds: 30
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: data-w-1
  status:
    containerStatuses:
    - containerID: container-28
      image: tool:1
      imageID: ""
      lastState: {}
      name: restore
      ready: false
      restartCount: 0
      state:
        terminated:
          containerID: container-28
          exitCode: 0
          finishedAt: "2030-01-01T00:00:04Z"
          startedAt: "2030-01-01T00:00:01Z"
    phase: Succeeded
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      note: backup
    creationTimestamp: "2030-01-01T00:02:21Z"
    labels:
      app: backup
      batch.kubernetes.io/controller-uid: uid-62
      batch.kubernetes.io/job-name: w-backup-1
      podstead.dev/job: backup
      podstead.dev/job-of: w
    name: w-backup-1-67
    namespace: ns
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: w-backup-1
      uid: uid-62
    resourceVersion: "74"
    uid: uid-68
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - node
    automountServiceAccountToken: false
    containers:
    - command:
      - save
      - $(SOURCE)
      env:
      - name: SOURCE
        value: w-0.w-headless.ns.svc
      - name: PODSTEAD_WORKLOAD
        value: w
      - name: PODSTEAD_INSTANCE
        value: w-0
      - name: PASSWORD
        valueFrom:
          secretKeyRef:
            key: key
            name: w-backup-1.job.backup.repository
      image: tool:1
      imagePullPolicy: IfNotPresent
      name: backup
      resources:
        limits:
          cpu: "1"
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
      volumeMounts:
      - mountPath: /data
        name: data
        readOnly: true
    enableServiceLinks: false
    nodeName: node
    restartPolicy: Never
    securityContext:
      fsGroup: 65532
      fsGroupChangePolicy: OnRootMismatch
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoSchedule
      key: node.kubernetes.io/unschedulable
      operator: Exists
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: data-w-0
        readOnly: true
  status:
    containerStatuses:
    - containerID: container-71
      image: tool:1
      imageID: ""
      lastState: {}
      name: backup
      ready: false
      restartCount: 0
      state:
        terminated:
          containerID: container-71
          exitCode: 0
          finishedAt: "2030-01-01T00:02:23Z"
          startedAt: "2030-01-01T00:02:22Z"
    phase: Succeeded
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      note: backup
    creationTimestamp: "2030-01-01T00:02:24Z"
    labels:
      app: backup
      batch.kubernetes.io/controller-uid: uid-76
      batch.kubernetes.io/job-name: w-verify-1
      podstead.dev/job: verify
      podstead.dev/job-of: w
    name: w-verify-1-83
    namespace: ns
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: w-verify-1
      uid: uid-76
    resourceVersion: "93"
    uid: uid-84
  spec:
    automountServiceAccountToken: false
    containers:
    - command:
      - count
      env:
      - name: FROM
        value: latest
      - name: PODSTEAD_WORKLOAD
        value: w
      - name: PODSTEAD_INSTANCE
        value: w-0
      - name: PASSWORD
        valueFrom:
          secretKeyRef:
            key: key
            name: w-verify-1.job.backup.repository
      image: tool:1
      imagePullPolicy: IfNotPresent
      name: verify
      resources:
        limits:
          cpu: "1"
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
      volumeMounts:
      - mountPath: /data
        name: data
    enableServiceLinks: false
    initContainers:
    - command:
      - load
      - $(FROM)
      env:
      - name: FROM
        value: latest
      - name: PODSTEAD_WORKLOAD
        value: w
      - name: PODSTEAD_INSTANCE
        value: w-0
      - name: PASSWORD
        valueFrom:
          secretKeyRef:
            key: key
            name: w-verify-1.job.backup.repository
      image: tool:1
      imagePullPolicy: IfNotPresent
      name: restore
      resources:
        limits:
          cpu: "1"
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
      volumeMounts:
      - mountPath: /data
        name: data
    nodeName: node
    restartPolicy: Never
    securityContext:
      fsGroup: 65532
      fsGroupChangePolicy: OnRootMismatch
    terminationGracePeriodSeconds: 30
    volumes:
    - name: data
      persistentVolumeClaim:
        claimName: data-w-verify-1.job
  status:
    containerStatuses:
    - containerID: container-90
      image: tool:1
      imageID: ""
      lastState: {}
      name: verify
      ready: false
      restartCount: 0
      state:
        terminated:
          containerID: container-90
          exitCode: 0
          finishedAt: "2030-01-01T00:02:29Z"
          startedAt: "2030-01-01T00:02:28Z"
    initContainerStatuses:
    - containerID: container-87
      image: tool:1
      imageID: ""
      lastState: {}
      name: restore
      ready: false
      restartCount: 0
      state:
        terminated:
          containerID: container-87
          exitCode: 0
          finishedAt: "2030-01-01T00:02:28Z"
          startedAt: "2030-01-01T00:02:24Z"
    phase: Succeeded
- apiVersion: v1
  data:
    key: b2xk
  kind: Secret
  metadata:
    creationTimestamp: "2030-01-01T00:00:00Z"
    name: repository
    namespace: ns
    resourceVersion: "4"
    uid: uid-4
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
    resourceVersion: "10"
    uid: uid-10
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
      uid: uid-5
    resourceVersion: "7"
    uid: uid-7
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
    resourceVersion: "97"
    uid: uid-5
  spec:
    backup:
      annotations:
        note: backup
      command:
      - save
      - $(SOURCE)
      cpu: 100m
      grants:
      - env:
          PASSWORD: key
        name: repository
        secret: repository
      holdSeconds: 600
      image: tool:1
      labels:
        app: backup
      memory: 64Mi
      resources:
        limits:
          cpu: "1"
      restore:
      - load
      - $(FROM)
      schedule: 0 3 * * *
      suspend: false
      timeZone: Europe/Berlin
      timeoutSeconds: 7200
      verify:
        command:
        - count
        schedule: 0 5 * * 0
      volumeMounts:
      - mountPath: /data
        name: data
        readOnly: true
    backups:
    - at: "2030-01-01T00:01:00Z"
      verify: true
    cpu: "1"
    image: db:1
    memory: 1Gi
    podNamingRule: Separated
    probes:
      readiness:
        tcpSocket:
          port: db
    provides:
      db: 5432
    replicas: 2
    restoreFrom: latest
    volumes:
    - mountPath: /data
      name: data
      size: 1Gi
  status:
    assignments:
    - ordinals:
      - end: 1
        start: 0
      revision: 2721335aaf5d
    availableReplicas: 2
    backup:
      backups:
        endTime: "2030-01-01T00:02:23Z"
        instance: w-0
        job: w-backup-1
        lastSuccessStartTime: "2030-01-01T00:02:20Z"
        nextTime: "2030-01-01T02:00:00Z"
        number: 1
        observedGeneration: 2
        phase: Succeeded
        schedule: CRON_TZ=Europe/Berlin 0 3 * * *
        startTime: "2030-01-01T00:02:20Z"
      lastSuccess: "2030-01-01T00:02:23Z"
      lastVerified: "2030-01-01T00:02:29Z"
      restore:
        endTime: "2030-01-01T00:00:04Z"
        instance: w-0
        job: w-0-restore-1
        lastSuccessStartTime: "2030-01-01T00:00:00Z"
        number: 1
        observedGeneration: 1
        phase: Succeeded
        startTime: "2030-01-01T00:00:00Z"
      specHash: 7c1c68ab353e
      verifications:
        endTime: "2030-01-01T00:02:29Z"
        job: w-verify-1
        lastSuccessStartTime: "2030-01-01T00:02:23Z"
        nextTime: "2030-01-06T04:00:00Z"
        number: 1
        observedGeneration: 2
        phase: Succeeded
        schedule: CRON_TZ=Europe/Berlin 0 5 * * 0
        startTime: "2030-01-01T00:02:23Z"
    conditions:
    - lastTransitionTime: "2030-01-01T00:00:05Z"
      message: 2 of 2 instances are serving
      observedGeneration: 2
      reason: Serving
      status: "True"
      type: Ready
    - lastTransitionTime: "2030-01-01T00:00:05Z"
      message: ""
      observedGeneration: 2
      reason: AsExpected
      status: "False"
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
    observedGeneration: 2
    readyReplicas: 2
    replicas: 2
    revision: w-34712aa93839
    revisionTime: "2030-01-01T00:00:00Z"
    selector: podstead.dev/workload=w
    updatedReplicas: 2
sequel:
- w-0 ends at revision 2721335aaf5d
- w-1 ends at revision 2721335aaf5d
