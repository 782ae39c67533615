package podfit

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

// agentsOwn are the structs that no runtime reads, so that a zone changes nothing about them.
const agentsOwn = `ClusterTrustBundleProjection PodCertificateProjection
	ConfigMapEnvSource ConfigMapKeySelector ConfigMapProjection ConfigMapVolumeSource ContainerResizePolicy
	ContainerRestartRule ContainerRestartRuleOnExitCodes DownwardAPIProjection DownwardAPIVolumeFile DownwardAPIVolumeSource
	EnvFromSource EnvVar EnvVarSource ExecAction FileKeySelector GRPCAction HTTPGetAction HTTPHeader HostAlias KeyToPath
	LifecycleHandler LocalObjectReference ObjectFieldSelector PersistentVolumeClaimVolumeSource PodDNSConfig PodDNSConfigOption
	PodOS PodReadinessGate Probe ProbeHandler ProjectedVolumeSource ResourceFieldSelector SecretEnvSource SecretKeySelector
	SecretProjection SecretVolumeSource ServiceAccountTokenProjection SleepAction TCPSocketAction Volume VolumeProjection`

// eachZoneField is eachField without what lies below a field that zones lack.
func eachZoneField(visit func(key, path string)) {
	lacks, hidden := Zones().Lacks, "-"
	eachField(reflect.TypeFor[corev1.PodSpec](), "spec", func(key, path string) {
		if strings.HasPrefix(path, hidden+".") || strings.HasPrefix(path, hidden+"[") {
			return
		}
		if visit(key, path); lacks[key] != "" {
			hidden = path
		}
	})
}

func TestEveryHonouredFieldIsClassedForZones(t *testing.T) {
	classed := maps.Clone(Zones().Lacks)
	for structName, f := range zoneFields {
		for name := range strings.FieldsSeq(f.honoured) {
			if _, twice := classed[structName+"."+name]; twice {
				t.Errorf("zoneFields has %s.%s twice", structName, name)
			}
			classed[structName+"."+name] = ""
		}
	}
	for key := range classed {
		if !classes[key].honoured {
			t.Errorf("zoneFields has %s, which the node does not honour on any runtime", key)
		}
	}
	eachZoneField(func(key, path string) {
		structName, _, _ := strings.Cut(key, ".")
		if _, found := classed[key]; !found && classes[key].honoured && !slices.Contains(strings.Fields(agentsOwn), structName) {
			t.Errorf("%s is not in zoneFields: decide whether a zone can honour %s", key, path)
		}
	})
}

func TestEveryFieldThatAZoneLacksIsNamedWhereverItOccurs(t *testing.T) {
	var pod corev1.Pod
	fill(reflect.ValueOf(&pod.Spec).Elem())
	pod.Spec.Containers[0].Ports[0].HostPort, pod.Spec.InitContainers[0].Ports[0].HostPort = 1, 1
	zones, named := Zones(), map[string]string{}
	for _, refusal := range slices.Concat(Unsupported(&pod, zones), Ephemeral(&pod, "x", zones)) {
		named[strings.TrimSuffix(refusal.Field, "[0]")] = refusal.Detail
	}
	eachZoneField(func(key, path string) {
		if want := classes[key].refusal + zones.Lacks[key]; want != "" && named[path] != want {
			t.Errorf("%s got %q, want %q", path, named[path], want)
		}
	})
}

func TestWhatAZoneCannotHonourIsRefused(t *testing.T) {
	const (
		shared = "shareProcessNamespace: true, "
		first  = "spec.containers[0]."
		second = "spec.containers[1]."
	)
	secure := func(context string) string { return "containers: [{securityContext: {" + context + "}}]" }
	mounting := func(mount string) string { return "containers: [{volumeMounts: [{" + mount + "}]}]" }
	limiting := func(limits string) string { return "containers: [{resources: {limits: {" + limits + "}}}]" }
	for _, c := range []struct{ name, spec, paths, fix string }{
		{"one image", shared + `containers: [{image: a}, {image: a}], initContainers: [{image: a}]`, "", ""},
		{"an image volume", `volumes: [{name: v, image: {reference: a}}]`, "spec.volumes[0].image", "build its files into"},
		{"another image", shared + `containers: [{image: a}, {image: b}]`, second + "image", "use a"},
		{"another image for init", `containers: [{image: a}], initContainers: [{image: b}]`, "spec.initContainers[0].image", "use a"},

		{"the same mounts", `containers: [{volumeMounts: [{name: v, mountPath: /v}]}], initContainers: [{volumeMounts: [{name: v, mountPath: v/}]}]`, "", ""},
		{"two volumes at one path", shared + `containers: [{volumeMounts: [{name: v, mountPath: /v}]}, {volumeMounts: [{name: w, mountPath: /v}]}]`, first + "volumeMounts[0] " + second + "volumeMounts[0]", "the same volume"},
		{"a volume for some containers", `containers: [{}], initContainers: [{volumeMounts: [{name: v, mountPath: /v}]}]`, "spec.initContainers[0].volumeMounts[0]", "in each"},
		{"a mount repeated to make up the number", `containers: [{volumeMounts: [{name: v, mountPath: /v}, {name: v, mountPath: /v/}]}], initContainers: [{}]`, first + "volumeMounts[0] " + first + "volumeMounts[1]", "in each"},
		{"write access for some containers", shared + `containers: [{volumeMounts: [{name: v, mountPath: /v}]}, {volumeMounts: [{name: v, mountPath: /v, readOnly: true}]}]`, first + "volumeMounts[0] " + second + "volumeMounts[0]", "the same readOnly"},
		{"no propagation", mounting(`mountPropagation: None, recursiveReadOnly: IfPossible, mountPath: "/a b;$c'"`), "", ""},
		{"propagation", mounting(`mountPath: /v, mountPropagation: HostToContainer`), first + "volumeMounts[0].mountPropagation", "remove it"},
		{"recursive read-only", mounting(`mountPath: /v, recursiveReadOnly: Enabled`), first + "volumeMounts[0].recursiveReadOnly", "IfPossible"},
		{"subPath", mounting(`mountPath: /v, subPath: a`), first + "volumeMounts[0].subPath", "as a directory"},
		{"a quote in a path", mounting(`mountPath: '/a"b'`), first + "volumeMounts[0].mountPath", "another path"},
		{"a line break in a path", `volumes: [{hostPath: {path: "/a\nb"}}]`, "spec.volumes[0].hostPath.path", "another path"},
		{"the longest path", mounting(`mountPath: /` + strings.Repeat("a", 699)), "", ""},
		{"a longer path", mounting(`mountPath: ` + strings.Repeat("a", 700)), first + "volumeMounts[0].mountPath", "shorter"},
		{"a mount in the zone's own directories", mounting(`mountPath: /a/../dev/shm`), first + "volumeMounts[0].mountPath", "another path"},
		{"a mount beside them", mounting(`mountPath: /devices`), "", ""},
		{"a mount that would hide one of the brand's", mounting(`mountPath: /etc`), first + "volumeMounts[0].mountPath", "/etc/dfs/sharetab"},
		{"a mount that one of the brand's would hide", mounting(`mountPath: /etc/svc/volatile/a`), first + "volumeMounts[0].mountPath", "/etc/svc/volatile"},
		{"a mount elsewhere in /etc", mounting(`mountPath: /etc/svc/a`), "", ""},
		{"a mount over the root", mounting(`mountPath: /`), first + "volumeMounts[0].mountPath", "another path"},
		{"a device", `volumes: [{hostPath: {path: /dev/a, type: BlockDevice}}]`, "spec.volumes[0].hostPath.type", "a directory"},
		{"a volume in memory", `volumes: [{emptyDir: {medium: Memory}}]`, "spec.volumes[0].emptyDir.medium", "remove it"},

		{"containers kept apart", `containers: [{}, {}]`, "spec.shareProcessNamespace", "set it to true"},
		{"a sidecar kept apart", `containers: [{}], initContainers: [{restartPolicy: Always}]`, "spec.shareProcessNamespace", "set it to true"},
		{"limits that add up", shared + `containers: [{resources: {limits: {cpu: 530m, memory: 240Mi}}}, {resources: {limits: {cpu: 10m, memory: 240Mi}}}]`, "", ""},
		{"a limit for one container alone, which gives no cap", shared + `containers: [{}, {resources: {limits: {cpu: 1, memory: 1Gi}}}]`, "", ""},
		{"a limit for the pod", shared + `resources: {limits: {cpu: 2}}, containers: [{}, {}]`, "", ""},

		{"cpu between steps", limiting(`cpu: 535m`), first + "resources.limits[cpu]", "540m"},
		{"cpu below the first step", limiting(`cpu: 5m`), first + "resources.limits[cpu]", "10m"},
		{"the pod's cpu between steps", `resources: {limits: {cpu: 1001m}}`, "spec.resources.limits[cpu]", "1010m"},
		{"overhead between steps", `overhead: {cpu: 5m}, ` + limiting(`cpu: 1`), "spec.overhead[cpu]", "10m"},
		{"the most shares", `containers: [{resources: {requests: {cpu: 63999m}}}]`, "", ""},
		{"too many shares", shared + `containers: [{resources: {requests: {cpu: 1}}}, {resources: {requests: {cpu: 63}}}]`, second + "resources.requests[cpu]", "63999m"},
		{"too little memory", limiting(`memory: 384M`), first + "resources.limits[memory]", "384Mi"},
		{"the least memory", limiting(`memory: 384Mi`), "", ""},
		{"too little for two launchers", shared + `resources: {limits: {memory: 384Mi}}, containers: [{}], initContainers: [{restartPolicy: Always}]`, "spec.resources.limits[memory]", "480Mi"},
		{"too much to add up", limiting(`memory: 10E, cpu: "1e999999999"`), first + "resources.limits[cpu] " + first + "resources.limits[memory]", "too large"},

		{"huge pages", limiting(`hugepages-2Mi: 2Mi`), first + "resources.limits[hugepages-2Mi]", "remove it"},
		{"an extended resource", limiting(`a.example/gpu: 1`), first + "resources.limits[a.example/gpu]", "remove it"},
		{"a storage limit", limiting(`ephemeral-storage: 1Gi`), first + "resources.limits[ephemeral-storage]", "sizeLimit"},
		{"a resource claim", `resourceClaims: [{name: a}]`, "spec.resourceClaims", "remove it"},

		{"the host's namespaces", `hostNetwork: true, hostPID: true, hostIPC: true`, "spec.hostNetwork spec.hostPID spec.hostIPC", "remove it"},
		{"a user namespace", `hostUsers: false`, "spec.hostUsers", "remove it"},
		{"a host port", `containers: [{ports: [{containerPort: 1}, {hostPort: 1}]}]`, first + "ports[1].hostPort", "the pod's address"},

		{"Linux settings that ask for nothing", secure(`privileged: false, capabilities: {}, procMount: Default, readOnlyRootFilesystem: false,
			allowPrivilegeEscalation: true, seccompProfile: {type: Unconfined}, appArmorProfile: {type: Unconfined}, seLinuxOptions: {}`), "", ""},
		{"privileged", secure(`privileged: true`), first + "securityContext.privileged", "remove it"},
		{"capabilities", secure(`capabilities: {add: [CHOWN], drop: [ALL]}`), first + "securityContext.capabilities.add " + first + "securityContext.capabilities.drop", "on Linux"},
		{"seccomp", `securityContext: {seccompProfile: {type: RuntimeDefault}}`, "spec.securityContext.seccompProfile.type", "on Linux"},
		{"AppArmor", secure(`appArmorProfile: {type: RuntimeDefault}`), first + "securityContext.appArmorProfile.type", "on Linux"},
		{"SELinux", secure(`seLinuxOptions: {type: a}`), "", ""},
		{"procMount", secure(`procMount: Unmasked`), first + "securityContext.procMount", "remove it"},
		{"sysctls", `securityContext: {sysctls: [{name: net.ipv4.tcp_rmem}]}`, "spec.securityContext.sysctls", "remove it"},

		{"a user and groups", `securityContext: {runAsUser: 70, runAsGroup: 70, runAsNonRoot: true, fsGroup: 70, supplementalGroups: [5]}`, "", ""},
		{"no escalation", secure(`allowPrivilegeEscalation: false`), first + "securityContext.allowPrivilegeEscalation", "on Linux"},
		{"a read-only root", secure(`readOnlyRootFilesystem: true`), first + "securityContext.readOnlyRootFilesystem", "on Linux"},
		{"a terminal", `containers: [{stdin: true, tty: true}]`, "", ""},

		{"a pod for Linux", `os: {name: linux}`, "spec.os.name", "kubernetes.io/os"},
	} {
		t.Run(c.name, func(t *testing.T) {
			refused := Unsupported(podWith(t, c.spec), Zones())
			if got := paths(refused); got != c.paths {
				t.Errorf("refused %q, want %q", got, c.paths)
			}
			for _, refusal := range refused {
				if !strings.Contains(refusal.Detail, c.fix) {
					t.Errorf("%q does not say %q", refusal.Detail, c.fix)
				}
			}
		})
	}
}

func TestAZoneIsNotResized(t *testing.T) {
	pod := podWith(t, `containers: [{resources: {limits: {cpu: 1}}}]`)
	if got := paths(Amounts(pod, Zones())); got != "spec.containers[*].resources" {
		t.Errorf("zones refused %q", got)
	}
	if got := paths(Amounts(pod, linux)); got != "" {
		t.Errorf("Linux refused %q", got)
	}
}
