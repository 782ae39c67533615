apiVersion: v1
kind: Service
metadata:
  {{- include "podstead.metadata" . | nindent 2 }}
spec:
  # Each replica is scraped by itself.
  clusterIP: None
  selector:
    {{- include "podstead.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: {{ int .Values.metrics.port }}, targetPort: metrics}

{{- with .Values.metrics.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: podstead-operator
  namespace: {{ toJson $.Release.Namespace }}
  labels: {{ include "podstead.labels" .labels }}
spec:
  selector:
    matchLabels:
      {{- include "podstead.selector" $ | nindent 6 }}
  endpoints:
    - port: metrics
      # The labels namespace and container are the Workload's, not the operator's.
      honorLabels: true
      {{- with .interval }}
      interval: {{ . }}
      {{- end }}
{{- end }}
{{- end }}

{{- with .Values.metrics.alerts }}
{{- if .enabled }}
{{- $group := ($.Files.Get "files/alerts.yaml" | fromYaml).groups | first }}
{{- $disabled := .disabled | default list }}
{{- $rules := list }}
{{- range $group.rules }}
{{- if not (has .alert $disabled) }}
{{- $rules = append $rules . }}
{{- end }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: podstead-operator
  namespace: {{ toJson $.Release.Namespace }}
  labels: {{ include "podstead.labels" .labels }}
spec:
  groups:
    {{- set $group "rules" $rules | list | toYaml | nindent 4 }}
{{- end }}
{{- end }}
