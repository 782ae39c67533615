{{- /*
Names do not depend on the release: a cluster has room for one operator, and a second release
must fail instead of running beside it.

What users wrote is printed as JSON. Helm edits rendered text, and would alter some strings in YAML.
*/}}

{{- /* JSON leaves DEL and the C1 controls bare. YAML would refuse them, or take one for a space. */}}
{{- define "podstead.json" -}}
{{- $text := toJson . }}
{{- range untilStep 0x7f 0xa0 1 }}
{{- $text = replace (printf "%c" .) (printf "\\u%04x" .) $text }}
{{- end }}
{{- $text }}
{{- end }}

{{- define "podstead.selector" -}}
app.kubernetes.io/name: podstead-operator
{{- end }}

{{- define "podstead.clusterMetadata" -}}
name: podstead-operator
labels:
  {{- include "podstead.selector" . | nindent 2 }}
{{- end }}

{{- define "podstead.metadata" -}}
namespace: {{ toJson .Release.Namespace }}
{{ include "podstead.clusterMetadata" . }}
{{- end }}

{{- /* Takes the user's labels, and adds ours. */}}
{{- define "podstead.labels" -}}
{{ merge (include "podstead.selector" . | fromYaml) (. | default dict) | toJson }}
{{- end }}

{{- define "podstead.serviceAccount" -}}
{{ .Values.pod.serviceAccountName | default "podstead-operator" | toJson }}
{{- end }}

{{- define "podstead.image" -}}
{{- $image := .Values.image }}
{{- if $image.digest }}
{{- printf "%s@%s" $image.repository $image.digest | toJson }}
{{- else }}
{{- printf "%s:%s" $image.repository ($image.tag | default .Chart.AppVersion) | toJson }}
{{- end }}
{{- end }}

{{- /* Takes a map, and the names of the keys to print if it has them. */}}
{{- define "podstead.pass" -}}
{{- $from := first . }}
{{- range $key := rest . }}
{{- if hasKey $from $key }}
{{ $key }}: {{ get $from $key | include "podstead.json" }}
{{- end }}
{{- end }}
{{- end }}

{{- /*
Takes an object's annotations, and changes them so that neither Helm, Argo CD nor Flux deletes it. Options
that it has are kept, and only one that plainly asks for pruning stands in the way.
*/}}
{{- define "podstead.keep" -}}
{{- $_ := set . "helm.sh/resource-policy" "keep" }}
{{- $options := get . "argocd.argoproj.io/sync-options" }}
{{- range list "Delete" "Prune" }}
{{- if not (regexMatch (printf "(^|,)\\s*%s=(false|true|confirm)\\s*(,|$)" .) $options) }}
{{- $options = printf "%s=false,%s" . $options | trimSuffix "," }}
{{- end }}
{{- end }}
{{- $_ := set . "argocd.argoproj.io/sync-options" $options }}
{{- if ne (get . "kustomize.toolkit.fluxcd.io/prune") "enabled" }}
{{- $_ := set . "kustomize.toolkit.fluxcd.io/prune" "disabled" }}
{{- end }}
{{- end }}
