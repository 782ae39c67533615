apiVersion: apps/v1
kind: StatefulSet
metadata: {name: ledger, namespace: books, labels: {team: accounts}}
spec:
  replicas: 3
  serviceName: ledger-peers
  ordinals: {start: 1}
  updateStrategy: {type: OnDelete}
  persistentVolumeClaimRetentionPolicy: {whenScaled: Delete, whenDeleted: Retain}
  selector: {matchLabels: {app: ledger}}
  template:
    metadata: {labels: {app: ledger}}
    spec:
      serviceAccountName: ledger
      automountServiceAccountToken: false
      shareProcessNamespace: true
      securityContext: {runAsUser: 70}
      volumes: [{name: settings, configMap: {name: ledger}}]
      containers:
        - name: ledger
          image: ledger:4
          ports: [{name: api, containerPort: 7000}, {containerPort: 7001, protocol: UDP}]
          env: [{name: HEAP, valueFrom: {resourceFieldRef: {containerName: ledger, resource: limits.memory}}}]
          resources: {requests: {memory: 1Gi}, limits: {memory: 2Gi, cpu: 2}}
          securityContext: {readOnlyRootFilesystem: true}
          readinessProbe: {tcpSocket: {port: api}}
          volumeMounts: [{name: data, mountPath: /data}, {name: settings, mountPath: /etc/ledger}]
        - name: reloader
          image: reloader:1
          resources: {requests: {memory: 8Mi, cpu: 1m}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 5Gi}}}
---
apiVersion: v1
kind: Service
metadata: {name: ledger-peers}
spec: {clusterIP: None, selector: {app: ledger}, ports: [{name: gossip, port: 7001, protocol: UDP}, {name: ledger-api, port: 7000}]}
---
apiVersion: v1
kind: Service
metadata: {name: ledger, labels: {scraped: "yes"}}
spec: {clusterIP: 10.96.0.70, publishNotReadyAddresses: true, selector: {app: ledger}, ports: [{port: 80, targetPort: 7000}]}
---
apiVersion: v1
kind: Service
metadata: {name: ledger-public}
spec: {type: LoadBalancer, selector: {app: ledger}, ports: [{name: tls, port: 443, targetPort: 7443}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: ledger-quorum}
spec: {minAvailable: 2, selector: {matchLabels: {app: ledger}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: ledger}
