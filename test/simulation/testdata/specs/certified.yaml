- apiVersion: podstead.dev/v1alpha1
  kind: Workload
  metadata: {namespace: ns, name: w}
  spec:
    replicas: 2
    podNamingRule: Separated
    image: "db:1"
    memory: 64Mi
    cpu: 100m
    provides: {db: 5432}
    pod:
      extraVolumes:
        - name: tls
          projected: {sources: [{podCertificate: {signerName: podstead.dev/tls, keyType: ED25519, credentialBundlePath: tls.pem}}]}
