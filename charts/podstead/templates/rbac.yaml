{{- /* The role is generated from the code. Its rules for the lease are needed in one namespace only. */}}
{{- $rules := dict "ClusterRole" list "Role" list }}
{{- range (.Files.Get "generated/role.yaml" | fromYaml).rules }}
{{- $kind := has "leases" .resources | ternary "Role" "ClusterRole" }}
{{- $_ := append (get $rules $kind) . | set $rules $kind }}
{{- end }}

{{- if not .Values.pod.serviceAccountName }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "podstead.metadata" . | nindent 2 }}
# Only a pod that asks gets a token.
automountServiceAccountToken: false
{{- end }}

{{- range $kind, $metadata := dict "ClusterRole" "podstead.clusterMetadata" "Role" "podstead.metadata" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- include $metadata $ | nindent 2 }}
rules:
  {{- get $rules $kind | toYaml | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- include $metadata $ | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: podstead-operator}
subjects:
  - kind: ServiceAccount
    namespace: {{ toJson $.Release.Namespace }}
    name: {{ include "podstead.serviceAccount" $ }}
{{- end }}
