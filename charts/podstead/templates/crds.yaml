{{- /* Not under crds/, which Helm never upgrades. Deleting a CRD would delete every Workload, so they are kept. */}}
{{- if .Values.crds.install }}
{{- range $file := .Files.Glob "generated/podstead.dev_*.yaml" }}
{{- $crd := toString $file | fromYaml }}
{{- $_ := set $crd.metadata.annotations "helm.sh/resource-policy" "keep" }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
