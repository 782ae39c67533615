package convert

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/input"
	"github.com/podstead/podstead/internal/workload/render"
)

func convertText(t *testing.T, text string) Conversion {
	t.Helper()
	documents, err := input.Read([]string{"-"}, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	conversion, err := Documents(documents)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range conversion.Results {
		if err := result.Validate(); err != nil {
			t.Error(err)
		}
	}
	return conversion
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func lost(result Result) (fields []string) {
	for _, note := range result.Notes {
		if note.Lost {
			fields = append(fields, note.Source.Kind+" "+note.Field)
		}
	}
	return fields
}

// set is a StatefulSet with more fields in its pod and its first container.
func set(pod, container string) string {
	return fmt.Sprintf(`
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec: {serviceName: peers, template: {metadata: {labels: {app: db}}, spec: {%s containers: [{name: db, image: "db:1", %s}]}}}
`, pod, container)
}

func service(name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {selector: {app: db}, %s}}\n", name, spec)
}

func TestAStatefulSetWithItsServicesAndBudget(t *testing.T) {
	conversion := convertText(t, read(t, "ledger.yaml"))
	want := &v1alpha1.Workload{}
	if err := yaml.UnmarshalStrict([]byte(read(t, "ledger.workload.yaml")), want); err != nil {
		t.Fatal(err)
	}
	result := conversion.Results[0]
	if diff := cmp.Diff(want, result.Workload, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(v1alpha1.Exception{}, "Reason")); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	if got := fmt.Sprint(lost(result), conversion.Untouched); got != "[] [Service/ledger-public ConfigMap/ledger]" {
		t.Errorf("lost and untouched are %s", got)
	}
}

func TestWhatCannotBeCarriedOverIsNamed(t *testing.T) {
	const pod = "StatefulSet spec.template.spec."
	for want, text := range map[string]string{
		pod + "hostPID":                                      set("hostPID: true,", ""),
		pod + "hostUsers":                                    set("hostUsers: false,", ""),
		pod + "containers[0].stdin":                          set("", "stdin: true"),
		pod + "containers[0].comand":                         set("", "comand: [x]"),
		pod + "containers[0].env[0]":                         set("", `env: [{name: A, value: a}, {name: A, value: "$(A)b"}]`),
		pod + "containers[0].ports[1]":                       set("", "ports: [{name: a, containerPort: 1}, {name: b, containerPort: 1}]"),
		pod + "containers[1].startupProbe":                   set("", `}, {name: s, image: "s:1", startupProbe: {exec: {command: [x]}}`),
		pod + "initContainers[1]":                            set(`initContainers: [{name: a, image: "a:1"}, {name: b, image: "b:1", restartPolicy: Always}],`, ""),
		pod + "initContainers[0].securityContext.privileged": set(`initContainers: [{name: a, image: "a:1", securityContext: {privileged: true}}],`, ""),
		pod + "automountServiceAccountToken":                 set("serviceAccountName: db,", `}, {name: s, image: "s:1"`),
		"Service spec.loadBalancerSourceRanges":              set("", "") + service("db", "type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/8], ports: [{port: 1}]"),
		"Service spec.clusterIP":                             set("", "") + service("peers", "ports: [{port: 1}]"),
		"Service spec.ports[0]":                              set("", "") + service("db", "ports: [{port: 1, targetPort: nowhere}]"),
		"Service metadata.name":                              set("", "") + service("db", "clusterIP: None, ports: [{port: 1}]"),
		"Service spec.selector":                              set("", "") + service("db", "ports: [{port: 1}]") + "---" + strings.Replace(set("", ""), "{name: db}", "{name: other}", 1),
	} {
		if got := lost(convertText(t, text).Results[0]); !slices.Equal(got, []string{want}) {
			t.Errorf("lost %q, want %q, of %s", got, want, text)
		}
	}
}

func TestExceptionsAreThoseThatThePodNeeds(t *testing.T) {
	const limited, locked = "resources: {limits: {memory: 1Gi}}, ", "runAsNonRoot: true, readOnlyRootFilesystem: true, "
	for container, want := range map[string]string{
		limited + "securityContext: {" + locked + "}":                                              "",
		"securityContext: {" + locked + "}":                                                        "unlimitedMemory",
		limited + "securityContext: {runAsUser: 5}":                                                "writableRootFilesystem",
		limited + "securityContext: {" + locked + "}, ports: [{containerPort: 53, protocol: UDP}]": "capability:NET_BIND_SERVICE",
		limited + "securityContext: {" + locked + "capabilities: {add: [cap_ipc_lock]}}":           "capability:IPC_LOCK",
		limited + "securityContext: {" + locked + "capabilities: {add: [SYS_ADMIN]}}":              "capability:SYS_ADMIN privilegeEscalation",
		limited + "securityContext: {" + locked + "seccompProfile: {type: Unconfined}}":            "seccompUnconfined",
		limited + "securityContext: {readOnlyRootFilesystem: true, capabilities: {drop: [all]}}":   "runAsRoot",
		limited + "securityContext: {runAsUser: 0, capabilities: {drop: [CHOWN, FOWNER, SETGID]}}": "runAsRoot writableRootFilesystem capability:DAC_OVERRIDE capability:SETUID",
	} {
		var got []string
		if hardening := convertText(t, set("", container)).Results[0].Workload.Spec.Hardening; hardening != nil {
			for _, exception := range hardening.Exceptions {
				got = append(got, string(exception.Allow))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s is allowed %q, want %q", container, got, want)
		}
	}
}

// fill sets each field of a struct in turn, and restores it.
func fill(object reflect.Value, each func(name string)) {
	for field, value := range object.Fields() {
		before := reflect.ValueOf(value.Interface())
		setAnything(value, 0)
		each(field.Name)
		value.Set(before)
	}
}

func setAnything(value reflect.Value, depth int) {
	switch value.Kind() {
	case reflect.String:
		value.SetString("odd")
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Int32, reflect.Int64:
		value.SetInt(7)
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		setAnything(value.Elem(), depth)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		setAnything(value.Index(0), depth)
	case reflect.Map:
		key, entry := reflect.New(value.Type().Key()).Elem(), reflect.New(value.Type().Elem()).Elem()
		setAnything(key, depth)
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(key, entry)
	case reflect.Struct:
		for field, member := range value.Fields() {
			if field.IsExported() && depth < 3 {
				setAnything(member, depth+1)
			}
		}
	default:
	}
}

func TestEveryFieldOfKubernetesChangesTheWorkloadOrTheReport(t *testing.T) {
	original := &appsv1.StatefulSet{}
	if err := yaml.UnmarshalStrict([]byte(set("", "")), original); err != nil {
		t.Fatal(err)
	}
	original.Spec.VolumeClaimTemplates = make([]corev1.PersistentVolumeClaim, 1)
	pod := &original.Spec.Template.Spec
	pod.Containers = append(pod.Containers, corev1.Container{Name: "side", SecurityContext: &corev1.SecurityContext{}})
	related := RelatedObjects{Services: make([]corev1.Service, 1), Budgets: make([]policyv1.PodDisruptionBudget, 1)}
	related.Services[0].Name, related.Services[0].Spec.Selector = "db", original.Spec.Template.Labels
	if err := yaml.UnmarshalStrict([]byte(`{selector: {}}`), &related.Budgets[0].Spec); err != nil {
		t.Fatal(err)
	}
	plain := StatefulSet(original, related)

	// The Workload's own labels do a selector's work, and one address in clusterIPs repeats clusterIP. The rest are true by default.
	meaningless := []string{"StatefulSetSpec.Selector", "ServiceSpec.ClusterIPs", "PodSpec.HostUsers", "ServiceSpec.AllocateLoadBalancerNodePorts"}
	for _, part := range []any{
		&original.Spec, &original.Spec.VolumeClaimTemplates[0].Spec, pod, &pod.Containers[0], &pod.Containers[1],
		pod.Containers[1].SecurityContext, &related.Services[0].Spec, &related.Budgets[0].Spec,
	} {
		value := reflect.ValueOf(part).Elem()
		fill(value, func(name string) {
			if name = value.Type().Name() + "." + name; reflect.DeepEqual(plain, StatefulSet(original, related)) && !slices.Contains(meaningless, name) {
				t.Errorf("%s is dropped silently", name)
			}
		})
	}
}

func TestADeploymentCannotSurge(t *testing.T) {
	result := convertText(t, `{apiVersion: apps/v1, kind: Deployment, metadata: {name: dns}, spec: {
		replicas: 2, strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}, template: {spec: {containers: [{name: dns, image: dns}]}}}}`).Results[0]
	if got := lost(result); !slices.Equal(got, []string{"Deployment spec.strategy.rollingUpdate.maxUnavailable"}) {
		t.Errorf("lost %q", got)
	}
	if spec := result.Workload.Spec; spec.ImagePullPolicy != corev1.PullAlways || *spec.Replicas != 2 || spec.Rollout != nil {
		t.Errorf("got %+v", spec)
	}
}

func TestClaimsKeepTheLabelsOfTheSelector(t *testing.T) {
	volumes := convertText(t, `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {
		selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db, tier: back}}, spec: {containers: [{name: db, image: "db:1"}]}},
		volumeClaimTemplates: [
			{metadata: {name: data, labels: {app: other, backup: daily}}, spec: {resources: {requests: {storage: 1Gi}}}},
			{metadata: {name: wal}, spec: {resources: {requests: {storage: 1Gi}}}}]}}`).Results[0].Workload.Spec.Volumes
	want := []map[string]string{{"app": "db", "backup": "daily"}, {"app": "db"}}
	if diff := cmp.Diff(want, []map[string]string{volumes[0].Labels, volumes[1].Labels}); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestTheContainerThatKeepsTheDataIsMain(t *testing.T) {
	const text = `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {
		volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 1Gi}}}}],
		template: {metadata: {annotations: {%s}}, spec: {
			volumes: [{name: scratch, emptyDir: {}}, {name: shared, persistentVolumeClaim: {claimName: shared}}],
			containers: [{name: exporter, image: "exporter:1", volumeMounts: [%s]}, {name: pg, image: "pg:1", volumeMounts: [%s]}]}}}}`
	const data, scratch = "{name: data, mountPath: /data}", "{name: scratch, mountPath: /scratch}"
	for _, each := range []struct{ annotation, exporter, pg, want string }{
		{"", scratch, data, "pg:1"},
		{"", "{name: data, mountPath: /data, readOnly: true}", data, "pg:1"},
		{"", "", "{name: shared, mountPath: /data}", "pg:1"},
		{"", data, data, "exporter:1"},
		{"", "", scratch, "exporter:1"},
		{annotationDefaultContainer + ": exporter", "", data, "exporter:1"},
	} {
		if got := convertText(t, fmt.Sprintf(text, each.annotation, each.exporter, each.pg)).Results[0].Workload.Spec.Image; string(got) != each.want {
			t.Errorf("main is %s for %+v", got, each)
		}
	}
}

func TestTheHeadlessServiceListsWhomItDid(t *testing.T) {
	for field, want := range map[string]bool{"": false, "publishNotReadyAddresses: false": false, "publishNotReadyAddresses: true": true} {
		workload := convertText(t, set("", "")+service("peers", "clusterIP: None, "+field)).Results[0].Workload
		if got := render.Services(workload, nil)[0].Spec.PublishNotReadyAddresses; got != want {
			t.Errorf("%q becomes %t", field, got)
		}
	}
}
