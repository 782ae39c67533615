package workload

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/rollout"
)

// nodeless is a cluster of one Workload and one pod, whose nodes cannot be read.
type nodeless struct {
	client.Client
	workload *v1alpha1.Workload
	pod      *corev1.Pod
}

func (n nodeless) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	workload, ok := into.(*v1alpha1.Workload)
	if !ok {
		return apierrors.NewServiceUnavailable("busy")
	}
	n.workload.DeepCopyInto(workload)
	return nil
}

func (n nodeless) List(_ context.Context, into client.ObjectList, _ ...client.ListOption) error {
	if pods, ok := into.(*corev1.PodList); ok {
		pods.Items = []corev1.Pod{*n.pod}
	}
	return nil
}

func TestAFailedReadOfANodeKeepsNoPodFromBeingMade(t *testing.T) {
	w := &v1alpha1.Workload{}
	err := yaml.UnmarshalStrict([]byte(`{metadata: {name: w, uid: u}, spec: {replicas: 2, image: i, memory: 1Mi, cpu: 1,
		sidecars: [{name: side, image: s, memory: 1Mi, cpu: 1}]}}`), w)
	if err != nil {
		t.Fatal(err)
	}
	pod := render.Pod(w, render.Templates(&w.Spec)[""], instance.New(w, "", 0))
	pod.Spec.NodeName, pod.Status.ContainerStatuses = "node", []corev1.ContainerStatus{{Name: "main", Ready: true}, {Name: "side"}}
	cluster := nodeless{workload: w, pod: pod}

	r := New(Cluster{Client: cluster, Live: cluster, Clock: clock.RealClock{}})
	s, err := r.observe(t.Context(), types.NamespacedName{Name: "w"}, r.cached("w"))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(rollout.Decide(s).Tasks, func(task plan.Task) bool { return task.Starts && task.Instance == "w-1" }) {
		t.Error("w-1 is not made")
	}
}

// plainLists is a server that cannot stream a list.
type plainLists struct{ *toolscache.ListWatch }

func (plainLists) IsWatchListSemanticsUnSupported() bool { return true }

func followNodes(t *testing.T, list func() (runtime.Object, error), changes watch.Interface) (*nodeReader, <-chan string) {
	r, woken := &nodeReader{}, make(chan string, 100)
	informer := toolscache.NewSharedInformer(plainLists{&toolscache.ListWatch{
		ListWithContextFunc:  func(context.Context, metav1.ListOptions) (runtime.Object, error) { return list() },
		WatchFuncWithContext: func(context.Context, metav1.ListOptions) (watch.Interface, error) { return changes, nil },
	}}, &corev1.Node{}, 0)
	if err := r.follow(t.Context(), informer, func(node string) { woken <- node }); err != nil {
		t.Fatal(err)
	}
	return r, woken
}

func TestNodesAreCachedSmallAndAHeartbeatWakesNothing(t *testing.T) {
	node := func(name string, beat int64) *corev1.Node {
		return &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: name, ResourceVersion: fmt.Sprint(beat), Annotations: map[string]string{"beat": fmt.Sprint(beat)}},
			Status: corev1.NodeStatus{
				Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, LastHeartbeatTime: metav1.NewTime(time.Unix(beat, 0)), Message: fmt.Sprint(beat, "s ago")}},
				Images:     []corev1.ContainerImage{{Names: []string{fmt.Sprint("app:", beat)}}, {Names: []string{"registry.example/pause:3"}}},
			},
		}
	}
	changes := watch.NewFakeWithChanSize(10, false)
	r, woken := followNodes(t, func() (runtime.Object, error) {
		return &corev1.NodeList{Items: []corev1.Node{*node("a", 1), *node("b", 1)}}, nil
	}, changes)
	first := r.nodes()
	if a := first["a"]; len(first) != 2 || a.Annotations != nil || len(a.Status.Images) != 1 || a.Status.Images[0].Names[0] != "registry.example/pause:3" {
		t.Fatalf("it holds %v", first)
	}
	<-woken
	<-woken

	cordoned := node("b", 3)
	cordoned.Spec.Unschedulable = true
	changes.Modify(node("a", 2))
	changes.Modify(cordoned)
	if name := <-woken; name != "b" || !r.nodes()["b"].Spec.Unschedulable || first["b"].Spec.Unschedulable {
		t.Errorf("%s woke it, and it holds %v", name, r.nodes())
	}
	changes.Delete(node("a", 4))
	if name := <-woken; name != "a" || r.nodes()["a"] != nil {
		t.Errorf("%s woke it, and it holds %v", name, r.nodes())
	}
}

func TestTheOperatorStartsWhileNodesCannotBeListedAndTakesThemUpLater(t *testing.T) {
	answers := make(chan error, 1)
	answers <- apierrors.NewForbidden(corev1.Resource("nodes"), "", errors.New("an old role"))
	r, woken := followNodes(t, func() (runtime.Object, error) {
		return &corev1.NodeList{Items: []corev1.Node{{ObjectMeta: metav1.ObjectMeta{Name: "a"}}}}, <-answers
	}, watch.NewFake())
	if nodes := r.nodes(); nodes != nil {
		t.Errorf("it takes %v for all nodes", nodes)
	}
	close(answers)
	<-woken
	if !toolscache.WaitForCacheSync(t.Context().Done(), r.informer.HasSynced) || r.nodes()["a"] == nil {
		t.Errorf("it holds %v", r.nodes())
	}
}
