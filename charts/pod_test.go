package charts_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/manifests"
)

const honoured = `
labels: {tier: "1"}
annotations: {note: "{{ .Release.Name }} <no value>\n---\n\n"}
priorityClassName: important
schedulerName: other
runtimeClassName: sandbox
nodeSelector: {kubernetes.io/os: linux, pool: system}
tolerations: [{key: dedicated, operator: Exists, tolerationSeconds: 10000000}]
affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack}]}}
topologySpreadConstraints: []
hostNetwork: true
hostAliases: [{ip: 192.0.2.1, hostnames: [api]}]
dnsPolicy: None
dnsConfig: {nameservers: [192.0.2.2]}
shareProcessNamespace: false
securityContext: {runAsUser: 1000660000, runAsNonRoot: false, seccompProfile: {type: Localhost, localhostProfile: a}}
serviceAccountName: mine
automountServiceAccountToken: true
imagePullSecrets: [{name: registry}]
terminationGracePeriodSeconds: 0
extraVolumes: [{name: scratch, emptyDir: {}}]
resources: {requests: {cpu: 1, memory: 2Gi}, limits: {memory: 2Gi}}
containerSecurityContext: {allowPrivilegeEscalation: true, readOnlyRootFilesystem: false, capabilities: {drop: [KILL]}}
extraEnv: [{name: A, value: "yes"}]
extraEnvFrom: [{configMapRef: {name: settings}}]
extraVolumeMounts: [{name: scratch, mountPath: /tmp}]
disruptionBudget: {minAvailable: 50%}
`

func TestEveryFieldOfPodIsHonouredOrRefused(t *testing.T) {
	t.Parallel()
	refused := map[string]string{"statefulSetLabels": "true", "keepVolumeOwnership": "true", "automountServiceAccountToken": "false"}
	for field, value := range refused {
		expectRefusal(t, "pod: {"+field+": "+value+"}", "pod."+field+": ")
	}
	for field := range manifests.CRDs()[0].Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties["pod"].Properties {
		if refused[field] == "" && !strings.Contains(honoured, "\n"+field+": ") {
			t.Errorf("have the chart honour or refuse pod.%s, and add it here", field)
		}
	}

	var want v1alpha1.Pod
	check(t, yaml.UnmarshalStrict([]byte(honoured), &want))
	want.Labels["app.kubernetes.io/name"] = "podstead-operator"
	rendered := render(t, "pod:"+strings.ReplaceAll(honoured, "\n", "\n  "))
	template := typed[appsv1.Deployment](t, rendered, "Deployment/podstead-operator").Spec.Template
	budget := typed[policyv1.PodDisruptionBudget](t, rendered, "PodDisruptionBudget/podstead-operator").Spec
	pod, operator := template.Spec, template.Spec.Containers[0]
	got := v1alpha1.Pod{
		Metadata:                      v1alpha1.Metadata{Labels: template.Labels, Annotations: template.Annotations},
		PriorityClassName:             v1alpha1.ObjectName(pod.PriorityClassName),
		SchedulerName:                 v1alpha1.ObjectName(pod.SchedulerName),
		RuntimeClassName:              v1alpha1.ObjectName(*pod.RuntimeClassName),
		NodeSelector:                  pod.NodeSelector,
		Tolerations:                   pod.Tolerations,
		Affinity:                      pod.Affinity,
		TopologySpreadConstraints:     pod.TopologySpreadConstraints,
		HostNetwork:                   pod.HostNetwork,
		HostAliases:                   pod.HostAliases,
		DNSPolicy:                     pod.DNSPolicy,
		DNSConfig:                     pod.DNSConfig,
		ShareProcessNamespace:         pod.ShareProcessNamespace,
		SecurityContext:               pod.SecurityContext,
		ServiceAccountName:            v1alpha1.ObjectName(pod.ServiceAccountName),
		AutomountServiceAccountToken:  pod.AutomountServiceAccountToken,
		ImagePullSecrets:              pod.ImagePullSecrets,
		TerminationGracePeriodSeconds: pod.TerminationGracePeriodSeconds,
		ExtraVolumes:                  pod.Volumes,
		Resources:                     &operator.Resources,
		ContainerSecurityContext:      operator.SecurityContext,
		ExtraEnv:                      operator.Env[1:],
		ExtraEnvFrom:                  operator.EnvFrom,
		ExtraVolumeMounts:             operator.VolumeMounts,
		DisruptionBudget:              &v1alpha1.DisruptionBudget{MinAvailable: budget.MinAvailable, MaxUnavailable: budget.MaxUnavailable},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}

	if rendered["ServiceAccount/podstead-operator"] != nil {
		t.Error("an account is made beside the one that was named")
	}
	for _, binding := range []string{"RoleBinding", "ClusterRoleBinding"} {
		subjects := typed[rbacv1.RoleBinding](t, rendered, binding+"/podstead-operator").Subjects
		if diff := cmp.Diff([]rbacv1.Subject{{Kind: "ServiceAccount", Namespace: "ops", Name: "mine"}}, subjects); diff != "" {
			t.Errorf("%s: %s", binding, diff)
		}
	}
}

func TestPodIsLaidOverTheDefaults(t *testing.T) {
	t.Parallel()
	rendered := render(t, "pod: {resources: {requests: {cpu: 2}, limits: null}, securityContext: {runAsUser: 7}, nodeSelector: null}")
	pod := typed[appsv1.Deployment](t, rendered, "Deployment/podstead-operator").Spec.Template.Spec
	want := corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": resource.MustParse("2"), "memory": resource.MustParse("128Mi")}}
	if diff := cmp.Diff(want, pod.Containers[0].Resources); diff != "" {
		t.Error(diff)
	}
	if security := pod.SecurityContext; *security.RunAsUser != 7 || !*security.RunAsNonRoot || pod.NodeSelector != nil {
		t.Errorf("the pod has %v and %v", security, pod.NodeSelector)
	}
}
