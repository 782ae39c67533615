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

// multiply copies all that has the first numbered name in its key, until there are this many. It writes
// to etcd, as the API server would take many minutes. The names are of one length, so the encoding holds.
func (r *rig) multiply(copies int) {
	store, err := etcd.New(etcd.Config{Endpoints: []string{"127.0.0.1:2379"}})
	r.check(err)
	defer func() { r.check(store.Close()) }()
	stored, err := store.Get(r.b.Context(), "/registry/", etcd.WithPrefix())
	r.check(err)
	var puts []etcd.Op
	for i := 1; i < copies; i++ {
		for _, entry := range stored.Kvs {
			if key := string(entry.Key); strings.Contains(key, numbered(0)) {
				puts = append(puts, etcd.OpPut(strings.ReplaceAll(key, numbered(0), numbered(i)), string(bytes.ReplaceAll(entry.Value, []byte(numbered(0)), []byte(numbered(i))))))
			}
		}
	}
	// One at a time, so that each has a resource version of its own.
	r.inParallel(len(puts), func(i int) error {
		_, err := store.Do(r.b.Context(), puts[i])
		return err
	})
}

// listEndpoints does what the EndpointSlice controller would, as the operator caches those too.
func (r *rig) listEndpoints(namespace string) {
	var services corev1.ServiceList
	r.check(r.Client.List(r.b.Context(), &services, client.InNamespace(namespace)))
	for _, service := range services.Items {
		var pods corev1.PodList
		r.check(r.Client.List(r.b.Context(), &pods, client.InNamespace(namespace), client.MatchingLabels(service.Spec.Selector)))
		slice := &discoveryv1.EndpointSlice{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: service.Name, Labels: service.Labels}, AddressType: discoveryv1.AddressTypeIPv4}
		slice.Labels[discoveryv1.LabelServiceName] = service.Name
		for _, pod := range pods.Items {
			slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{
				Addresses: []string{pod.Status.PodIP}, NodeName: &pod.Spec.NodeName,
				Conditions: discoveryv1.EndpointConditions{Ready: new(true), Serving: new(true), Terminating: new(false)},
				TargetRef:  &corev1.ObjectReference{Kind: "Pod", Namespace: namespace, Name: pod.Name, UID: pod.UID},
			})
		}
		r.check(r.Client.Create(r.b.Context(), slice))
	}
}

// awaitCached waits until the API server's own cache, from which the operator lists, has this many.
func (r *rig) awaitCached(apiVersion, kind string, want int, selector ...client.ListOption) {
	r.Eventually(r.b, fmt.Sprint(want, " of ", kind), func(ctx context.Context) error {
		list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: apiVersion, Kind: kind + "List"}}
		if err := r.Client.List(ctx, list, selector...); err != nil || len(list.Items) == want {
			return err
		}
		return fmt.Errorf("there are %d", len(list.Items))
	})
}

func BenchmarkAtRest(b *testing.B) {
	const perNamespace, replicas = 10, 10
	r := newRig(b)
	r.deploy(numbered(0), perNamespace, replicas)
	r.listEndpoints(numbered(0))
	r.stopNode()
	r.restartOperator(func() {
		r.multiply(*size / perNamespace)
		r.awaitCached(v1alpha1.GroupVersion.String(), "Workload", *size)
		r.awaitCached("v1", "Pod", *size*replicas)
	})

	// No timer of the operator's is longer than a minute.
	resting := r.measure(func() { time.Sleep(70 * time.Second) })
	metrics, err := r.scrape(b.Context())
	r.check(err)
	if ready, passes := metrics.sum("podstead_workload_instances", `"ready"`), metrics.sum("controller_runtime_reconcile_total", `"workload"`); int(ready) != *size*replicas || int(passes) < *size {
		b.Fatalf("the operator sees %v ready instances, and has made %v passes", ready, passes)
	}
	now, peak := r.memory()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(now, "MiB")
	b.ReportMetric(peak, "MiB-at-peak")
	b.ReportMetric(metrics.sum("go_gc_heap_live_bytes", "")/mebibyte, "MiB-of-live-heap")
	b.ReportMetric(r.cpu()-resting.cpu, "s-of-cpu-to-start")
	b.ReportMetric(resting.cpu, "s-of-cpu-at-rest")
	if b.ReportMetric(r.writes(), "writes"); r.writes() > 0 {
		b.Errorf("with nothing to do, the operator has written %v times", r.writes())
	}
}

func BenchmarkUnrelatedSecrets(b *testing.B) {
	r := newRig(b)
	r.deploy("some", 2, 3)
	r.restartOperator(func() {})
	before, _ := r.memory()
	content := strings.Repeat("x", 2048)
	r.check(r.Client.Create(b.Context(), &corev1.Secret{
		// As `kubectl apply` leaves it, with the content in the metadata too.
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: numbered(0), Annotations: map[string]string{corev1.LastAppliedConfigAnnotation: content}},
		StringData: map[string]string{"key": content},
	}))
	r.multiply(*size * 10)
	r.awaitCached("v1", "Secret", *size*10, client.InNamespace("default"))
	r.awaitIdle()
	watched, _ := r.memory()
	r.restartOperator(func() {})
	listed, _ := r.memory()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(before, "MiB-before")
	b.ReportMetric(watched-before, "MiB-added")
	b.ReportMetric(listed-before, "MiB-added-after-restart")
}
