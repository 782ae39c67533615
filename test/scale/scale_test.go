package scale

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
)

// database is a usual Workload: each instance has two containers, a claim and a grant.
const database = `
image: registry.example/postgres:18
memory: 1Gi
cpu: 500m
hardening: {user: 999, writablePaths: [/tmp]}
provides: {sql: 5432}
env: [{name: PGDATA, value: /data/pg}]
probes: {readiness: {tcpSocket: {port: sql}}}
volumes: [{name: data, size: 10Gi, mountPath: /data}]
grants: [{name: password, secret: s, mountPath: /run/password}]
sidecars: [{name: exporter, image: "registry.example/exporter:1", memory: 32Mi, cpu: 10m, hardening: {user: 1000}}]
pod: {disruptionBudget: {maxUnavailable: 1}}
rollout: {drainSeconds: 0}
`

// cost is in seconds: on the clock, and of the operator's own CPU.
type cost struct{ wall, cpu float64 }

func (f *fixture) measure(work func()) cost {
	began, cpu := time.Now(), f.cpu()
	work()
	return cost{time.Since(began).Seconds(), f.cpu() - cpu}
}

func (f *fixture) inParallel(count int, do func(i int) error) {
	errs := make([]error, count)
	workqueue.ParallelizeUntil(f.b.Context(), 16, count, func(i int) { errs[i] = do(i) })
	f.check(errors.Join(errs...))
}

// untilReady does something, and waits until this many of a namespace's Workloads have since reported that they are Ready.
func (f *fixture) untilReady(namespace string, workloads int, do func()) {
	var list v1alpha1.WorkloadList
	f.check(f.Client.List(f.b.Context(), &list, client.InNamespace(namespace)))
	ctx, cancel := context.WithTimeout(f.b.Context(), timeout)
	defer cancel()
	changes := &cache.ListWatch{WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
		return f.Client.Watch(ctx, &v1alpha1.WorkloadList{}, &client.ListOptions{Namespace: namespace, Raw: &options})
	}}
	ready, done := sets.New[string](), make(chan error, 1)
	go func() {
		_, err := watchtools.Until(ctx, list.ResourceVersion, changes, func(event watch.Event) (bool, error) {
			w, ok := event.Object.(*v1alpha1.Workload)
			if ok && w.Status.ObservedGeneration == w.Generation && w.Status.Replicas == *w.Spec.Replicas && meta.IsStatusConditionTrue(w.Status.Conditions, v1alpha1.ConditionReady) {
				ready.Insert(w.Name)
			}
			return len(ready) == workloads, nil
		})
		done <- err
	}()
	do()
	f.check(<-done)
}

// deploy makes Workloads in a new namespace, and measures until all are Ready.
func (f *fixture) deploy(namespace string, workloads, replicas int) cost {
	spec := v1alpha1.WorkloadSpec{Replicas: new(int32(replicas))}
	f.check(yaml.UnmarshalStrict([]byte(database), &spec))
	f.namespace(namespace)
	defer f.awaitIdle()
	return f.measure(func() {
		f.untilReady(namespace, workloads, func() {
			f.inParallel(workloads, func(i int) error {
				return f.Client.Create(f.b.Context(), &v1alpha1.Workload{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("db", i)}, Spec: *spec.DeepCopy()})
			})
		})
	})
}

func reportGrowth(b *testing.B, tenth, whole cost) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(whole.wall, "s-to-ready")
	b.ReportMetric(whole.cpu, "s-of-cpu")
	b.ReportMetric(whole.wall/tenth.wall, "x-time-of-a-tenth")
	b.ReportMetric(whole.cpu/tenth.cpu, "x-cpu-of-a-tenth")
}

// The tenth stays, so memory and writes are those of a tenth more than the size.
func BenchmarkManyWorkloads(b *testing.B) {
	f := newFixture(b)
	tenth := f.deploy("tenth", *size/10, 10)
	reportGrowth(b, tenth, f.deploy("whole", *size, 10))
	_, peak := f.memory()
	b.ReportMetric(peak, "MiB-at-peak")
	b.ReportMetric(f.writes()/float64(*size*11), "writes/instance")
}

func (f *fixture) edit(object client.Object, namespace, name, patch string) {
	object.SetNamespace(namespace)
	object.SetName(name)
	f.check(f.Client.Patch(f.b.Context(), object, client.RawPatch(types.MergePatchType, []byte(patch))))
}

// rollOut replaces the highest instances of a namespace's one Workload, and returns the bytes that the operator reads for each.
func (f *fixture) rollOut(namespace string, replicas int) float64 {
	const replaced = 10
	change := func(spec string, args ...any) {
		f.untilReady(namespace, 1, func() { f.edit(&v1alpha1.Workload{}, namespace, "db0", fmt.Sprintf(`{"spec": `+spec+`}`, args...)) })
		f.awaitIdle()
	}
	// No controller evaluates a disruption budget here.
	change(`{"pod": {"disruptionBudget": null}, "rollout": {"canarySeconds": 0, "partition": %d}}`, replicas-replaced)
	before := f.bytesRead()
	change(`{"args": ["new"]}`)
	return (f.bytesRead() - before) / replaced
}

func BenchmarkManyInstances(b *testing.B) {
	const changes = 40
	f := newFixture(b)
	tenth := f.deploy("tenth", 1, *size/10)
	reportGrowth(b, tenth, f.deploy("whole", 1, *size))

	touching := f.measure(func() {
		for i := range changes {
			f.edit(&corev1.Pod{}, "whole", "db0-0", fmt.Sprintf(`{"metadata": {"annotations": {"change": "%d"}}}`, i))
			time.Sleep(500 * time.Millisecond) // Changes that come together share a pass.
		}
	})
	b.ReportMetric(touching.cpu/changes*1000, "ms-of-cpu/pod-change")

	// Each of these also has the operator relabel the pod and write the Workload's status, which brings more passes.
	flapping := f.measure(func() {
		for i := range changes {
			f.setReady("whole", "db0-0", i%2 == 1)
			time.Sleep(500 * time.Millisecond)
		}
	})
	b.ReportMetric(flapping.cpu/changes*1000, "ms-of-cpu/readiness-change")

	few, many := f.rollOut("tenth", *size/10), f.rollOut("whole", *size)
	b.ReportMetric(many/1024, "KiB-read/instance-rolled-out")
	b.ReportMetric(many/few, "x-bytes-of-a-tenth")

	removing := f.measure(func() {
		f.untilReady("whole", 1, func() {
			f.edit(&v1alpha1.Workload{}, "whole", "db0", fmt.Sprintf(`{"spec": {"replicas": %d}}`, *size-1))
		})
	})
	b.ReportMetric(removing.wall, "s/removal")
	b.ReportMetric(removing.cpu, "s-of-cpu/removal")
}
