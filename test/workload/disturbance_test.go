package workload

import (
	"context"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// generation identifies one run of a container.
type generation struct {
	pod       types.UID
	container string
}

// containers maps "pod/container" to what runs there now.
func (f *fixture) containers() map[string]generation {
	f.t.Helper()
	var pods corev1.PodList
	f.check(f.Client().List(f.t.Context(), &pods))
	all := map[string]generation{}
	for _, pod := range pods.Items {
		for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			all[pod.Name+"/"+status.Name] = generation{pod.UID, status.ContainerID}
		}
	}
	return all
}

// wantRestarted checks all that was disturbed since before: "pod/container" for a restart in place, "pod" for a new pod.
func (f *fixture) wantRestarted(before map[string]generation, want ...string) {
	f.t.Helper()
	var got []string
	now := f.containers()
	for name, old := range before {
		if now[name].pod != old.pod {
			got = append(got, path.Dir(name))
		} else if now[name].container != old.container {
			got = append(got, name)
		}
	}
	slices.Sort(got)
	if got = slices.Compact(got); !slices.Equal(got, want) {
		f.t.Errorf("disturbed %q, want %q", got, want)
	}
}

// watchServing fails the test if fewer than least of the pods ever have a ready main container
// behind an open gate. It sees every change, where polling would miss a short one.
func (f *fixture) watchServing(least int) {
	f.t.Helper()
	var pods corev1.PodList
	f.check(f.Client().List(f.t.Context(), &pods))
	watcher, err := f.Cluster.Kube.CoreV1().Pods(f.Name).Watch(context.Background(), metav1.ListOptions{ResourceVersion: pods.ResourceVersion})
	f.check(err)
	up := sets.New[string]()
	see := func(pod *corev1.Pod) {
		open := len(pod.Spec.ReadinessGates) == 0 || slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == v1alpha1.ReadinessGate && c.Status == corev1.ConditionTrue
		})
		if up.Delete(pod.Name); open && pod.DeletionTimestamp == nil && cluster.ContainerStatus(pod, "main").Ready {
			up.Insert(pod.Name)
		}
	}
	for i := range pods.Items {
		see(&pods.Items[i])
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for event := range watcher.ResultChan() {
			if pod, ok := event.Object.(*corev1.Pod); ok {
				if see(pod); len(up) < least {
					f.t.Errorf("only %v were serving, want at least %d", sets.List(up), least)
					return
				}
			}
		}
	}()
	f.t.Cleanup(func() { watcher.Stop(); <-done })
}

func (f *fixture) traffic() (stop func() (sent, failed int)) {
	f.t.Helper()
	return f.Traffic("w", 8080, "/version")
}

// evict asks as a drain does, and reports whether a budget let it.
func (f *fixture) evict(pod string) bool {
	f.t.Helper()
	err := f.Cluster.Kube.CoreV1().RESTClient().Post().Namespace(f.Name).Resource("pods").Name(pod).SubResource("eviction").
		Body(&policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: pod}}).MaxRetries(0).Do(f.t.Context()).Error()
	if apierrors.IsTooManyRequests(err) || apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return false
	}
	f.check(err)
	return true
}
