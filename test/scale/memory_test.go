package scale

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	etcd "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
)

var idle = flag.Duration("idle", 70*time.Second, "how long the operator is left at rest; none of its timers is longer than a minute")

func numbered(i int) string { return fmt.Sprintf("copy-%06d", i) }

// store connects to the API server's etcd until the benchmark ends.
func (f *fixture) store() *etcd.Client {
	store, err := etcd.New(etcd.Config{Endpoints: []string{"127.0.0.1:2379"}})
	f.check(err)
	f.b.Cleanup(func() { f.check(store.Close()) })
	return store
}

// multiply copies all that has the first numbered name in its key, until there are this many. It writes
// to etcd, as the API server would take many minutes. The names are of one length, so the encoding holds.
func (f *fixture) multiply(copies int) {
	store := f.store()
	stored, err := store.Get(f.b.Context(), "/registry/", etcd.WithPrefix())
	f.check(err)
	var puts []etcd.Op
	for i := 1; i < copies; i++ {
		for _, entry := range stored.Kvs {
			if key := string(entry.Key); strings.Contains(key, numbered(0)) {
				puts = append(puts, etcd.OpPut(strings.ReplaceAll(key, numbered(0), numbered(i)), string(bytes.ReplaceAll(entry.Value, []byte(numbered(0)), []byte(numbered(i))))))
			}
		}
	}
	// One at a time, so that each has a resource version of its own.
	f.inParallel(len(puts), func(i int) error {
		_, err := store.Do(f.b.Context(), puts[i])
		return err
	})
}

// listEndpoints does what the EndpointSlice controller would, as the operator caches those too.
func (f *fixture) listEndpoints(namespace string) {
	var services corev1.ServiceList
	f.check(f.Client.List(f.b.Context(), &services, client.InNamespace(namespace)))
	var pods corev1.PodList
	f.check(f.Client.List(f.b.Context(), &pods, client.InNamespace(namespace)))
	endpoints := map[string][]discoveryv1.Endpoint{}
	for _, pod := range pods.Items {
		workload := pod.Labels[v1alpha1.LabelWorkload]
		endpoints[workload] = append(endpoints[workload], discoveryv1.Endpoint{
			Addresses: []string{pod.Status.PodIP}, NodeName: &pod.Spec.NodeName,
			Conditions: discoveryv1.EndpointConditions{Ready: new(true), Serving: new(true), Terminating: new(false)},
			TargetRef:  &corev1.ObjectReference{Kind: "Pod", Namespace: namespace, Name: pod.Name, UID: pod.UID},
		})
	}
	f.inParallel(len(services.Items), func(i int) error {
		service := &services.Items[i]
		service.Labels[discoveryv1.LabelServiceName] = service.Name
		return f.Client.Create(f.b.Context(), &discoveryv1.EndpointSlice{
			ObjectMeta:  metav1.ObjectMeta{Namespace: namespace, Name: service.Name, Labels: service.Labels},
			AddressType: discoveryv1.AddressTypeIPv4, Endpoints: endpoints[service.Labels[v1alpha1.LabelWorkload]],
		})
	})
}

// awaitCached waits until the API server's own cache, from which the operator lists, has this many.
func (f *fixture) awaitCached(apiVersion, kind string, want int, selector ...client.ListOption) {
	f.Eventually(f.b, fmt.Sprint(want, " of ", kind), func(ctx context.Context) error {
		list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: apiVersion, Kind: kind + "List"}}
		if err := f.Client.List(ctx, list, selector...); err != nil || len(list.Items) == want {
			return err
		}
		return fmt.Errorf("there are %d", len(list.Items))
	})
}

// restAmong starts an operator for each repeat, one after another, among Workloads that are Ready. They then share one idle period.
func (f *fixture) restAmong(workloads, instances int) {
	f.stopNode()
	f.restartOperator()
	operators := []*fixture{f}
	for len(operators) < *repeats {
		operators = append(operators, operators[len(operators)-1].withAnotherOperator())
	}
	type counts struct{ cpu, reconciles, requests float64 }
	var started []counts
	for _, o := range operators {
		started = append(started, counts{reconciles: o.reconciles(), requests: o.requests(), cpu: o.cpu()})
	}
	time.Sleep(*idle)
	for i, o := range operators {
		o.report(started[i].cpu, "s-of-cpu-to-start")
		o.report(o.cpu()-started[i].cpu, "s-of-cpu-at-rest")
		o.report(o.reconciles()-started[i].reconciles, "reconciles-at-rest")
		o.report(o.requests()-started[i].requests, "requests-at-rest")
		metrics, err := o.scrape(f.b.Context())
		f.check(err)
		if ready := metrics.sum("podstead_workload_instances", `"ready"`); int(ready) != instances || int(started[i].reconciles) < workloads {
			f.b.Fatalf("the operator sees %v ready instances, and has made %v passes", ready, started[i].reconciles)
		}
		_, peak := o.memory()
		o.report(peak, "MiB-at-peak-at-rest")
		o.report(metrics.sum("go_gc_heap_live_bytes", "")/mebibyte, "MiB-of-live-heap-at-rest")
		if o.report(o.writes(), "writes-at-rest"); o.writes() > 0 {
			f.b.Errorf("with nothing to do, the operator has written %v times", o.writes())
		}
	}
}

func BenchmarkUnrelatedSecrets(b *testing.B) { repeat(b, 1, unrelatedSecrets) }

func unrelatedSecrets(f *fixture) {
	f.deploy("some", 2, 3)
	f.restartOperator()
	before, _ := f.memory()
	content := strings.Repeat("x", 2048)
	f.check(f.Client.Create(f.b.Context(), &corev1.Secret{
		// As `kubectl apply` leaves it, with the content in the metadata too.
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: numbered(0), Annotations: map[string]string{corev1.LastAppliedConfigAnnotation: content}},
		StringData: map[string]string{"key": content},
	}))
	f.multiply(*size * 10)
	f.awaitCached("v1", "Secret", *size*10, client.InNamespace("default"))
	f.awaitIdle()
	watched, _ := f.memory()
	f.restartOperator()
	listed, _ := f.memory()
	f.report(before, "MiB-before")
	f.report(watched-before, "MiB-added")
	f.report(listed-before, "MiB-added-after-restart")
}
