# Mutual TLS with keys that never leave the node. It needs the class in secretclass.yaml, and Kubernetes 1.37.
# The image is a placeholder for a program that reads its files again when they change.
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata:
  name: peer
spec:
  replicas: 2
  image: registry.example/peer:1
  command: [/peer]
  memory: 64Mi
  cpu: 50m
  provides: {control: 8080, tls: 8443}
  hardening: {user: 1000}
  probes:
    readiness: {tcpSocket: {port: 8080}, periodSeconds: 1, timeoutSeconds: 10}
  pod:
    extraVolumeMounts: [{name: tls, mountPath: /tls, readOnly: true}]
    extraVolumes:
      - name: tls              # names peer.<namespace>.svc, peer-0.peer-headless.<namespace>.svc, and so on
        projected:
          sources:
            - podCertificate: {signerName: podstead.dev/internal, keyType: ECDSAP256, keyPath: tls.key, certificateChainPath: tls.crt}
            - clusterTrustBundle: {signerName: podstead.dev/internal, labelSelector: {}, path: ca.crt}
---
apiVersion: v1
kind: Pod
metadata:
  name: client
spec:
  containers:
    - name: main
      image: registry.example/peer:1
      command: [/peer]
      readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1, timeoutSeconds: 10}
      volumeMounts: [{name: tls, mountPath: /tls, readOnly: true}]
  volumes:
    - name: tls                # names only spiffe://cluster.local/ns/<namespace>/sa/default
      projected:
        sources:
          - podCertificate: {signerName: podstead.dev/internal, keyType: ED25519, keyPath: tls.key, certificateChainPath: tls.crt}
          - clusterTrustBundle: {signerName: podstead.dev/internal, labelSelector: {}, path: ca.crt}
