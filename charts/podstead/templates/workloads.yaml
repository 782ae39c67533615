{{- /*
Helm resolves every kind before it makes anything, so a release cannot hold both a new CRD and its
objects. Hooks are resolved later. On a cluster without the CRD, Workloads are therefore made as
hooks that bear the release's marks, and the next upgrade adopts them.

Without a cluster, as in `helm template`, lookup finds nothing at all. Then they are plain objects,
because other tools would delete a hook and make it again.
*/}}
{{- $asHooks := false }}
{{- if and .Values.workloads .Values.crds.install }}
{{- $asHooks = and (lookup "v1" "Namespace" "" "kube-system") (not (lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "workloads.podstead.dev")) }}
{{- end }}
{{- if and $asHooks (semverCompare "<4.0.0-0" .Capabilities.HelmVersion.Version) }}
{{- fail "workloads: Helm 3 would ignore the first change to a Workload that came with its CRD; use Helm 4, or install without workloads and add them in an upgrade" }}
{{- end }}

{{- $seen := dict }}
{{- range .Values.workloads }}
{{- $namespace := .namespace | default $.Release.Namespace }}
{{- $id := printf "%s/%s" $namespace .name }}
{{- if hasKey $seen $id }}
{{- fail (printf "workloads: %s is listed twice; rename or remove one" $id) }}
{{- end }}
{{- $_ := set $seen $id true }}
{{- range $key, $_ := .annotations }}
{{- if regexMatch "^(meta\\.)?helm\\.sh/" $key }}
{{- fail (printf "workloads: the annotation %s on %s could have Helm delete it; remove the annotation" $key $id) }}
{{- end }}
{{- end }}

{{- $labels := dict }}
{{- $annotations := .annotations | default dict | deepCopy }}
{{- include "podstead.keep" $annotations }}
{{- if $asHooks }}
{{- $labels = dict "app.kubernetes.io/managed-by" "Helm" }}
{{- /* A hook with no policy is deleted before it is made. Helm takes any other word as "never". */}}
{{- $annotations = merge $annotations (dict
  "helm.sh/hook" "post-install,post-upgrade" "helm.sh/hook-delete-policy" "never"
  "meta.helm.sh/release-name" $.Release.Name "meta.helm.sh/release-namespace" $.Release.Namespace) }}
{{- end }}
---
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata:
  name: {{ toJson .name }}
  namespace: {{ toJson $namespace }}
  labels: {{ merge $labels (.labels | default dict) | toJson }}
  annotations: {{ include "podstead.json" $annotations }}
spec: {{ include "podstead.json" .spec }}
{{- end }}
