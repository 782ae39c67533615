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
image: registry.example/team%[1]d/postgres:18.%[1]d
args: [--cluster-name=db%[1]d]
memory: %[2]dMi
cpu: %[3]dm
hardening: {user: %[4]d, writablePaths: [/tmp]}
provides: {sql: %[5]d}
env: [{name: PGDATA, value: /data/pg%[1]d}]
probes: {readiness: {tcpSocket: {port: %[5]d}}}
volumes: [{name: data, size: %[6]dGi, mountPath: /data}]
grants: [{name: password, secret: s, mountPath: /run/password%[1]d}]
sidecars:
- {name: exporter, image: "registry.example/team%[1]d/exporter:1", memory: 32Mi, cpu: 10m, hardening: {user: 1000}}
pod: {labels: {team: team%[1]d}, disruptionBudget: {maxUnavailable: 1}}
rollout: {drainSeconds: 0, canarySeconds: 0}
`

// specOf differs for each number, so that no two Workloads share memory by chance. Any five in a row weigh the same.
func specOf(i, replicas int) (spec v1alpha1.WorkloadSpec, err error) {
	if err := yaml.UnmarshalStrict(fmt.Appendf(nil, database, i, 1024+i, 500+i, 999+i, 5432+i, 10+i), &spec); err != nil {
		return spec, err
	}
	spec.Replicas = new(int32(replicas))
	for n := range i % 5 {
		spec.Env = append(spec.Env, corev1.EnvVar{Name: fmt.Sprint("SETTING_", n), Value: fmt.Sprint("value-", i)})
	}
	switch i % 5 {
	case 0:
		// With a probe in every container, a rollout never waits for time to pass.
		spec.Sidecars[0].Essential, spec.Sidecars[0].Probes = true, spec.Probes
	case 1:
		spec.Sidecars = nil
	case 3:
		second := *spec.Sidecars[0].DeepCopy()
		second.Name, second.Image = "logger", second.Image+"-logger"
		spec.Sidecars = append(spec.Sidecars, second)
	}
	return spec, nil
}

// cost is in seconds, on the clock and of CPU, and in bytes of the operator's traffic.
type cost struct{ wall, cpu, serverCPU, bytes float64 }

func (f *fixture) measure(work func()) cost {
	apiServer, store := f.processNamed("kube-apiserver"), f.processNamed("etcd")
	serverCPU := func() float64 { return f.cpuOf(apiServer) + f.cpuOf(store) }
	began, before := time.Now(), cost{0, f.cpu(), serverCPU(), f.traffic()}
	work()
	return cost{time.Since(began).Seconds(), f.cpu() - before.cpu, serverCPU() - before.serverCPU, f.traffic() - before.bytes}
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
	f.namespace(namespace)
	defer f.awaitIdle()
	return f.measure(func() {
		f.untilReady(namespace, workloads, func() {
			f.inParallel(workloads, func(i int) error {
				spec, err := specOf(i, replicas)
				if err != nil {
					return err
				}
				return f.Client.Create(f.b.Context(), &v1alpha1.Workload{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("db", i)}, Spec: spec})
			})
		})
	})
}

func (f *fixture) reportGrowth(tenth, whole cost) {
	f.report(whole.wall, "s-to-ready")
	f.report(whole.wall/tenth.wall, "x-time-of-a-tenth")
	f.reportWork(tenth, whole)
}

func (f *fixture) reportWork(tenth, whole cost) {
	f.report(whole.cpu, "s-of-cpu")
	f.report(whole.serverCPU, "s-of-server-cpu")
	f.report(whole.cpu/tenth.cpu, "x-cpu-of-a-tenth")
	f.report(whole.serverCPU/tenth.serverCPU, "x-server-cpu-of-a-tenth")
	f.report(whole.bytes/tenth.bytes, "x-bytes-of-a-tenth")
}

// The tenth stays, so memory and writes are those of a tenth more than the size.
func BenchmarkManyWorkloads(b *testing.B) {
	const replicas = 10
	workloads := *size + *size/10
	repeat(b, 1, func(f *fixture) {
		tenth := f.deploy("tenth", *size/10, replicas)
		f.reportGrowth(tenth, f.deploy("whole", *size, replicas))
		f.report(f.writes()/float64(workloads*replicas), "writes/instance")
		f.listEndpoints("tenth")
		f.listEndpoints("whole")
		f.awaitIdle()
		_, peak := f.memory()
		if f.report(peak, "MiB-at-peak"); *thisRun == *repeats {
			f.restAmong(workloads, workloads*replicas)
		}
	})
}

func (f *fixture) edit(object client.Object, namespace, name, patch string) {
	object.SetNamespace(namespace)
	object.SetName(name)
	f.check(f.Client.Patch(f.b.Context(), object, client.RawPatch(types.MergePatchType, []byte(patch))))
}

// rollOut replaces every pod of a namespace's one Workload, one at a time, under its disruption budget.
func (f *fixture) rollOut(namespace string, replicas int) cost {
	defer f.playBudget(namespace, "db0", int32(replicas))()
	defer f.awaitIdle()
	return f.measure(func() {
		f.untilReady(namespace, 1, func() { f.edit(&v1alpha1.Workload{}, namespace, "db0", `{"spec": {"args": ["new"]}}`) })
	})
}

// A rollout mostly waits, and its figures are not of elapsed time, so all runs go at once.
func BenchmarkRollout(b *testing.B) { repeat(b, *repeats, rollout) }

func rollout(f *fixture) {
	f.registerNode()
	f.deploy("tenth", 1, *size/10)
	tenth := f.rollOut("tenth", *size/10)
	f.deploy("whole", 1, *size)
	whole := f.rollOut("whole", *size)
	f.reportWork(tenth, whole)
	f.report(whole.bytes/1024/float64(*size), "KiB/instance")
	_, peak := f.memory()
	f.report(peak, "MiB-at-peak")
}

// cpuOfEach is in milliseconds.
func (f *fixture) cpuOfEach(change func(i int)) float64 {
	const changes = 50
	return f.measure(func() {
		for i := range changes {
			change(i)
			time.Sleep(100 * time.Millisecond) // Changes that come together share a pass.
		}
	}).cpu / changes * 1000
}

func BenchmarkManyInstances(b *testing.B) { repeat(b, 1, manyInstances) }

func manyInstances(f *fixture) {
	tenth := f.deploy("tenth", 1, *size/10)
	f.reportGrowth(tenth, f.deploy("whole", 1, *size))

	f.report(f.cpuOfEach(func(i int) {
		f.edit(&corev1.Pod{}, "whole", "db0-0", fmt.Sprintf(`{"metadata": {"annotations": {"change": "%d"}}}`, i))
	}), "ms-of-cpu/pod-change")
	// Each of these also has the operator relabel the pod and write the Workload's status, which brings more passes.
	f.report(f.cpuOfEach(func(i int) { f.setReady("whole", "db0-0", i%2 == 1) }), "ms-of-cpu/readiness-change")

	removing := f.measure(func() {
		f.untilReady("whole", 1, func() {
			f.edit(&v1alpha1.Workload{}, "whole", "db0", fmt.Sprintf(`{"spec": {"replicas": %d}}`, *size-1))
		})
	})
	f.report(removing.cpu, "s-of-cpu/removal")
	_, peak := f.memory()
	f.report(peak, "MiB-at-peak")
}
