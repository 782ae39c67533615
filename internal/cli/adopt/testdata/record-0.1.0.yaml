data:
  budget.yaml: |
    ---
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata:
      name: quorum
      namespace: shop
    spec:
      minAvailable: 2
      selector:
        matchLabels:
          app: db
    status:
      currentHealthy: 0
      desiredHealthy: 0
      disruptionsAllowed: 0
      expectedPods: 0
  plan.json: '{"setUID":"f7a6be7b-ce3b-48ab-b6cb-f8680fb7d870","retention":{"whenDeleted":"Delete","whenScaled":"Delete"},"workload":{"kind":"Workload","apiVersion":"podstead.dev/v1alpha1","metadata":{"name":"db","namespace":"shop"},"spec":{"image":"registry.example/busybox:1","command":["sh","-c","trap
    exit TERM; httpd -f -p 8080 -h / \u0026 wait"],"memory":"64Mi","cpu":"0","provides":{"tcp-8080":8080},"hardening":{"exceptions":[{"allow":"runAsRoot","reason":"the
    original runs as its image''s user, which may be root"},{"allow":"writableRootFilesystem","reason":"the
    original may write anywhere; writablePaths can replace this"},{"allow":"capability:CHOWN","reason":"root
    needs it to prepare files and change user"},{"allow":"capability:DAC_OVERRIDE","reason":"root
    needs it to prepare files and change user"},{"allow":"capability:FOWNER","reason":"root
    needs it to prepare files and change user"},{"allow":"capability:SETGID","reason":"root
    needs it to prepare files and change user"},{"allow":"capability:SETUID","reason":"root
    needs it to prepare files and change user"},{"allow":"unlimitedMemory","reason":"the
    original has no memory limit"}]},"replicas":3,"probes":{"readiness":{"tcpSocket":{"port":8080},"timeoutSeconds":10,"periodSeconds":1,"successThreshold":1,"failureThreshold":3}},"volumes":[{"name":"data","size":"16Mi","mountPath":"/data","accessModes":["ReadWriteOnce"],"labels":{"app":"db"}}],"volumeRetention":{"whenScaled":"Delete","whenDeleted":"Delete"},"pod":{"labels":{"app":"db"},"statefulSetLabels":true,"keepVolumeOwnership":true,"disruptionBudget":{"minAvailable":2}},"service":{"ports":[{"name":"tcp-8080","as":"","port":80}],"headlessName":"peers","headless":{"publishNotReadyAddresses":false}}}},"pods":{"db-0":0,"db-1":1,"db-2":2},"claims":{"data-db-0":0,"data-db-1":1,"data-db-2":2},"services":["db","peers"],"drained":["public"],"oldBudget":{"name":"quorum","uid":"b3231021-8fa3-40a1-ba2f-ab8dd4f903e5"},"revisions":[{"name":"db-5df4c567d6","uid":"e084cf2e-e359-4ab1-ac9a-e1254e9dd527"}]}'
  services.yaml: |
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: db
      namespace: shop
    spec:
      clusterIP: 10.96.76.226
      clusterIPs:
      - 10.96.76.226
      internalTrafficPolicy: Cluster
      ipFamilies:
      - IPv4
      ipFamilyPolicy: SingleStack
      ports:
      - port: 80
        protocol: TCP
        targetPort: 8080
      selector:
        app: db
      sessionAffinity: None
      type: ClusterIP
    status:
      loadBalancer: {}
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: peers
      namespace: shop
    spec:
      clusterIP: None
      clusterIPs:
      - None
      internalTrafficPolicy: Cluster
      ipFamilies:
      - IPv4
      ipFamilyPolicy: SingleStack
      ports:
      - port: 8080
        protocol: TCP
        targetPort: 8080
      selector:
        app: db
      sessionAffinity: None
      type: ClusterIP
    status:
      loadBalancer: {}
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: public
      namespace: shop
    spec:
      clusterIP: 10.96.122.203
      clusterIPs:
      - 10.96.122.203
      internalTrafficPolicy: Cluster
      ipFamilies:
      - IPv4
      ipFamilyPolicy: SingleStack
      ports:
      - port: 80
        protocol: TCP
        targetPort: 8080
      selector:
        app: db
      sessionAffinity: None
      type: ClusterIP
    status:
      loadBalancer: {}
  statefulset.yaml: |
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: db
      namespace: shop
    spec:
      persistentVolumeClaimRetentionPolicy:
        whenDeleted: Delete
        whenScaled: Delete
      podManagementPolicy: Parallel
      replicas: 3
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: db
      serviceName: peers
      template:
        metadata:
          labels:
            app: db
        spec:
          containers:
          - command:
            - sh
            - -c
            - trap exit TERM; httpd -f -p 8080 -h / & wait
            image: registry.example/busybox:1
            imagePullPolicy: IfNotPresent
            name: store
            readinessProbe:
              failureThreshold: 3
              periodSeconds: 1
              successThreshold: 1
              tcpSocket:
                port: 8080
              timeoutSeconds: 10
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
            volumeMounts:
            - mountPath: /data
              name: data
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
      updateStrategy:
        rollingUpdate:
          maxUnavailable: 1
          partition: 0
        type: RollingUpdate
      volumeClaimTemplates:
      - metadata:
          name: data
        spec:
          accessModes:
          - ReadWriteOnce
          resources:
            requests:
              storage: 16Mi
          volumeMode: Filesystem
        status:
          phase: Pending
    status:
      availableReplicas: 0
      replicas: 0
metadata:
  creationTimestamp: "2026-12-30T09:57:59Z"
  name: db.podstead-adoption
  namespace: shop
  resourceVersion: "443"
  uid: 170c77b8-9530-43ac-8de8-136e7107b7e8
