package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

const setName = "set"

// set describes the same pods as a Workload and as a StatefulSet.
type set struct {
	replicas  int
	image     string
	probe     *corev1.Probe
	scheduler string
}

func (s set) workload() string {
	return fmt.Sprintf(`
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: set}
spec:
  replicas: %d
  image: %s
  command: %s
  memory: 32Mi
  cpu: 10m
  hardening: {user: 1000}
  probes: %s
  pod: {schedulerName: %s}
`, s.replicas, s.image, inline(serve), inline(v1alpha1.Probes{Readiness: s.probe}), s.scheduler)
}

// statefulSet spells out what a Workload has by default.
func (s set) statefulSet() string {
	return fmt.Sprintf(`
apiVersion: v1
kind: Service
metadata: {name: set-headless}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: set}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: set}
spec:
  replicas: %d
  serviceName: set-headless
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: set}}
  template:
    metadata: {labels: {app: set}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
      containers:
      - name: main
        image: %s
        command: %s
        readinessProbe: %s
        resources: {requests: {cpu: 10m, memory: 32Mi}, limits: {memory: 32Mi}}
        securityContext:
          runAsUser: 1000
          runAsNonRoot: true
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          seccompProfile: {type: RuntimeDefault}
      schedulerName: %s
`, s.replicas, s.image, inline(serve), inline(s.probe), s.scheduler)
}

// inline writes a value on one line of YAML.
func inline[T []string | *corev1.Probe | v1alpha1.Probes](value T) []byte {
	text, err := json.Marshal(value)
	utilruntime.Must(err)
	return text
}

// controller is what runs a set on this stack.
type controller struct {
	manifest func(set) string
	object   client.Object
	list     client.ObjectList
	// finished is what a deployment script would wait for.
	finished func(client.Object) bool
}

func (h *host) controller() controller {
	name := metav1.ObjectMeta{Name: setName}
	if h.stack == stock {
		return controller{set.statefulSet, &appsv1.StatefulSet{ObjectMeta: name}, &appsv1.StatefulSetList{}, func(object client.Object) bool {
			s := object.(*appsv1.StatefulSet)
			return s.Status.ObservedGeneration == s.Generation && s.Status.UpdatedReplicas == *s.Spec.Replicas && s.Status.ReadyReplicas == *s.Spec.Replicas
		}}
	}
	return controller{set.workload, &v1alpha1.Workload{ObjectMeta: name}, &v1alpha1.WorkloadList{}, func(object client.Object) bool {
		w := object.(*v1alpha1.Workload)
		return w.Status.ObservedGeneration == w.Generation && meta.IsStatusConditionTrue(w.Status.Conditions, v1alpha1.ConditionReady)
	}}
}

func probedRollout(h *host, record func(finding))   { record(h.rollOut(readiness)) }
func unprobedRollout(h *host, record func(finding)) { record(h.rollOut(nil)) }

func (h *host) rollOut(probe *corev1.Probe) (f finding) {
	const runs, replicas = 3, 5
	ns, c := h.Namespace(h.b), h.controller()
	for change := range 1 + runs {
		tag := fmt.Sprint(1 + change%2)
		manifest := c.manifest(set{replicas: replicas, image: h.image(tag), probe: probe, scheduler: corev1.DefaultSchedulerName})
		if change > 0 {
			time.Sleep(relistPeriod * time.Duration(change) / runs)
		}
		took := h.time(ns, c.list, func(ctx context.Context) error { return ns.TryApply(ctx, manifest) },
			func(object client.Object) bool { return object.GetGeneration() > int64(change) && c.finished(object) })
		if change > 0 {
			f.Samples = append(f.Samples, took)
		}
		for ordinal := range replicas {
			h.expectVersion(ns, fmt.Sprint(setName, "-", ordinal), tag)
		}
	}
	check(h.b, ns.Client().Delete(h.b.Context(), c.object))
	ns.AwaitPods()
	return f
}

// expectVersion checks the controller's word: the pod answers, and from the start with the new image.
func (h *host) expectVersion(ns *cluster.Namespace, name, want string) {
	var pod corev1.Pod
	check(h.b, ns.Get(h.b.Context(), name, &pod))
	var got string
	ns.Eventually(name+" to answer", func(ctx context.Context) (err error) {
		got, err = cluster.Fetch(ctx, pod.Status.PodIP, port, "/version")
		return err
	})
	if got != want {
		h.b.Fatalf("the rollout is said to be over, but %s has the image %s, not %s", name, got, want)
	}
}

// creation names a scheduler that does not run, so that nothing but the controller works on the pods.
func creation(h *host, record func(finding)) {
	const runs, replicas = 5, 1000
	check(h.b, h.waiting.Wait())
	manifest := h.controller().manifest(set{replicas: replicas, image: h.Busybox(h.b, "1"), scheduler: "none"})
	var f finding
	for range 1 + runs {
		ns, made := h.Namespace(h.b), sets.New[types.UID]()
		pods := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"}}
		f.Samples = append(f.Samples, h.time(ns, pods, func(ctx context.Context) error { return ns.TryApply(ctx, manifest) },
			func(pod client.Object) bool { return len(made.Insert(pod.GetUID())) == replicas }))
		time.Sleep(2 * time.Second) // The controllers have status to write.
	}
	// The first run is cold on both sides, and the API server holds back the objects of a new CRD for 2 s.
	f.Samples = f.Samples[1:]
	record(f)
}
