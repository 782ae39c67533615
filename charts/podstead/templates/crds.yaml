{{- /* Not under crds/, which Helm never upgrades. Deleting a CRD would delete every Workload, so they are kept. */}}
{{- if .Values.crds.install }}
{{- range $file := .Files.Glob "generated/podstead.dev_*.yaml" }}
{{- $crd := toString $file | fromYaml }}
{{- include "podstead.keep" $crd.metadata.annotations }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
