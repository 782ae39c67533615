package scale

import (
	"bytes"
	"context"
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
	for _, service := range services.Items {
		var pods corev1.PodList
		f.check(f.Client.List(f.b.Context(), &pods, client.InNamespace(namespace), client.MatchingLabels(service.Spec.Selector)))
		slice := &discoveryv1.EndpointSlice{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: service.Name, Labels: service.Labels}, AddressType: discoveryv1.AddressTypeIPv4}
		slice.Labels[discoveryv1.LabelServiceName] = service.Name
		for _, pod := range pods.Items {
			slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{
				Addresses: []string{pod.Status.PodIP}, NodeName: &pod.Spec.NodeName,
				Conditions: discoveryv1.EndpointConditions{Ready: new(true), Serving: new(true), Terminating: new(false)},
				TargetRef:  &corev1.ObjectReference{Kind: "Pod", Namespace: namespace, Name: pod.Name, UID: pod.UID},
			})
		}
		f.check(f.Client.Create(f.b.Context(), slice))
	}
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

func BenchmarkAtRest(b *testing.B) {
	const perNamespace, replicas = 10, 10
	f := newFixture(b)
	f.deploy(numbered(0), perNamespace, replicas)
	f.listEndpoints(numbered(0))
	f.stopNode()
	f.restartOperator(func() {
		f.multiply(*size / perNamespace)
		f.awaitCached(v1alpha1.GroupVersion.String(), "Workload", *size)
		f.awaitCached("v1", "Pod", *size*replicas)
	})

	// No timer of the operator's is longer than a minute.
	resting := f.measure(func() { time.Sleep(70 * time.Second) })
	metrics, err := f.scrape(b.Context())
	f.check(err)
	if ready, passes := metrics.sum("podstead_workload_instances", `"ready"`), metrics.sum("controller_runtime_reconcile_total", `"workload"`); int(ready) != *size*replicas || int(passes) < *size {
		b.Fatalf("the operator sees %v ready instances, and has made %v passes", ready, passes)
	}
	now, peak := f.memory()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(now, "MiB")
	b.ReportMetric(peak, "MiB-at-peak")
	b.ReportMetric(metrics.sum("go_gc_heap_live_bytes", "")/mebibyte, "MiB-of-live-heap")
	b.ReportMetric(f.cpu()-resting.cpu, "s-of-cpu-to-start")
	b.ReportMetric(resting.cpu, "s-of-cpu-at-rest")
	if b.ReportMetric(f.writes(), "writes"); f.writes() > 0 {
		b.Errorf("with nothing to do, the operator has written %v times", f.writes())
	}
}

func BenchmarkUnrelatedSecrets(b *testing.B) {
	f := newFixture(b)
	f.deploy("some", 2, 3)
	f.restartOperator(func() {})
	before, _ := f.memory()
	content := strings.Repeat("x", 2048)
	f.check(f.Client.Create(b.Context(), &corev1.Secret{
		// As `kubectl apply` leaves it, with the content in the metadata too.
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: numbered(0), Annotations: map[string]string{corev1.LastAppliedConfigAnnotation: content}},
		StringData: map[string]string{"key": content},
	}))
	f.multiply(*size * 10)
	f.awaitCached("v1", "Secret", *size*10, client.InNamespace("default"))
	f.awaitIdle()
	watched, _ := f.memory()
	f.restartOperator(func() {})
	listed, _ := f.memory()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(before, "MiB-before")
	b.ReportMetric(watched-before, "MiB-added")
	b.ReportMetric(listed-before, "MiB-added-after-restart")
}
