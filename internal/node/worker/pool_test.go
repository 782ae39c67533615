package worker

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/record"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/podevent"
	"github.com/podstead/podstead/internal/node/podstatus"
	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/starter"
)

// fakeNode runs containers that never exit by themselves, and keeps the last status of each pod.
type fakeNode struct {
	Runtime

	mu        sync.Mutex
	sandboxes map[types.UID]runtime.Sandbox
	statuses  map[types.UID]corev1.PodStatus
}

// stopTime is how long a container of fakeNode takes to stop.
const stopTime = 10 * time.Second

func (n *fakeNode) Sandbox(uid types.UID) (runtime.Sandbox, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	sandbox, ok := n.sandboxes[uid]
	return sandbox, ok
}

func (n *fakeNode) change(uid types.UID, change func(*runtime.Sandbox)) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	sandbox := n.sandboxes[uid]
	sandbox.Containers = slices.Clone(sandbox.Containers)
	change(&sandbox)
	n.sandboxes[uid] = sandbox
	return nil
}

func (n *fakeNode) StartSandbox(_ context.Context, spec runtime.SandboxSpec, _ bool) error {
	return n.change(spec.Pod.UID, func(s *runtime.Sandbox) { s.Ready, s.Metadata = true, spec.Metadata })
}

func (n *fakeNode) SetSandboxMetadata(uid types.UID, metadata map[string]string) error {
	return n.change(uid, func(s *runtime.Sandbox) { s.Metadata = metadata })
}

func (n *fakeNode) StartContainer(_ context.Context, r starter.Request) (*starter.Inputs, error) {
	run := runtime.Container{ID: string(r.Pod.UID), Name: r.Action.Name(), Metadata: r.Action.Origin.Metadata()}
	return nil, n.change(r.Pod.UID, func(s *runtime.Sandbox) { s.Containers = append(s.Containers, run) })
}

func (n *fakeNode) StopContainer(_ context.Context, id string, _ time.Duration) error {
	time.Sleep(stopTime)
	return n.change(types.UID(id), func(s *runtime.Sandbox) { s.Containers[0].Exit = &runtime.Exit{} })
}

func (*fakeNode) StopSandbox(context.Context, types.UID) error   { return nil }
func (*fakeNode) RemoveSandbox(context.Context, types.UID) error { return nil }
func (*fakeNode) SetUp(context.Context, *corev1.Pod) error       { return nil }
func (*fakeNode) TearDown(types.UID) error                       { return nil }
func (*fakeNode) Run(context.Context)                            {}

func (n *fakeNode) Submit(report podstatus.Report) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.statuses[report.Pod.UID] = report.Status
}

// status is a pod's, once the workers have nothing left to do.
func (n *fakeNode) status(uid types.UID) corev1.PodStatus {
	synctest.Wait()
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.statuses[uid]
}

func (n *fakeNode) expect(t *testing.T, uid types.UID, phase corev1.PodPhase, reason string) {
	t.Helper()
	if got := n.status(uid); got.Phase != phase || got.Reason != reason {
		t.Errorf("pod %s is %s (%q), want %s (%q)", uid, got.Phase, got.Reason, phase, reason)
	}
}

// fixedAdmitter gives every pod the same answer.
type fixedAdmitter struct {
	Admitter
	failure *plan.Failure
}

func (a fixedAdmitter) Admit(context.Context, *corev1.Pod) *plan.Failure { return a.failure }
func (fixedAdmitter) Release(types.UID)                                  {}

func newFakePool(t *testing.T, admitter Admitter) (*Pool, *fakeNode) {
	node := &fakeNode{sandboxes: map[types.UID]runtime.Sandbox{}, statuses: map[types.UID]corev1.PodStatus{}}
	pool := NewPool(Config{
		PodsDir: t.TempDir(), Runtime: node, Volumes: node, Admitter: admitter, Starter: node,
		Events: podevent.NewRecorder(&record.FakeRecorder{}), NewReporter: func() Reporter { return node },
	})
	t.Cleanup(pool.Wait)
	return pool, node
}

func newPod(uid types.UID) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "db-0", UID: uid},
		Spec:       corev1.PodSpec{RestartPolicy: corev1.RestartPolicyAlways, Containers: []corev1.Container{{Name: "main"}}},
	}
}

func TestAPodStartsOnlyAfterItsPredecessorHasStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, node := newFakePool(t, fixedAdmitter{})
		pool.Update(t.Context(), newPod("old"), false)
		node.expect(t, "old", corev1.PodRunning, "")
		pool.Update(t.Context(), newPod("old"), true)
		pool.Update(t.Context(), newPod("new"), false)
		time.Sleep(stopTime / 2)
		node.expect(t, "new", corev1.PodPending, "")
		time.Sleep(stopTime)
		node.expect(t, "new", corev1.PodRunning, "")
	})
}

func TestARejectedPodGetsNoSandbox(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, node := newFakePool(t, fixedAdmitter{failure: &plan.Failure{Reason: "OutOfcpu"}})
		pool.Update(t.Context(), newPod("big"), false)
		node.expect(t, "big", corev1.PodFailed, "OutOfcpu")
		if _, made := node.Sandbox("big"); made {
			t.Error("it has a sandbox")
		}
	})
}

func TestAnEvictionIsCheckpointedBeforeThePodStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, node := newFakePool(t, fixedAdmitter{})
		pool.Update(t.Context(), newPod("full"), false)
		node.expect(t, "full", corev1.PodRunning, "")
		pool.Evict(t.Context(), "full", "too much")
		synctest.Wait()
		// Sandboxes that release 0.1.0 made have this key and encoding.
		sandbox, _ := node.Sandbox("full")
		if stored := sandbox.Metadata["memo"]; !strings.Contains(stored, `"failure":{"reason":"Evicted","message":"too much"}`) {
			t.Errorf("the checkpoint is %q", stored)
		}
		time.Sleep(2 * stopTime)
		node.expect(t, "full", corev1.PodFailed, "Evicted")
	})
}

func TestAPodThatHasFinishedIsNotFailedByALateEviction(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, node := newFakePool(t, fixedAdmitter{})
		for _, uid := range []types.UID{"finished", "running"} {
			pod := newPod(uid)
			pod.Name, pod.Spec.RestartPolicy = string(uid), corev1.RestartPolicyNever
			pool.Update(t.Context(), pod, false)
			node.expect(t, uid, corev1.PodRunning, "")
		}
		_ = node.change("finished", func(s *runtime.Sandbox) { s.Containers[0].Exit = &runtime.Exit{} })
		<-pool.Kill(t.Context(), "finished", "too much")
		<-pool.Kill(t.Context(), "running", "too much")
		node.expect(t, "finished", corev1.PodSucceeded, "")
		node.expect(t, "running", corev1.PodFailed, "Evicted")
	})
}
