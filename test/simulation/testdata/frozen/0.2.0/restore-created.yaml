# Frozen 2027-01-01, never to be edited. The keys in it were made for this file, and guard nothing.
now: "2030-01-01T00:00:00.160000Z"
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
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      podstead.dev/job-record: '{"number":1,"began":"2030-01-01T00:00:00Z","generation":1,"revision":"d3066affe78c","instance":"w-0","from":"latest"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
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
    resourceVersion: "9"
    uid: uid-9
  spec:
    activeDeadlineSeconds: 7200
    backoffLimit: 0
    suspend: true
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
  status: {}
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      podstead.dev/job-record: '{"number":1,"began":"2030-01-01T00:00:00Z","generation":1,"revision":"d3066affe78c","instance":"w-1","from":"latest"}'
    creationTimestamp: "2030-01-01T00:00:00Z"
    generation: 1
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
    resourceVersion: "8"
    uid: uid-8
  spec:
    activeDeadlineSeconds: 7200
    backoffLimit: 0
    suspend: true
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
  status: {}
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
    generation: 1
    name: w
    namespace: ns
    resourceVersion: "11"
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
    - at: "2029-12-31T00:00:00Z"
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
    availableReplicas: 0
    backup:
      backups:
        nextTime: "2030-01-01T02:00:00Z"
        schedule: CRON_TZ=Europe/Berlin 0 3 * * *
      specHash: 7c1c68ab353e
    conditions:
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: the claims are about to be restored from "latest"
      observedGeneration: 1
      reason: Restoring
      status: "False"
      type: Ready
    - lastTransitionTime: "2030-01-01T00:00:00Z"
      message: the claims are about to be restored from "latest"
      observedGeneration: 1
      reason: Restoring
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
    observedGeneration: 1
    readyReplicas: 0
    replicas: 0
    revision: w-34712aa93839
    revisionTime: "2030-01-01T00:00:00Z"
    selector: podstead.dev/workload=w
    updatedReplicas: 0
sequel:
- PersistentVolumeClaim/data-w-0 is made
- PersistentVolumeClaim/data-w-1 is made
- Pod/w-0 is made
- Pod/w-1 is made
- Secret/w-0-restore-1.job.backup.repository goes
- Secret/w-0-restore-1.job.backup.repository is made
- Secret/w-1-restore-1.job.backup.repository goes
- Secret/w-1-restore-1.job.backup.repository is made
- w-0 ends at revision 2721335aaf5d
- w-1 ends at revision 2721335aaf5d
