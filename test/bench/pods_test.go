package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/test/framework/cluster"
)

const (
	port = 8080
	// relistPeriod is how often a kubelet looks at its containers. Runs are spread evenly over it:
	// back to back, each would begin just after a look, and wait the longest for the next.
	relistPeriod = time.Second
)

// serve is every container's command. It ends as soon as it is asked to, so no grace period is waited out.
var serve = []string{"sh", "-c", fmt.Sprintf("trap exit TERM; httpd -f -p %d -h / & wait", port)}

// readiness has the shortest period that the API allows, which suits the kubelet best.
var readiness = &corev1.Probe{
	ProbeHandler:  corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/version", Port: intstr.FromInt32(port)}},
	PeriodSeconds: 1,
}

func plainPod(image string, probe *corev1.Probe) corev1.PodSpec {
	return corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: image, Command: serve, ReadinessProbe: probe}}}
}

func podStart(h *host, record func(finding))       { record(h.startInTurn(10, nil)) }
func probedPodStart(h *host, record func(finding)) { record(h.startInTurn(20, readiness)) }

func (h *host) startInTurn(runs int, probe *corev1.Probe) (f finding) {
	ns, spec := h.Namespace(h.b), plainPod(h.image("1"), probe)
	for run := range runs {
		h.spread(run, runs)
		f.Samples = append(f.Samples, h.startPods(ns, spec, 1))
	}
	h.clear(ns)
	return f
}

func burst(h *host, record func(finding)) {
	ns, spec := h.Namespace(h.b), plainPod(h.image("1"), nil)
	var f finding
	for range 3 {
		f.Samples = append(f.Samples, h.startPods(ns, spec, 30))
		h.clear(ns)
	}
	record(f)
}

// spread pauses before a run. Our node has no period, and only needs the last run's work to end.
func (h *host) spread(run, runs int) {
	if h.stack.cluster() == "stock" {
		time.Sleep(relistPeriod * time.Duration(run) / time.Duration(runs))
	} else {
		time.Sleep(100 * time.Millisecond)
	}
}

// image returns a busybox image that the node has pulled and run.
func (h *host) image(tag string) string {
	ref := h.Busybox(h.b, tag)
	if !h.pulled.Has(ref) {
		ns := h.Namespace(h.b)
		h.startPods(ns, plainPod(ref, nil), 1)
		h.clear(ns)
		h.pulled.Insert(ref)
	}
	return ref
}

// startPods creates pods at once, and returns the seconds until all are ready.
func (h *host) startPods(ns *cluster.Namespace, spec corev1.PodSpec, count int) float64 {
	batch := client.MatchingLabels{"batch": fmt.Sprint(time.Now().UnixNano())}
	ready := sets.New[string]()
	return h.time(ns, &corev1.PodList{}, func(ctx context.Context) error {
		var group errgroup.Group
		for range count {
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{GenerateName: "pod-", Labels: batch}, Spec: spec}
			group.Go(func() error { return ns.Client().Create(ctx, pod.DeepCopy()) })
		}
		return group.Wait()
	}, func(object client.Object) bool {
		if cluster.Ready(object.(*corev1.Pod)) == nil {
			ready.Insert(object.GetName())
		}
		return len(ready) == count
	}, batch)
}

// time returns the seconds from just before act until a watch on list's kind shows an object that makes done true.
func (h *host) time(ns *cluster.Namespace, list client.ObjectList, act func(context.Context) error, done func(client.Object) bool, only ...client.ListOption) float64 {
	ctx, cancel := context.WithTimeout(h.b.Context(), cluster.Timeout)
	defer cancel()
	only = append(only, client.InNamespace(ns.Name))
	check(h.b, h.Client.List(ctx, list, only...))
	// The API server drops a watch that falls behind, as one may while a burst starves the machine.
	events, err := watchtools.NewRetryWatcherWithContext(ctx, list.GetResourceVersion(), &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, from metav1.ListOptions) (watch.Interface, error) {
			return h.Client.Watch(ctx, list, append(only, &client.ListOptions{Raw: &from})...)
		},
	})
	check(h.b, err)
	defer events.Stop()
	began := time.Now()
	check(h.b, act(ctx))
	_, err = watchtools.UntilWithoutRetry(ctx, events, func(event watch.Event) (bool, error) {
		object, ok := event.Object.(client.Object)
		if !ok {
			return false, fmt.Errorf("the watch failed: %v", event.Object)
		}
		return done(object), nil
	})
	check(h.b, err)
	return time.Since(began).Seconds()
}

// clear deletes a namespace's pods, and waits until the node has finished with them.
func (h *host) clear(ns *cluster.Namespace) {
	check(h.b, ns.Client().DeleteAllOf(h.b.Context(), &corev1.Pod{}))
	ns.Eventually("the pods to go", func(ctx context.Context) error {
		var pods corev1.PodList
		if err := ns.Client().List(ctx, &pods, client.Limit(1)); err != nil || len(pods.Items) == 0 {
			return err
		}
		return errors.New(pods.Items[0].Name + " is still there")
	})
}
