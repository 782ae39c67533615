package render

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/workload/instance"
)

func podWith(t *testing.T, fragment string) *corev1.Pod {
	t.Helper()
	return Pod(workloadWith(t, fragment), templateWith(t, fragment), first)
}

func TestTheLeastSpecGivesARestrictedPod(t *testing.T) {
	wantYAML(t, podWith(t, `{}`).Spec, `
hostname: db-0
subdomain: db-headless
restartPolicy: Always
enableServiceLinks: false
automountServiceAccountToken: false
readinessGates: [{conditionType: podstead.dev/serving}]
securityContext: {fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
containers:
- name: main
  image: db:1
  imagePullPolicy: IfNotPresent
  resources: {requests: {memory: 1Gi, cpu: 100m}, limits: {memory: 1Gi}}
  securityContext:
    runAsNonRoot: true
    readOnlyRootFilesystem: true
    allowPrivilegeEscalation: false
    capabilities: {drop: [ALL]}
    seccompProfile: {type: RuntimeDefault}
`)
}

func TestEachExceptionLoosensOneThing(t *testing.T) {
	pod := podWith(t, `{hardening: {user: 0, group: 7, exceptions: [{allow: runAsRoot}, {allow: writableRootFilesystem},
		{allow: privilegeEscalation}, {allow: seccompUnconfined}, {allow: "capability:SETUID"}, {allow: "capability:CHOWN"}]}}`)
	wantYAML(t, pod.Spec.Containers[0].SecurityContext, `{runAsUser: 0, runAsGroup: 7, runAsNonRoot: false, readOnlyRootFilesystem: false,
		allowPrivilegeEscalation: true, seccompProfile: {type: Unconfined}, capabilities: {drop: [ALL], add: [CHOWN, SETUID]}}`)
	wantYAML(t, pod.Spec.SecurityContext.FSGroup, `7`)
}

func TestPodSettingsWinKeyByKeyAndReachMainOnly(t *testing.T) {
	pod := podWith(t, `
env: [{name: A, value: "1"}]
grants: [{name: g, secret: s, env: {PASSWORD: key}}]
hardening: {user: 5}
sidecars: [{name: side, image: s, memory: 1Mi, cpu: 1m}]
initContainers: [{name: init, image: i, memory: 1Mi, cpu: 1m}]
pod:
  serviceAccountName: account
  resources: {limits: {cpu: 2}}
  securityContext: {seccompProfile: {type: Localhost, localhostProfile: p}}
  containerSecurityContext: {runAsUser: 6, capabilities: {add: [KILL]}}
  extraEnv: [{name: A, value: "2"}]
  extraEnvFrom: [{configMapRef: {name: c}}]
  extraVolumes: [{name: v, emptyDir: {}}]
  extraVolumeMounts: [{name: v, mountPath: /v}]
`)
	main := pod.Spec.Containers[0]
	wantYAML(t, main.Resources, `{requests: {memory: 1Gi, cpu: 100m}, limits: {memory: 1Gi, cpu: 2}}`)
	wantYAML(t, main.SecurityContext, `{runAsUser: 6, runAsNonRoot: true, readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL], add: [KILL]}}`)
	wantYAML(t, main.Env, `[{name: PASSWORD, valueFrom: {secretKeyRef: {name: db-0.main.g, key: key}}}, {name: A, value: "1"}, {name: A, value: "2"}]`)
	if len(main.VolumeMounts) != 2 || main.VolumeMounts[1].MountPath != ServiceAccountPath {
		t.Errorf("main mounts %v, want /v and the account", main.VolumeMounts)
	}
	for _, other := range []corev1.Container{pod.Spec.Containers[1], pod.Spec.InitContainers[0]} {
		if len(other.Env)+len(other.EnvFrom)+len(other.VolumeMounts) > 0 || other.SecurityContext.RunAsUser != nil || len(other.Resources.Limits) != 1 {
			t.Errorf("%s inherits from main: %v", other.Name, &other)
		}
	}
}

func TestEssentialSidecarsStartBeforeInitContainers(t *testing.T) {
	pod := podWith(t, `{initContainers: [{name: init}], sidecars: [{name: metrics}, {name: proxy, essential: true}]}`)
	init := pod.Spec.InitContainers
	if len(init) != 2 || init[0].Name != "proxy" || init[0].RestartPolicy == nil || init[1].RestartPolicy != nil {
		t.Errorf("init containers are %v", init)
	}
	wantYAML(t, pod.Annotations, `{podstead.dev/optional-containers: metrics}`)
}

func TestContainersShareNoDerivedVolume(t *testing.T) {
	same := `hardening: {writablePaths: [/tmp]}, grants: [{name: g, secret: s, mountPath: /g}]`
	pod := podWith(t, `{`+same+`, sidecars: [{name: side, `+same+`}]}`)
	mounted := map[string]bool{}
	for _, container := range pod.Spec.Containers {
		for _, mount := range container.VolumeMounts {
			mounted[mount.Name] = true
		}
	}
	if len(mounted) != 4 || len(pod.Spec.Volumes) != 4 || pod.Spec.Volumes[1].Secret.SecretName == pod.Spec.Volumes[3].Secret.SecretName {
		t.Errorf("mounts %v of volumes %v", mounted, pod.Spec.Volumes)
	}
}

func TestMemoryIsRoundedUpToBytes(t *testing.T) {
	if got := podWith(t, `{memory: 4.1Gi}`).Spec.Containers[0].Resources.Limits.Memory().String(); got != "4402341479" {
		t.Errorf("4.1Gi became %s", got)
	}
}

func TestPlacementAndAffinityMustBothHold(t *testing.T) {
	pod := podWith(t, `
volumes: [{name: a, size: 10Gi}, {name: b, size: 1Mi}]
placement: {disk: {media: [nvme, ssd]}, gpu: {memory: 4Gi}}
pod:
  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: mine, operator: Exists}]}, {}]}}}
`)
	common := `{key: mine, operator: Exists}, {key: kubernetes.io/os, operator: In, values: [linux]}, {key: gpu.podstead.dev/memory-mib, operator: Gt, values: ["4095"]}`
	wantYAML(t, pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms, `
- matchExpressions: [`+common+`, {key: disk.podstead.dev/nvme, operator: Gt, values: ["10"]}]
- matchExpressions: [`+common+`, {key: disk.podstead.dev/ssd, operator: Gt, values: ["10"]}]
- {}
`)
}

func TestTheQueueExampleGivesTheInstancesThatItNames(t *testing.T) {
	workload := example(t, "queue.yaml")
	templates := Templates(&workload.Spec)
	set, err := instance.Assign(workload, instance.Past{})
	if problems := Validate(workload, templates); err != nil || len(problems) > 0 {
		t.Fatal(err, problems)
	}
	var got []string
	for _, each := range set.Wanted {
		pod := Pod(workload, templates[each.Template], each)
		got = append(got, pod.Name+"="+pod.Spec.Containers[0].Resources.Limits.Memory().String())
	}
	if want := "queue-0=256Mi queue-2=256Mi queue-10=8Gi queue-11=8Gi"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	wantYAML(t, templates["large"].Placement, `{site: home, arch: [amd64], disk: {media: [nvme]}}`)
}

func TestTemplatesMergeByNameAndLeaveTheSpecAlone(t *testing.T) {
	templates := Templates(&workloadWith(t, `
env: [{name: A, value: "1"}, {name: B, value: "1"}]
volumes: [{name: data, size: 1Gi, mountPath: /data, labels: {a: "1"}}]
instances:
- name: big
  env: [{name: C, value: "2"}, {name: A, value: "2"}]
  volumes: [{name: data, labels: {b: "2"}}, {name: log, size: 2Gi}]
`).Spec)
	wantYAML(t, templates["big"].Env, `[{name: A, value: "2"}, {name: B, value: "1"}, {name: C, value: "2"}]`)
	wantYAML(t, templates["big"].Volumes, `[{name: data, size: 1Gi, mountPath: /data, labels: {a: "1", b: "2"}}, {name: log, size: 2Gi}]`)
	wantYAML(t, templates[""].Env, `[{name: A, value: "1"}, {name: B, value: "1"}]`)
	wantYAML(t, templates[""].Volumes, `[{name: data, size: 1Gi, mountPath: /data, labels: {a: "1"}}]`)
}
