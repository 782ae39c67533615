apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas | default 1 }}
  image: {{ .Values.image }}
  command: [sh, -c, "trap exit TERM; echo hello; sleep inf & wait"]
  memory: 32Mi
  cpu: 10m
  hardening: {user: 1000}
