package zones

import (
	"fmt"
	"net/netip"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/runtime"
	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
	"github.com/podstead/podstead/internal/node/runtime/zones/helper"
	"github.com/podstead/podstead/internal/shared/podfit"
	"github.com/podstead/podstead/test/framework/fakezones"
)

// sized is a container with "requests/limits", each as cpu and memory: "100m 64Mi/1 -".
func sized(amounts string) corev1.Container {
	list := func(pair string) corev1.ResourceList {
		list := corev1.ResourceList{}
		for i, amount := range strings.Fields(pair) {
			if amount != "-" {
				list[[]corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}[i]] = resource.MustParse(amount)
			}
		}
		return list
	}
	requests, limits, _ := strings.Cut(amounts, "/")
	return corev1.Container{Name: "main", Resources: corev1.ResourceRequirements{Requests: list(requests), Limits: list(limits)}}
}

// configured returns what zonecfg makes of a pod's controls.
func configured(spec corev1.PodSpec) (map[string]uint64, error) {
	pod := &corev1.Pod{Spec: spec}
	c, err := controlsFor(pod, 0)
	if err != nil {
		return nil, err
	}
	script, err := zoneConfig{hostResources: hostResourcesFor(pod, "/d", "z", "/z"), address: netip.MustParsePrefix("10.0.0.2/24"), controls: c}.script()
	if err != nil {
		return nil, err
	}
	config, err := fakezones.Configure(script)
	if err != nil {
		return nil, err
	}
	return config.Controls, nil
}

func TestTheZoneHasThePodsEffectiveControls(t *testing.T) {
	type all = []corev1.Container
	sidecar := sized("100m/100m 50Mi")
	sidecar.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	for name, c := range map[string]struct {
		spec corev1.PodSpec
		// want is the cap, the shares, the swap and the resident memory.
		want string
	}{
		"nothing set":           {corev1.PodSpec{Containers: all{sized("/")}}, "0 2 0 0"},
		"one container":         {corev1.PodSpec{Containers: all{sized("250m/530m 64Mi")}}, "53 256 67108864 67108864"},
		"odd bytes":             {corev1.PodSpec{Containers: all{sized("/- 100000001")}}, "0 2 100000001 100000001"},
		"a sum":                 {corev1.PodSpec{Containers: all{sized("1/1 1G"), sized("500m/590m 1G")}}, "159 1536 2000000000 2000000000"},
		"one without a limit":   {corev1.PodSpec{Containers: all{sized("1/1 1G"), sized("1/- 1G")}}, "0 2048 2000000000 2000000000"},
		"a larger init":         {corev1.PodSpec{InitContainers: all{sized("2/2")}, Containers: all{sized("1/1")}}, "200 2048 0 0"},
		"an unlimited init":     {corev1.PodSpec{InitContainers: all{sized("/")}, Containers: all{sized("1/1 1G")}}, "0 1024 0 0"},
		"a sidecar":             {corev1.PodSpec{InitContainers: all{sidecar}, Containers: all{sized("1/1 50Mi")}}, "110 1126 104857600 104857600"},
		"a limit for the pod":   {corev1.PodSpec{Resources: new(sized("1/3").Resources), Containers: all{sized("/")}}, "300 1024 0 0"},
		"the most shares":       {corev1.PodSpec{Containers: all{sized("63999m/")}}, "0 65534 0 0"},
		"too many shares":       {corev1.PodSpec{Containers: all{sized("64/")}}, "less than 64 CPUs"},
		"a cap between two":     {corev1.PodSpec{Containers: all{sized("/535m")}}, "multiple of 10m"},
		"a cap that reads as 0": {corev1.PodSpec{Containers: all{sized("/5m")}}, "multiple of 10m"},
	} {
		got, err := configured(c.spec)
		summary := fmt.Sprint(got["zone.cpu-cap"], got["zone.cpu-shares"], got["zone.max-swap"], got["zone.max-physical-memory"])
		if err == nil && summary != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %s, %v; want %s", name, summary, err, c.want)
		}
		for control, limit := range got {
			if limit == 0 {
				t.Errorf("%s: %s is set to 0, which need not mean unlimited", name, control)
			}
		}
		if err != nil && len(podfit.Unsupported(&corev1.Pod{Spec: c.spec}, podfit.Zones())) == 0 {
			t.Errorf("%s: admission lets through what the runtime refuses", name)
		}
	}
}

func TestEveryCapIsExact(t *testing.T) {
	for percent := uint64(1); percent <= 6400; percent++ {
		c, err := controlsFor(&corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{sized(fmt.Sprintf("/%d.%02d", percent/100, percent%100))}}}, 0)
		if err != nil || uint64(c.CPUCap) != percent {
			t.Fatalf("%d%% of a CPU gave %d, %v", percent, c.CPUCap, err)
		}
	}
}

func TestNamesAreValidAndDistinct(t *testing.T) {
	seen := map[string]bool{}
	long := strings.Repeat("n", 253)
	for _, dir := range []string{"/a", "/b"} {
		for _, name := range []string{"", "global", "SUNWx", "web-0", "é/ \"", long} {
			for i := range 50 {
				pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: name[:min(len(name), 63)], Name: name, UID: types.UID(fmt.Sprint(name, i))}}
				p := hostResourcesFor(pod, dir, "tank", "/tank")
				if !fakezones.ValidZoneName(p.Zone) || !fakezones.ValidLinkName(p.VNIC) || seen[p.Zone] || seen[p.VNIC] {
					t.Fatalf("%+v is invalid or taken", p)
				}
				seen[p.Zone], seen[p.VNIC] = true, true
			}
		}
	}
}

func TestMountTablesThatAZoneCannotHaveAreRefused(t *testing.T) {
	for want, mounts := range map[string][]runtime.Mount{
		"two ways":         {{HostPath: "/a", ContainerPath: "/data"}, {HostPath: "/a", ContainerPath: "data/", ReadOnly: true}},
		"at /dev/shm":      {{ContainerPath: "/dev/shm"}},
		"at /.podstead":    {{ContainerPath: "/x/../.podstead"}},
		"at / ":            {{ContainerPath: "/"}},
		"mountPropagation": {{ContainerPath: "/x", Propagation: corev1.MountPropagationBidirectional}},
	} {
		_, err := mountTable(mounts)
		wantError(t, err, want)
	}
	table, err := mountTable([]runtime.Mount{{ContainerPath: "/devices/b"}, {ContainerPath: "/devices"}, {ContainerPath: "/devices/"}})
	rt.Must(t, err)
	rt.Equal(t, "the difference", cmp.Diff([]mount{{Path: "/devices"}, {Path: "/devices/b"}}, table), "")
}

var awkwardTexts = []string{
	"", "plain", "default", "a b\tc", "a;b", "#x", `back\`, `"`, "a\nend\ncommit", "\x00", "\xff", "é", "(a=b,c)", "[x]",
	"'", `'\''`, "$HOME `id` $(id) * ~ !", "-n", strings.Repeat("x", maxValue-1), strings.Repeat("x", 1023),
}

func FuzzZonecfgQuoting(f *testing.F) {
	for _, text := range awkwardTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		z := zoneConfig{
			hostResources: hostResources{Path: "/z", VNIC: "v1"}, address: netip.MustParsePrefix("10.0.0.2/24"),
			mounts: []mount{{Path: "/" + text, HostPath: text, ReadOnly: true}},
		}
		script, err := z.script()
		if err != nil {
			if printable := !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' }); printable && text != "" && len(text) < maxValue {
				t.Fatalf("%q was refused: %v", text, err)
			}
			return
		}
		config, err := fakezones.Configure(script)
		rt.Must(t, err)
		rt.Equal(t, "the difference", cmp.Diff([]fakezones.Mount{{Dir: "/" + text, Special: text, Options: []string{"nodevices", "ro"}}}, config.Mounts), "")
	})
}

func FuzzShellQuoting(f *testing.F) {
	for _, text := range awkwardTexts {
		f.Add(text, text)
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		command, err := helper.ShellQuote("printf", `%s\0`, a, b)
		if (err != nil) != strings.Contains(a+b, "\x00") {
			t.Fatalf("%q and %q: %v", a, b, err)
		}
		if err != nil || len(command) > 100_000 {
			return
		}
		// Should the quoting ever fail, a stray word names no program and no writable file.
		shell := exec.Command("/bin/sh", "-c", command)
		shell.Env, shell.Dir = []string{"PATH=/nonexistent"}, "/proc"
		out, err := shell.Output()
		rt.Must(t, err)
		rt.Equal(t, "the words", string(out), a+"\x00"+b+"\x00")
	})
}
