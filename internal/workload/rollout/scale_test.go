package rollout

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// scaledTo is a snapshot of a Workload at rest, with as many copies of its first instance as it takes.
func scaledTo(t testing.TB, replicas int32, fragments ...string) *observe.Snapshot {
	w := newWorld(t, `{replicas: 1}`)
	w.setSource("s", "value")
	w.edit(fragments...)
	w.settle()
	s := w.snapshot()
	s.Workload.Spec.Replicas = &replicas
	first := *s
	for ordinal := int32(1); ordinal < replicas; ordinal++ {
		of := instance.New(s.Workload, "", ordinal)
		pod := first.Pods[0].DeepCopy()
		pod.UID = types.UID(of.Name)
		pod.Name, pod.Labels = of.Name, render.PodLabels(s.Workload, s.Catalog.Current[""], of)
		s.Pods = append(s.Pods, pod)
		s.Claims = append(s.Claims, render.Claim(s.Workload, s.Workload.Spec.Volumes[0], of))
		s.Services = append(s.Services, render.Services(s.Workload, []instance.Instance{of})[2:]...)
		for _, secret := range first.Secrets {
			secret = secret.DeepCopy()
			secret.Name = of.Name + secret.Name[len("w-0"):]
			s.Secrets = append(s.Secrets, secret)
		}
	}
	return s
}

// Rendering anything takes many allocations, so counting those notices it wherever it is done.
func TestOnePodsChangeRendersNothingOfTheOthers(t *testing.T) {
	costOfEachOther := func(spec string) float64 {
		cost := func(replicas int32) float64 {
			s := scaledTo(t, replicas, spec)
			s.Pods = s.Pods[1:]
			if decided := Decide(s); len(decided.Tasks) != 1 || decided.Tasks[0].Instance != "w-0" {
				t.Fatalf("with w-0 gone, the plan has %d tasks", len(decided.Tasks))
			}
			return testing.AllocsPerRun(1, func() { Decide(s) })
		}
		return (cost(1000) - cost(100)) / 900
	}
	const withServices = `{service: {perInstance: true}}`
	plain, s := costOfEachOther(`{}`), scaledTo(t, 1, withServices)
	of := instance.New(s.Workload, "", 0)
	allocations := func(work func()) float64 { return testing.AllocsPerRun(10, work) }
	for kind, c := range map[string]struct{ spent, rendering float64 }{
		"pod":   {costOfEachOther(`{grants: [{name: g, secret: s, mountPath: /g}]}`), allocations(func() { render.Pod(s.Workload, s.Catalog.Current[""], of) })},
		"claim": {plain, allocations(func() { render.Claim(s.Workload, s.Workload.Spec.Volumes[0], of) })},
		"Service": {costOfEachOther(withServices) - plain,
			allocations(func() { render.Services(s.Workload, []instance.Instance{of}) }) - allocations(func() { render.Services(s.Workload, nil) })},
	} {
		if c.spent >= c.rendering {
			t.Errorf("each other instance costs %.1f allocations, enough to render its %s with %.0f", c.spent, kind, c.rendering)
		}
	}
}

func TestWhatIsNotRenderedIsStillKept(t *testing.T) {
	for name, spoil := range map[string]func(*corev1.PersistentVolumeClaim, *corev1.Service){
		"a claim's label":      func(c *corev1.PersistentVolumeClaim, _ *corev1.Service) { c.Labels["a"] = "other" },
		"a claim's annotation": func(c *corev1.PersistentVolumeClaim, _ *corev1.Service) { delete(c.Annotations, "empty") },
		"a key that the spec had": func(c *corev1.PersistentVolumeClaim, _ *corev1.Service) {
			c.Annotations[v1alpha1.Prefix+"labels"] = "a,old"
		},
		"a claim's owner": func(c *corev1.PersistentVolumeClaim, s *corev1.Service) {
			c.OwnerReferences = s.DeepCopy().OwnerReferences
			c.OwnerReferences[0].Controller = nil
		},
		"a Service's owner": func(_ *corev1.PersistentVolumeClaim, s *corev1.Service) { s.OwnerReferences = nil },
		"a Service's selector": func(_ *corev1.PersistentVolumeClaim, s *corev1.Service) {
			s.Spec.Selector[v1alpha1.LabelInstance] = "w-0"
		},
		"a Service's port": func(_ *corev1.PersistentVolumeClaim, s *corev1.Service) { s.Spec.Ports[0].Port++ },
		"a Service's type": func(_ *corev1.PersistentVolumeClaim, s *corev1.Service) { s.Spec.Type = corev1.ServiceTypeNodePort },
	} {
		s := scaledTo(t, 3, `{service: {perInstance: true}, volumes: [{name: data, size: 1Gi, labels: {a: b}, annotations: {empty: ""}}]}`)
		before := len(Decide(s).Tasks)
		spoil(s.Claims[2], s.Services[len(s.Services)-1])
		if after := len(Decide(s).Tasks); before != 0 || after != 1 {
			t.Errorf("%s: the plan had %d tasks, and now has %d", name, before, after)
		}
	}
}

func BenchmarkDecideAtRest(b *testing.B) {
	for _, replicas := range []int32{100, 1000, 10000} {
		b.Run(fmt.Sprint(replicas), func(b *testing.B) {
			s := scaledTo(b, replicas, `{grants: [{name: g, secret: s, mountPath: /g}]}`)
			s.Memo = &observe.Memo{}
			for b.Loop() {
				if decided := Decide(s); len(decided.Tasks) > 0 {
					b.Fatalf("the plan has %d tasks", len(decided.Tasks))
				}
			}
		})
	}
}
