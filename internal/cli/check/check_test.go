package check_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/check"
	"github.com/podstead/podstead/internal/workload/input"
)

const small = "image: i, memory: 32Mi, cpu: 1m"

// workload has the given lines of its spec from line 5, and after them the required fields that they lack.
func workload(name string, lines ...string) string {
	spec := "\n  " + strings.Join(lines, "\n  ")
	for required := range strings.SplitSeq(small, ", ") {
		if key, _, _ := strings.Cut(required, " "); !strings.Contains(spec, "\n  "+key) {
			spec += "\n  " + required
		}
	}
	return "apiVersion: podstead.dev/v1alpha1\nkind: Workload\nmetadata: {name: " + name + "}\nspec:" + strings.ReplaceAll(spec, "SMALL", small) + "\n---\n"
}

// expect is expectAll, but for the note that most volumes here would get.
func expect(t *testing.T, report check.Report, want ...string) {
	t.Helper()
	report.Findings = slices.DeleteFunc(slices.Clone(report.Findings), func(f check.Finding) bool { return f.Code == check.CodeNoBackup })
	expectAll(t, report, want...)
}

// expectAll wants exactly these findings, each as "line CODE part of the message".
func expectAll(t *testing.T, report check.Report, want ...string) {
	t.Helper()
	var got []string
	for i, finding := range report.Findings {
		head, message := fmt.Sprintf("%d %s ", finding.Line, finding.Code), finding.Message
		if i < len(want) && strings.Contains(message, strings.TrimPrefix(want[i], head)) {
			message = strings.TrimPrefix(want[i], head)
		}
		got = append(got, head+message)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
}

func TestEachFaultOfASpecIsReportedOnceWithItsLineAndFix(t *testing.T) {
	for spec, want := range map[string][]string{
		"replicas: 3":                 nil,
		"placement:":                  nil,
		`cpu: "0.5"`:                  nil,
		"cpu: 0.5":                    nil,
		"replicas: 2.0000000001":      {"5 E_SCHEMA write a whole number"},
		"provides: {a: 8080.0000001}": {"5 E_SCHEMA write a whole number"},
		"cpu: yes":                    {"5 E_QUANTITY true is not an amount of cpu"},
		"cpu: {a: 1}":                 {"5 E_QUANTITY not an amount of cpu"},
		"memory: [1Gi]":               {"5 E_QUANTITY is not a quantity"},
		"memory: 0.5":                 {"5 E_INVALID_SPEC such as 512Mi"},
		"cpu: 2 cores":                {"5 E_QUANTITY not an amount of cpu"},
		"memory: 512m":                {"5 E_QUANTITY thousandths of a byte; did you mean 512Mi?"},
		"memory: 2GB":                 {"5 E_QUANTITY did you mean 2Gi?"},
		"memory: 2 gib":               {"5 E_QUANTITY did you mean 2Gi?"},
		"memory: 512":                 {"5 W_TINY_SIZE only 512 bytes"},
		"memory:":                     {"5 E_SCHEMA spec.memory: is missing"},

		"volumes: [{name: d, size: 20GB}]":                    {"5 E_QUANTITY did you mean 20Gi?"},
		"volumes: [{name: d, size: 512m}]":                    {"5 E_QUANTITY did you mean 512Mi?"},
		"pod: {resources: {requests: {memory: 16m}}}":         {"5 W_TINY_SIZE did you mean 16Mi?"},
		"pod: {resources: {limits: {cpu: 1.5}}}":              nil,
		"replcias: 3":                                         {"5 E_UNKNOWN_FIELD did you mean replicas?"},
		"sidecars: [{name: s, imag: i, memory: 9Mi, cpu: 1}]": {"5 E_UNKNOWN_FIELD spec.sidecars[0].imag: no such field; did you mean image?"},
		"tolerations: []":                                     {"5 E_UNKNOWN_FIELD did you mean spec.pod.tolerations?"},
		"ports: [80]":                                         {"5 E_UNKNOWN_FIELD name ports in provides"},
		"replicas: 1\n  replicas: 2":                          {"6 E_DUPLICATE_FIELD also set on line 5"},
		`replicas: "2"`:                                       {"5 E_SCHEMA a whole number, without quotes"},
		"replicas: -1":                                        {"5 E_SCHEMA greater than or equal to 0"},
		"env:\n  - name: A\n    value: no":                    {"7 E_SCHEMA put it in quotes"},
		"env:\n  - {name: A}\n  - {name: A}":                  {"7 E_SCHEMA is there twice"},
		"args: -v":                                            {"5 E_SCHEMA write a list"},
		"rollout: {startOrder: ordered}":                      {"5 E_SCHEMA did you mean Ordered?"},
		"provides: {dns: 5353/udp}":                           {"5 E_SCHEMA 53/UDP"},
		"hardening:\n    group: 1\n    user: 0":               {"7 E_SCHEMA allows runAsRoot"},
		"grants: [{name: g, secretClass: c, mountPath: /g, lifetime: 1d}]": {"5 E_SCHEMA such as 24h"},
		"volumeMounts: [{name: d, mountPath: /d}]":                         {"5 E_INVALID_SPEC no such volume"},
		"replicas: 2\n  ordinals: {discrete: [1]}":                         {"6 E_INVALID_SPEC add ordinals"},

		"probes:\n    liveness: {}":                                                                                                   {"6 E_OBJECT_REFUSED spec.probes.liveness: Kubernetes would refuse the pod"},
		"pod:\n    tolerations:\n    - {key: a, operator: Is}":                                                                        {"7 E_OBJECT_REFUSED spec.pod.tolerations[0].operator"},
		"pod: {extraEnv: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}":                                   {"5 E_OBJECT_REFUSED spec.pod.extraEnv[0].valueFrom"},
		"volumes: [{name: d, size: 1Gi, accessModes: [ReadWriteOncePod, ReadWriteMany]}]":                                             {"5 E_OBJECT_REFUSED spec.volumes[d].accessModes"},
		"replicas: 3\n  instances: [{name: a}, {name: b}]\n  sidecars:\n  - {name: s, SMALL, essential: true, probes: {startup: {}}}": {"8 E_OBJECT_REFUSED spec.sidecars[0].probes.startup"},
		"provides: {a: 8080}\n  service: {type: NodePort, ports: [{name: a, nodePort: 80}]}":                                          {"6 W_NODE_PORT_RANGE from 30000 to 32767"},

		"hardening: {exceptions: [{allow: runAsRoot, reason: it chowns}]}":                             {"5 I_HARDENING_EXCEPTION main is allowed runAsRoot: it chowns"},
		"initContainers: [{name: c, SMALL, hardening: {exceptions: [{allow: runAsRoot, reason: r}]}}]": {"5 I_HARDENING_EXCEPTION c is allowed runAsRoot"},
		"pod: {containerSecurityContext: {readOnlyRootFilesystem: false}}":                             {"5 W_HARDENING_OVERRIDE writableRootFilesystem with no reason"},
		"pod: {containerSecurityContext: {capabilities: {add: [NET_ADMIN]}}}":                          {"5 W_HARDENING_OVERRIDE capability:NET_ADMIN"},
		"pod: {containerSecurityContext: {capabilities: {drop: [KILL]}}}":                              {"5 W_HARDENING_OVERRIDE replaces drop: [ALL]"},
		"pod: {containerSecurityContext: {privileged: true}}":                                          {"5 W_HARDENING_OVERRIDE every capability"},
		"pod: {containerSecurityContext: {runAsUser: 7, runAsNonRoot: true}}":                          nil,
		"pod: {securityContext: {runAsUser: 0}}":                                                       {"5 E_RUNS_AS_ROOT main would run as root"},
		"pod: {hostNetwork: true}":                                                                     {"5 W_HARDENING_OVERRIDE the node's own network"},
		"pod: {extraVolumes: [{name: h, hostPath: {path: /etc}}]}":                                     {`5 W_HARDENING_OVERRIDE "/etc"`},
		"pod: {securityContext: {seccompProfile: {type: Unconfined}}}\n  sidecars: [{name: s, SMALL}]": {"5 W_HARDENING_OVERRIDE gives main seccompUnconfined", "5 W_HARDENING_OVERRIDE gives s seccompUnconfined"},

		"hardening: {exceptions: [{allow: 'capability:NET_ADMN', reason: r}]}":               {"5 E_UNKNOWN_CAPABILITY did you mean NET_ADMIN?", "5 I_HARDENING_EXCEPTION NET_ADMN"},
		"provides: {a: 8080}\n  service: {type: LoadBalancer, externalTrafficPolicy: Local}": nil,

		"provides: {dns: 53/UDP, high: 1024}": {"5 W_PRIVILEGED_PORT port 53"},
		"provides: {web: 80}\n  hardening: {exceptions: [{allow: 'capability:NET_BIND_SERVICE', reason: r}]}":                  {"6 I_HARDENING_EXCEPTION NET_BIND_SERVICE"},
		"provides: {web: 80}\n  pod: {securityContext: {sysctls: [{name: net.ipv4.ip_unprivileged_port_start, value: '80'}]}}": nil,

		"pod: {disruptionBudget: {minAvailable: 1}}":                  {"5 W_BUDGET_BLOCKS_EVICTION needs 1 of 1"},
		"pod: {disruptionBudget: {minAvailable: 67%}}\n  replicas: 3": {"5 W_BUDGET_BLOCKS_EVICTION needs 3 of 3"},
		"pod: {disruptionBudget: {minAvailable: 66%}}\n  replicas: 3": nil,
		"pod: {disruptionBudget: {minAvailable: 1}}\n  replicas: 0":   nil,
		"pod: {disruptionBudget: {maxUnavailable: 0%}}":               {"5 W_BUDGET_BLOCKS_EVICTION raise it"},
		"pod: {disruptionBudget: {maxUnavailable: 1%}}":               nil,
	} {
		t.Run(spec, func(t *testing.T) {
			t.Parallel()
			report := run(t, workload("w", spec), check.Request{})
			expect(t, report, want...)
			if fails := len(want) > 0 && !strings.Contains(want[0], " I_"); report.Failed() != fails {
				t.Errorf("Failed() is %v", report.Failed())
			}
		})
	}
}

func TestDocumentsAreJudgedWholeAndAgainstEachOther(t *testing.T) {
	service := func(name, spec string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {%s}}\n---\n", name, spec)
	}
	edited := func(from, to string) string { return strings.Replace(workload("w", "replicas: 1"), from, to, 1) }
	withSidecar := workload("w", "sidecars: [{name: s, SMALL}]", "pod: {labels: {app: a}}", "replicas: 2")
	nodePort := []string{"provides: {a: 8080}", "service: {type: NodePort, ports: [{name: a, nodePort: 30000}]}"}
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"a mistyped kind":         {edited("Workload", "workload"), []string{"2 E_UNKNOWN_KIND did you mean Workload?"}},
		"a mistyped group":        {edited("podstead.dev", "podstead.io"), []string{"1 E_UNKNOWN_KIND write podstead.dev/v1alpha1"}},
		"another version":         {edited("v1alpha1", "v1"), []string{"1 E_UNKNOWN_KIND write podstead.dev/v1alpha1"}},
		"Kueue's Workload":        {edited("podstead.dev", "kueue.x-k8s.io"), nil},
		"a label that is no text": {edited("name: w", "name: w, labels: {a.b/v: 2}"), []string{"3 E_SCHEMA put it in quotes"}},
		"mistyped metadata":       {edited("name: w", "name: w, lables: {}"), []string{"3 E_UNKNOWN_FIELD did you mean labels?"}},
		"a bad name":              {edited("name: w", "name: 0w"), []string{"3 E_SCHEMA start it with a letter"}},
		"a name in capitals":      {edited("name: w", "name: W"), []string{"3 E_SCHEMA (e.g. 'example.com')"}},
		"no name":                 {edited("name: w", ""), []string{"3 E_SCHEMA metadata.name: is missing"}},
		"a class":                 {"{apiVersion: podstead.dev/v1alpha1, kind: SecretClass, metadata: {name: c}, spec: {}}", []string{"1 E_SCHEMA SecretClass c: spec: set exactly one"}},

		"the same twice":      {edited("", "") + edited("", ""), []string{"12 E_DUPLICATE_OBJECT <stdin>:3"}},
		"in other namespaces": {edited("", "") + edited("name: w", "name: w, namespace: other"), nil},
		"pods of one name":    {workload("a", "instances: [{name: b}]") + workload("a-b", "replicas: 3"), []string{"12 E_NAME_CONFLICT Pod a-b-0 would clash with one of Workload a (<stdin>:3)"}},
		"claims of one name": {workload("b-c", "volumes: [{name: a, size: 1Gi}]") + workload("c", "volumes: [{name: a-b, size: 1Gi}]"),
			[]string{"14 E_NAME_CONFLICT PersistentVolumeClaim a-b-c-0"}},
		"Services of one name": {workload("a", "replicas: 1") + workload("a-headless", "provides: {a: 8080}"), []string{"12 E_NAME_CONFLICT Service a-headless"}},
		"one node port":        {workload("a", nodePort...) + workload("b", nodePort...), []string{"16 E_NAME_CONFLICT node port 30000"}},
		"one address":          {workload("w", "provides: {a: 8080}", "service: {clusterIP: 10.96.0.53}") + service("x", "clusterIP: 10.96.0.53"), []string{"6 E_NAME_CONFLICT Service default/x"}},
		"a Service's name":     {withSidecar + service("w-headless", ""), []string{"3 E_NAME_CONFLICT podstead adopt"}},

		"a Service that selects the pods": {withSidecar + service("x", "selector: {app: a}"), []string{"5 W_FOREIGN_SERVICE Service x"}},
		"one that selects an instance":    {withSidecar + service("x", "selector: {podstead.dev/instance: w-1}"), []string{"5 W_FOREIGN_SERVICE Service x"}},
		"one that selects others":         {withSidecar + service("x", "selector: {app: a, tier: b}"), nil},
		"one that keeps unready pods":     {withSidecar + service("x", "selector: {app: a}, publishNotReadyAddresses: true"), nil},
		"one in another namespace":        {withSidecar + service("x, namespace: other", "selector: {app: a}"), nil},
		"an essential sidecar":            {strings.Replace(withSidecar, "name: s", "name: s, essential: true", 1) + service("x", "selector: {app: a}"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, run(t, c.text, check.Request{}), c.want...)
		})
	}
}

func TestAnEditIsHeldToWhatTheClusterHas(t *testing.T) {
	live, err := input.Workloads(read(t, workload("w", "volumes: [{name: d, size: 2Gi}]")), "default")
	if err != nil {
		t.Fatal(err)
	}
	request := check.Request{Existing: check.Existing{Workloads: []v1alpha1.Workload{*live[0].Workload}}}
	expect(t, run(t, workload("w", "volumes: [{name: d, size: 3Gi}]"), request))
	expect(t, run(t, workload("w", "podNamingRule: Combined"), request), "5 E_IMMUTABLE cannot change")
	expect(t, run(t, workload("v", "service: {headlessName: w-headless}"), request), "5 E_NAME_CONFLICT Workload w in the cluster")
}

func TestASizeCanBeLoweredToWhatItsClaimHas(t *testing.T) {
	sized := func(size string) string { return workload("w", "volumes: [{name: d, size: "+size+"}]", "replicas: 2") }
	live, err := input.Workloads(read(t, sized("2Gi")), "default")
	if err != nil {
		t.Fatal(err)
	}
	having := func(request, capacity string) check.Request {
		claims, err := input.DecodeAll[corev1.PersistentVolumeClaim](read(t, fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolumeClaim,
			metadata: {name: d-w-0, namespace: default, labels: {podstead.dev/workload: w}},
			spec: {resources: {requests: {storage: %s}}}, status: {capacity: {storage: %s}}}`, request, capacity)), "", "PersistentVolumeClaim")
		if err != nil {
			t.Fatal(err)
		}
		return check.Request{Existing: check.Existing{Workloads: []v1alpha1.Workload{*live[0].Workload}, Claims: claims}}
	}
	expect(t, run(t, sized("1Gi"), having("2Gi", "2Gi")), "5 E_IMMUTABLE claim d-w-0 has 2Gi, and cannot shrink")
	expect(t, run(t, sized("1Gi"), having("2Gi", "1Gi")))
	expect(t, run(t, sized("1Gi"), having("1Gi", "4Gi")))
	expect(t, run(t, sized("2Gi"), having("3Gi", "3Gi")))

	partly, refused := having("2Gi", "2Gi"), having("1Gi", "1Gi").Existing.Claims[0]
	refused.Name = "d-w-1"
	partly.Existing.Claims = append(partly.Existing.Claims, refused)
	expect(t, run(t, sized("1Gi"), partly))
	expect(t, run(t, sized("512Mi"), partly), "5 E_IMMUTABLE claim d-w-1 has 1Gi")
}

func TestPlacementIsReportedAtItsTemplate(t *testing.T) {
	nodes, err := os.ReadFile("../../../examples/nodes.yaml")
	if err != nil {
		t.Fatal(err)
	}
	request := check.Request{Inventory: inventoryOf(t, string(nodes))}
	expect(t, run(t, workload("w", "replicas: 2", "instances:", "- {name: big, memory: 3Gi}"), request), "7 E_PLACEMENT_UNSATISFIABLE memory")

	three := workload("w", "replicas: 3", "memory: 2Gi")
	expect(t, run(t, three, request))
	request.Together = true
	expect(t, run(t, three, request), "4 E_PLACEMENT_TOGETHER w-2")
}

func TestPartsThatPassedApartAreStillJudgedTogether(t *testing.T) {
	sidecar, init := "sidecars: [{name: s, SMALL}]", "initContainers: [{name: s, SMALL}]"
	expect(t, run(t, workload("a", sidecar)+workload("b", init), check.Request{}))
	for range 2 {
		expect(t, run(t, workload("w", sidecar, init), check.Request{}), "6 E_SCHEMA the same name")
		expect(t, run(t, workload("w", "hardening: {user: 0}"), check.Request{}), "5 E_SCHEMA user 0 is root")
	}
}
