package podfit

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"
)

var linux = Runtime{OS: corev1.Linux, Capabilities: []string{"CAP_CHOWN"}, UnsafeSysctls: []string{"net.core.somaxconn", "kernel/msg*"}, Classes: []string{"plain"}}

func podWith(t *testing.T, spec string) *corev1.Pod {
	t.Helper()
	pod := new(corev1.Pod)
	if err := yaml.UnmarshalStrict([]byte("{"+spec+"}"), &pod.Spec); err != nil {
		t.Fatal(err)
	}
	return pod
}

func paths(refused field.ErrorList) string {
	var all []string
	for _, refusal := range refused {
		all = append(all, refusal.Field)
	}
	return strings.Join(all, " ")
}

// eachField visits the fields below a struct, down to those that are not honoured.
func eachField(t reflect.Type, path string, visit func(key, path string)) {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		if t.Kind() == reflect.Slice {
			path += "[0]"
		}
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || t.Name() == "Quantity" || t.Name() == "IntOrString" || t.Name() == "LabelSelector" {
		return
	}
	for member := range t.Fields() {
		if member.Anonymous {
			eachField(member.Type, path, visit)
			continue
		}
		key, below := t.Name()+"."+jsonName(member), path+"."+jsonName(member)
		if visit(key, below); classes[key].honoured {
			eachField(member.Type, below, visit)
		}
	}
}

func TestEveryFieldOfAPodIsClassedOnce(t *testing.T) {
	unused := maps.Clone(classes)
	eachField(reflect.TypeFor[corev1.PodSpec](), "spec", func(key, path string) {
		if _, classed := classes[key]; !classed {
			t.Errorf("%s is not in podFields: decide whether %s is honoured, refused or not the node's business", key, path)
		}
		delete(unused, key)
	})
	for key := range unused {
		t.Errorf("podFields has %s, which no pod has", key)
	}
	listed := 0
	for _, f := range podFields {
		listed += len(strings.Fields(f.honoured + " " + f.elsewhere + " " + f.ignored))
		for names := range f.refused {
			listed += len(strings.Fields(names))
		}
	}
	if listed != len(classes) {
		t.Errorf("podFields lists %d names for %d fields", listed, len(classes))
	}
}

// fill sets everything below v, with one element in each list.
func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.String:
		v.SetString("x")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Struct:
		for member, value := range v.Fields() {
			if member.IsExported() {
				fill(value)
			}
		}
	}
}

func TestEveryRefusedFieldIsNamedWhereverItOccurs(t *testing.T) {
	var pod corev1.Pod
	fill(reflect.ValueOf(&pod.Spec).Elem())
	named := map[string]string{}
	for _, refusal := range append(Unsupported(&pod, linux), Ephemeral(&pod, "x", linux)...) {
		named[refusal.Field] = refusal.Detail
	}
	eachField(reflect.TypeFor[corev1.PodSpec](), "spec", func(key, path string) {
		if class := classes[key]; !class.honoured && named[path] != class.refusal {
			t.Errorf("%s got %q, want %q", path, named[path], class.refusal)
		}
	})
}

func TestValuesThatCannotBeHonouredAreNamed(t *testing.T) {
	for spec, want := range map[string]string{
		`os: {name: linux}, hostUsers: true, runtimeClassName: plain, resourceClaims: []`: "",
		`os: {name: windows}, hostUsers: false, runtimeClassName: gvisor`:                 "spec.os.name spec.hostUsers spec.runtimeClassName",
		`securityContext: {windowsOptions: {runAsUserName: u}}`:                           "",
		`securityContext: {seLinuxOptions: {level: "s0:c1"}}`:                             "",
		`securityContext: {appArmorProfile: {type: RuntimeDefault}}`:                      "spec.securityContext.appArmorProfile.type",
		`securityContext: {appArmorProfile: {type: Localhost, localhostProfile: p}}`:      "",

		`securityContext: {sysctls: [{name: net/ipv4/tcp_rmem}, {name: net.core.somaxconn}, {name: kernel.msgmax}]}`: "",
		`securityContext: {sysctls: [{name: kernel.shmmax}, {name: vm.max_map_count}]}`:                              "spec.securityContext.sysctls[0].name spec.securityContext.sysctls[1].name",
		`hostNetwork: true, securityContext: {sysctls: [{name: kernel.msgmax}, {name: net.core.somaxconn}]}`:         "spec.securityContext.sysctls[1].name",

		`containers: [{securityContext: {capabilities: {add: [ALL, chown, CAP_CHOWN, SYS_TIME], drop: [ANY]}}}]`: "spec.containers[0].securityContext.capabilities.add[3]",
		`containers: [{ports: [{hostPort: 1, hostIP: "::"}, {hostPort: 1, hostIP: "::1"}, {hostIP: "::1"}]}]`:    "spec.containers[0].ports[1].hostIP",
		`containers: [{livenessProbe: {grpc: {mode: TLS}}, startupProbe: {httpGet: {protocol: HTTP2}}}]`:         "spec.containers[0].livenessProbe.grpc.mode spec.containers[0].startupProbe.httpGet.protocol",
		`volumes: [{emptyDir: {medium: HugePages}}, {emptyDir: {medium: Memory, sizeLimit: 10E}}]`:               "spec.volumes[0].emptyDir.medium spec.volumes[1].emptyDir.sizeLimit",
		`ephemeralContainers: [{name: debug, targetContainerName: main}]`:                                        "",

		`containers: [{resources: {limits: {cpu: 5m, memory: 7Ei, hugepages-2Mi: 0, ephemeral-storage: 2Gi, a.example/b: 1}}}]`: "",
		`initContainers: [{}, {resources: {limits: {memory: 10E, cpu: 10P}}}]`:                                                  "spec.initContainers[1].resources.limits[cpu] spec.initContainers[1].resources.limits[memory]",
		`containers: [{resources: {limits: {memory: "18446744073709551616"}}}]`:                                                 "spec.containers[0].resources.limits[memory]",
		`containers: [{resources: {requests: {cpu: "1e999999999"}}}, {resources: {requests: {cpu: 1m}}}]`:                       "spec.containers[0].resources.requests[cpu]",
		`containers: [{resources: {limits: {memory: 5E}}}, {resources: {limits: {memory: 5E}}}]`:                                "spec.containers[*].resources.limits[memory]",
		`resources: {limits: {hugepages-2Mi: 2Mi}}, overhead: {memory: 100Ei}`:                                                  "spec.overhead[memory] spec.resources.limits[hugepages-2Mi]",
	} {
		if got := paths(Unsupported(podWith(t, spec), linux)); got != want {
			t.Errorf("%s:\n got %q\nwant %q", spec, got, want)
		}
	}
}

func TestARuntimeCanLackAnHonouredField(t *testing.T) {
	pod := podWith(t, `hostPID: true, hostIPC: true`)
	got := Unsupported(pod, Runtime{Lacks: map[string]string{"PodSpec.hostPID": "not here", "PodSpec.hostNetwork": "nor this"}})
	if diff := cmp.Diff("spec.hostPID: Forbidden: not here", fmt.Sprint(got.ToAggregate())); diff != "" {
		t.Error(diff)
	}
}

func TestARuntimeCanLackAnIgnoredField(t *testing.T) {
	enforcing := Runtime{Lacks: map[string]string{"SELinuxOptions.level": "no labels"}}
	for options, want := range map[string]string{`{}`: "", `{level: s0}`: "spec.securityContext.seLinuxOptions.level"} {
		if got := paths(Unsupported(podWith(t, "securityContext: {seLinuxOptions: "+options+"}"), enforcing)); got != want {
			t.Errorf("%s: got %q, want %q", options, got, want)
		}
	}
}

func TestAnAppArmorAnnotationIsNotIgnored(t *testing.T) {
	const prefix = corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix
	pod := podWith(t, `containers: [{name: a}, {name: b}, {name: c, securityContext: {appArmorProfile: {type: Localhost, localhostProfile: p}}}]`)
	pod.Annotations = map[string]string{prefix + "a": "localhost/p", prefix + "b": "unconfined", prefix + "c": "localhost/p"}
	if diff := cmp.Diff("metadata.annotations["+prefix+"a]", paths(Unsupported(pod, linux))); diff != "" {
		t.Error(diff)
	}
}
