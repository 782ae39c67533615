{{- /*
Changing a Workload gives what making pods gives, which edit already has. SecretClasses are in
neither role: whoever writes one chooses which Secrets and authorities a namespace can use.
*/}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podstead-view
  labels:
    {{- include "podstead.selector" . | nindent 4 }}
    {{- if .Values.rbac.aggregate }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    {{- end }}
rules:
  - apiGroups: [podstead.dev]
    resources: [workloads]
    verbs: [get, list, watch]
  - apiGroups: [podstead.dev]
    resources: [workloads/scale, workloads/status]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podstead-edit
  labels:
    {{- include "podstead.selector" . | nindent 4 }}
    {{- if .Values.rbac.aggregate }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    {{- end }}
rules:
  - apiGroups: [podstead.dev]
    resources: [workloads]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [podstead.dev]
    resources: [workloads/scale]
    verbs: [get, update, patch]
