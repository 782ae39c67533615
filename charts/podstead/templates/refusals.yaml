{{- /* What the schema admits, but could not work. */}}
{{- $pod := .Values.pod }}

{{- if $pod.statefulSetLabels }}
{{- fail "pod.statefulSetLabels: the operator's pods have no ordinals; remove it" }}
{{- end }}
{{- if $pod.keepVolumeOwnership }}
{{- fail "pod.keepVolumeOwnership: the chart derives no fsGroup, so there is none to leave out; remove it" }}
{{- end }}
{{- if eq (toJson $pod.automountServiceAccountToken) "false" }}
{{- fail "pod.automountServiceAccountToken: the operator cannot reach Kubernetes without its token; remove it" }}
{{- end }}
{{- if hasKey ($pod.labels | default dict) "app.kubernetes.io/name" }}
{{- fail "pod.labels: app.kubernetes.io/name selects the operator's pods; use another label" }}
{{- end }}
{{- range $field := list "labels" "annotations" }}
{{- range $key, $_ := get $pod $field | default dict }}
{{- if hasPrefix "podstead.dev/" $key }}
{{- fail (printf "pod.%s: %s would have the operator manage its own pods; use another prefix" $field $key) }}
{{- end }}
{{- end }}
{{- end }}
{{- if and (hasKey $pod "disruptionBudget") (ne (len $pod.disruptionBudget) 1) }}
{{- fail "pod.disruptionBudget: set exactly one of minAvailable and maxUnavailable" }}
{{- end }}

{{- if eq (int .Values.health.port) (int .Values.metrics.port) }}
{{- fail "health.port: it is also metrics.port; choose another" }}
{{- end }}
