{{- $pod := .Values.pod }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "podstead.metadata" . | nindent 2 }}
spec:
  replicas: {{ int .Values.replicas }}
  selector:
    matchLabels:
      {{- include "podstead.selector" . | nindent 6 }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      # A new pod may need an old one's place: its host ports, or its node under anti-affinity.
      maxUnavailable: {{ if or $pod.hostNetwork (gt (int .Values.replicas) 1) }}1{{ else }}0{{ end }}
  template:
    metadata:
      labels: {{ include "podstead.labels" $pod.labels }}
      {{- include "podstead.pass" (list $pod "annotations") | indent 6 }}
    spec:
      serviceAccountName: {{ include "podstead.serviceAccount" . }}
      automountServiceAccountToken: true
      enableServiceLinks: false
      {{- include "podstead.pass" (list $pod
        "priorityClassName" "schedulerName" "runtimeClassName" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints"
        "hostNetwork" "hostAliases" "dnsPolicy" "dnsConfig" "shareProcessNamespace" "securityContext" "imagePullSecrets"
        "terminationGracePeriodSeconds") | indent 6 }}
      {{- with $pod.extraVolumes }}
      volumes: {{ include "podstead.json" . }}
      {{- end }}
      containers:
        - name: operator
          image: {{ include "podstead.image" . }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --namespace=$(PODSTEAD_NAMESPACE)
            - --leader-elect
            - --cluster-domain={{ .Values.clusterDomain }}
            - --metrics-address=:{{ int .Values.metrics.port }}
            - --health-address=:{{ int .Values.health.port }}
            - --log-format={{ .Values.log.format }}
            - -v={{ int .Values.log.verbosity }}
          env:
            - name: PODSTEAD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            {{- range $pod.extraEnv }}
            - {{ include "podstead.json" . }}
            {{- end }}
          {{- range $field, $key := dict "envFrom" "extraEnvFrom" "volumeMounts" "extraVolumeMounts" "resources" "resources" "securityContext" "containerSecurityContext" }}
          {{- with get $pod $key }}
          {{ $field }}: {{ include "podstead.json" . }}
          {{- end }}
          {{- end }}
          ports:
            - {name: metrics, containerPort: {{ int .Values.metrics.port }}}
            - {name: health, containerPort: {{ int .Values.health.port }}}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "podstead.metadata" . | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "podstead.selector" . | nindent 6 }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  {{- $pod.disruptionBudget | default (dict "maxUnavailable" 1) | toYaml | nindent 2 }}
