package databases

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"

	"github.com/podstead/podstead/api/v1alpha1"
)

// labelWatch sees each change to a pod in the order of the API server, so no moment with two leaders is too short for it.
type labelWatch struct {
	mu       sync.Mutex
	labelled map[string]bool
	// leaders has an entry for each change of leader, and overlaps one for each time that several had the label.
	leaders  []string
	overlaps [][]string
	// demoted is whether each instance's pod was a follower, and another led, when its deletion last began.
	demoted map[string]bool
	// started is set once there has been any instance's pod.
	started atomic.Bool
}

func watchLabels(f *fixture) *labelWatch {
	w := &labelWatch{labelled: map[string]bool{}, demoted: map[string]bool{}}
	own := informers.WithTweakListOptions(func(options *metav1.ListOptions) { options.LabelSelector = v1alpha1.LabelWorkload + "=" + f.name })
	pods := informers.NewSharedInformerFactoryWithOptions(f.Cluster.Kube, 0, informers.WithNamespace(f.Name), own).Core().V1().Pods().Informer()
	changed := func(object any) {
		pod := object.(*corev1.Pod)
		w.started.Store(true)
		w.see(pod.Name, pod.Labels[v1alpha1.LabelRole] == string(v1alpha1.RoleLeader))
	}
	_, err := pods.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: changed,
		UpdateFunc: func(before, after any) {
			if pod := after.(*corev1.Pod); before.(*corev1.Pod).DeletionTimestamp == nil && pod.DeletionTimestamp != nil {
				w.mu.Lock()
				w.demoted[pod.Name] = pod.Labels[v1alpha1.LabelRole] == string(v1alpha1.RoleFollower) && len(w.labelled) > 0
				w.mu.Unlock()
			}
			changed(after)
		},
		DeleteFunc: func(object any) {
			name, _ := cache.DeletionHandlingObjectToName(object) // A pod always has one.
			w.see(name.Name, false)
		},
	})
	check(f.t, err)
	go pods.RunWithContext(f.t.Context())
	return w
}

func (w *labelWatch) see(pod string, leads bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !leads {
		delete(w.labelled, pod)
		return
	}
	if w.labelled[pod] = true; len(w.labelled) > 1 {
		w.overlaps = append(w.overlaps, slices.Sorted(maps.Keys(w.labelled)))
	}
	if len(w.leaders) == 0 || w.leaders[len(w.leaders)-1] != pod {
		w.leaders = append(w.leaders, pod)
	}
}

func (w *labelWatch) seen() (leaders []string, overlaps [][]string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.leaders), slices.Clone(w.overlaps)
}

func (w *labelWatch) demotedBeforeDeletion(pod string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.demoted[pod]
}
