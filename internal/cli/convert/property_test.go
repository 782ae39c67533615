package convert

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/workload/input"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// The judge here shares no code with the converter's own comparison. It works on JSON, and lists what is harmless.

// generator writes manifests that Kubernetes would take.
type generator struct{ *rand.Rand }

// some picks at most one field from each group, whose choices are separated by bars.
func (g generator) some(groups ...string) (fields string) {
	for _, group := range groups {
		if choices := strings.Split(group, " | "); g.IntN(5) < 2 {
			fields += choices[g.IntN(len(choices))] + ", "
		}
	}
	return fields
}

func (g generator) container(name string, port int, more string) string {
	fields := g.some(
		"ports: [{name: NAME, containerPort: PORT}] | ports: [{containerPort: PORT}, {name: NAME-dns, containerPort: PORT, protocol: UDP}]",
		"resources: {limits: {memory: 4.1Gi}} | resources: {requests: {cpu: 1m, memory: 1Mi}} | resources: {limits: {cpu: 1, memory: 1Gi}, requests: {memory: 1Mi}}",
		"env: [{name: A, value: a}, {name: B, value: b}, {name: A, value: c}] | env: [{name: H, valueFrom: {resourceFieldRef: {containerName: a, resource: limits.cpu}}}]",
		"volumeMounts: [{name: scratch, mountPath: /data/tmp}, {name: data, mountPath: /data}] | volumeMounts: [{name: data, mountPath: /data, subPath: d}] | "+
			"volumeMounts: [{name: scratch, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]",
		"imagePullPolicy: Never | imagePullPolicy: IfNotPresent", "terminationMessagePolicy: FallbackToLogsOnError | tty: true", "args: [x] | workingDir: /w",
		"securityContext: {"+g.some("runAsUser: 5 | runAsNonRoot: true | runAsNonRoot: false", "runAsGroup: 6", "readOnlyRootFilesystem: true",
			"allowPrivilegeEscalation: false | allowPrivilegeEscalation: true | privileged: true", "seLinuxOptions: {level: s0}",
			"capabilities: {drop: [ALL]} | capabilities: {add: [IPC_LOCK], drop: [ALL]} | capabilities: {drop: [NET_RAW]}",
			"seccompProfile: {type: RuntimeDefault} | seccompProfile: {type: Unconfined} | seccompProfile: {type: Localhost, localhostProfile: p}")+"}")
	tag := []string{":1", "", ":latest", ":latest@sha256:" + strings.Repeat("0", 64)}[g.IntN(4)]
	return strings.NewReplacer("NAME", name, "PORT", fmt.Sprint(port)).Replace(`{name: NAME, image: "NAME` + tag + `", ` + fields + more + "}")
}

func (g generator) manifests() string {
	const running = "readinessProbe: {exec: {command: [x]}} | livenessProbe: {tcpSocket: {port: 1}} | resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]"
	pod := "containers: [" + g.container("a", 7000, g.some(running)) + ", " + g.some(g.container("b", 80, g.some(running))) + "], " +
		"initContainers: [" + g.some(g.container("i", 7002, ""), g.container("proxy", 7003, "restartPolicy: Always")) + "], " +
		g.some("serviceAccountName: db | serviceAccount: db", "automountServiceAccountToken: true | automountServiceAccountToken: false",
			"enableServiceLinks: true | enableServiceLinks: false", "hostPID: true | hostname: h | dnsPolicy: Default | terminationGracePeriodSeconds: 30",
			"securityContext: {"+g.some("fsGroup: 7", "fsGroupChangePolicy: OnRootMismatch", "runAsUser: 8 | runAsNonRoot: true | runAsNonRoot: false",
				"seccompProfile: {type: RuntimeDefault} | seccompProfile: {type: Unconfined}")+"}")
	if strings.Contains(pod, "scratch") || strings.Contains(pod, "data") {
		pod += "volumes: [{name: data, emptyDir: {}}, {name: scratch, emptyDir: {}}], "
	}
	kind, rest := KindDeployment, ""
	if g.IntN(4) > 0 {
		kind, rest = KindStatefulSet, g.some("serviceName: peers", "volumeClaimTemplates: [{metadata: {name: data, "+g.some("labels: {a: b}", "annotations: {a: b}")+
			"}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, "+g.some("storageClassName: s", "volumeMode: Filesystem | volumeName: v")+"}}]")
	}
	text := fmt.Sprintf("---\n{apiVersion: apps/v1, kind: %s, metadata: {name: db}, spec: {replicas: 3, selector: {matchLabels: {app: db}}, %s template: {metadata: {labels: {app: db}, %s}, spec: {%s}}}}\n",
		kind, rest, g.some("annotations: {kubectl.kubernetes.io/default-container: a} | annotations: {checksum/config: a}"), pod)

	const ports = "ports: [{port: 7000}] | ports: [{name: x, port: 1, targetPort: 7000}, {name: z, port: 9, appProtocol: h2c}] | ports: [{name: x, port: 1, targetPort: a}]"
	for _, head := range []string{"peers", "db"} {
		if spec := "clusterIP: None, " + g.some(ports); g.IntN(3) > 0 {
			if head == "db" {
				spec = strings.Split(ports, " | ")[g.IntN(3)] + ", " + g.some("type: NodePort | type: LoadBalancer, externalTrafficPolicy: Local", "clusterIP: 10.96.0.9")
			}
			text += fmt.Sprintf("---\n{apiVersion: v1, kind: Service, metadata: {name: %s, %s}, spec: {selector: {app: db}, %s}}\n", head,
				g.some("uid: u", "labels: {a: b}", `annotations: {a: b, service.alpha.kubernetes.io/tolerate-unready-endpoints: "true"}`),
				spec+g.some("publishNotReadyAddresses: true", "internalTrafficPolicy: Local | trafficDistribution: PreferClose"))
		}
	}
	if g.IntN(2) > 0 {
		text += fmt.Sprintf("---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db, %s}, spec: {selector: {matchLabels: {app: db}}, %s}}\n",
			g.some("labels: {a: b}"), g.some("minAvailable: 2 | maxUnavailable: 50%", "unhealthyPodEvictionPolicy: AlwaysAllow | unhealthyPodEvictionPolicy: IfHealthyBudget"))
	}
	if g.IntN(4) == 0 {
		text += "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: db}, automountServiceAccountToken: false}\n"
	}
	return text
}

// facts map the path of each plain value to the value. Items of lists go by what identifies them.
type facts struct {
	values map[string]string
	// written maps the path of each item to its path by index.
	written map[string]string
}

func factsOf(t *testing.T, root string, object any) facts {
	t.Helper()
	var tree any
	if text, err := json.Marshal(object); err != nil || json.Unmarshal(text, &tree) != nil {
		t.Fatal(err)
	}
	f := facts{map[string]string{}, map[string]string{}}
	f.add(root, root, tree)
	return f
}

func (f facts) add(path, written string, value any) {
	f.written[path] = written
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			step := "." + key
			if regexpOfMaps.MatchString(path) {
				step = "[" + key + "]"
			}
			f.add(strings.TrimPrefix(path+step, "."), strings.TrimPrefix(written+step, "."), member)
		}
	case []any:
		seen := map[string]bool{}
		// Backward, since the last variable of a name is the one that counts.
		for i, item := range slices.Backward(value) {
			id := fmt.Sprint(item)
			if fields, is := item.(map[string]any); is {
				keys := []string{"image", "containerPort", "targetPort", "mountPath", "name", "conditionType"}
				if id = fmt.Sprint(i); slices.ContainsFunc(keys, func(key string) bool { return fields[key] != nil }) {
					id = fmt.Sprint(fields[keys[slices.IndexFunc(keys, func(key string) bool { return fields[key] != nil })]], fields["protocol"])
				}
			}
			if !seen[id] {
				f.add(path+"{"+id+"}", fmt.Sprintf("%s[%d]", written, i), item)
			}
			seen[id] = true
		}
	case nil:
	default:
		f.values[path] = fmt.Sprint(value)
	}
}

// field is where the original has a path, or would have it.
func (f facts) field(path string) string {
	for end := len(path); ; end-- {
		if written, known := f.written[path[:end]]; known && (end == len(path) || strings.ContainsRune(".[{", rune(path[end]))) || end == 0 {
			rest, _, _ := strings.Cut(path[end:], "{")
			return written + rest
		}
	}
}

var (
	regexpOfMaps = regexp.MustCompile(`(labels|annotations|requests|limits)$`)
	// harmless matches "path: original -> ours".
	harmless = regexp.MustCompile(strings.Join([]string{
		`podstead\.dev/|podstead-account-|serviceaccount<nil>.*:  -> `,
		`volumeClaimTemplates.*annotations\[(argocd\.argoproj\.io|kustomize\.toolkit\.fluxcd\.io)/.*:  -> `,
		`(^|\]\.)(apiVersion|kind|status\.|metadata\.(name|namespace|uid))|^spec\.selector`,
		`(readOnlyRootFilesystem|runAsNonRoot):  -> false`, `allowPrivilegeEscalation:  -> true`,
		`containerName: \w+ -> main|default-container\]: \w+ -> main`,
		`\[memory\]: 4402341478400m -> 4402341479`,
		`fsGroupChangePolicy:  -> Always`, `unhealthyPodEvictionPolicy:  -> IfHealthyBudget`,
	}, "|"))
	// vague are the fields of notes that speak of nothing below them but what is meant.
	vague = regexp.MustCompile(`^$|ontainers\[\d+\](\.securityContext|\.resources)?$|template\.metadata\.annotations$`)
	meant = regexp.MustCompile(`^\.(capabilities|allowPrivilegeEscalation|seccompProfile|requests\[memory\])`)
)

func wantReported(t *testing.T, result Result, source Source, root string, original, ours any) {
	t.Helper()
	was, is := factsOf(t, root, original), factsOf(t, root, ours)
	paths := maps.Clone(was.values)
	maps.Copy(paths, is.values)
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		line, field := fmt.Sprintf("%s: %s -> %s", path, was.values[path], is.values[path]), was.field(path)
		reports := func(note Note) bool {
			below, under := strings.CutPrefix(field, note.Field)
			return note.Source == source && under && (below == "" || below[0] == '.' || below[0] == '[') && (!vague.MatchString(note.Field) || meant.MatchString(below))
		}
		if was.values[path] != is.values[path] && !harmless.MatchString(line) && !slices.ContainsFunc(result.Notes, reports) {
			t.Errorf("%s changes silently at %s: %s", source, field, line)
		}
	}
}

// running gives a pod's template as it takes effect.
func running(pod *corev1.Pod, token bool) corev1.PodTemplateSpec {
	coredefaults.SetObjectDefaults_Pod(pod)
	spec, holders := &pod.Spec, 0
	for _, list := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range list {
			at := slices.IndexFunc(list[i].VolumeMounts, func(m corev1.VolumeMount) bool { return strings.HasSuffix(m.MountPath, "/serviceaccount") })
			if at < 0 && token || at >= 0 && strings.HasPrefix(list[i].VolumeMounts[at].Name, "podstead-") {
				holders++
			}
			own := ptr.Deref(list[i].SecurityContext, corev1.SecurityContext{})
			if own.RunAsNonRoot == nil {
				own.RunAsNonRoot = spec.SecurityContext.RunAsNonRoot
			}
			if own.SeccompProfile == nil {
				own.SeccompProfile = spec.SecurityContext.SeccompProfile
			}
			if ptr.Deref(own.RunAsUser, ptr.Deref(spec.SecurityContext.RunAsUser, 0)) > 0 {
				own.RunAsNonRoot = nil
			}
			if ptr.Deref(own.Privileged, false) {
				own.Capabilities, own.SeccompProfile, own.AllowPrivilegeEscalation = nil, nil, nil
			}
			list[i].SecurityContext = &own
		}
	}
	spec.AutomountServiceAccountToken = new(holders > 0)
	if holders > 1 {
		spec.AutomountServiceAccountToken = nil
	}
	if spec.DeprecatedServiceAccount = ""; spec.ServiceAccountName == "default" {
		spec.ServiceAccountName = ""
	}
	return corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: *spec}
}

func byNumber(service *corev1.Service, pod *corev1.Pod) *corev1.Service {
	coredefaults.SetObjectDefaults_Service(service)
	for i, exposed := range service.Spec.Ports {
		for _, container := range render.LongRunning(&pod.Spec) {
			for _, port := range container.Ports {
				if exposed.TargetPort == intstr.FromString(port.Name) {
					service.Spec.Ports[i].TargetPort = intstr.FromInt32(port.ContainerPort)
				}
			}
		}
	}
	return service
}

func wantEveryDifferenceReported(t *testing.T, text string) {
	t.Helper()
	documents, err := input.Read([]string{"-"}, strings.NewReader(text))
	if err != nil {
		t.Fatal(err, text)
	}
	all := decodedDocuments{unknown: map[located][]string{}}
	for _, document := range documents {
		if err := all.add(document); err != nil {
			t.Fatal(err)
		}
	}
	var result Result
	var set appsv1.StatefulSet
	if len(all.sets) > 0 {
		set, result = all.sets[0], StatefulSet(&all.sets[0], all.RelatedObjects)
	} else {
		set.Spec.Template, result = all.deployments[0].Spec.Template, Deployment(&all.deployments[0], all.RelatedObjects)
	}
	workload, source := result.Workload, result.Replaced[0]
	template, of := render.Templates(&workload.Spec)[""], instance.New(workload, "", 0)
	theirs, ours := &corev1.Pod{ObjectMeta: set.Spec.Template.ObjectMeta, Spec: set.Spec.Template.Spec}, render.Pod(workload, template, of)
	ours.Name, ours.Namespace = "", ""

	if source.Kind == KindStatefulSet {
		theirs.Labels = labels.Merge(theirs.Labels, labels.Set{appsv1.StatefulSetPodNameLabel: of.Name, appsv1.PodIndexLabel: "0"})
		theirs.Spec.Hostname, theirs.Spec.Subdomain = of.Name, set.Spec.ServiceName
	}
	for i, claim := range set.Spec.VolumeClaimTemplates {
		// Later items win.
		theirs.Spec.Volumes = append(theirs.Spec.Volumes, corev1.Volume{Name: claim.Name, VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name + "-" + of.Name},
		}})
		claim.Labels = labels.Merge(claim.Labels, set.Spec.Selector.MatchLabels)
		made := render.Claim(workload, template.Volumes[i], of)
		coredefaults.SetObjectDefaults_PersistentVolumeClaim(&claim)
		coredefaults.SetObjectDefaults_PersistentVolumeClaim(made)
		wantReported(t, result, source, fmt.Sprintf("spec.volumeClaimTemplates[%d]", i), claim, made)
	}
	coredefaults.SetDefaults_PodSpec(&theirs.Spec)
	token := theirs.Spec.AutomountServiceAccountToken
	if token == nil && len(all.Accounts) > 0 && all.Accounts[0].Name == theirs.Spec.ServiceAccountName {
		token = all.Accounts[0].AutomountServiceAccountToken
	}
	wantReported(t, result, source, "spec.template", running(theirs, ptr.Deref(token, true)), running(ours, false))

	for _, service := range all.Services {
		if source := (Source{KindService, service.Name}); slices.Contains(result.Replaced, source) {
			rendered := render.Services(workload, nil)
			if at := slices.IndexFunc(rendered, func(s *corev1.Service) bool { return s.Name == service.Name }); at >= 0 {
				wantReported(t, result, source, "", byNumber(&service, theirs), byNumber(rendered[at], ours))
			} else if !strings.Contains(fmt.Sprint(result.Notes), "makes no such Service") {
				t.Errorf("%s goes silently", source)
			}
		}
	}
	for _, budget := range all.Budgets {
		if made := render.Budget(workload); made != nil {
			wantReported(t, result, Source{KindBudget, budget.Name}, "", budget, made)
		} else if !slices.Contains(lost(result), "PodDisruptionBudget spec") {
			t.Errorf("the budget %s goes silently", budget.Name)
		}
	}
	if t.Failed() {
		t.Fatalf("of\n%s\nthe notes are %q", text, result.Notes)
	}
}

func TestEveryDifferenceIsAbsentOrReported(t *testing.T) {
	t.Run("ledger", func(t *testing.T) { wantEveryDifferenceReported(t, read(t, "ledger.yaml")) })
	t.Run("generated", func(t *testing.T) {
		for seed := range uint64(200) {
			wantEveryDifferenceReported(t, generator{rand.New(rand.NewPCG(seed, 0))}.manifests())
		}
	})
}
