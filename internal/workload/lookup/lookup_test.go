package lookup

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// server has every object, and a failed mount for each.
type server struct {
	requests atomic.Int32
	answer   func(ctx context.Context) error
}

func (s *server) Get(ctx context.Context, _ client.ObjectKey, _ client.Object, _ ...client.GetOption) error {
	s.requests.Add(1)
	return s.answer(ctx)
}

func (s *server) List(ctx context.Context, into client.ObjectList, _ ...client.ListOption) error {
	s.requests.Add(1)
	into.(*corev1.EventList).Items = []corev1.Event{{Reason: "FailedMount"}}
	return s.answer(ctx)
}

func failWith(err error) func(context.Context) error {
	return func(context.Context) error { return err }
}

func setUp() (*Cache, *server, *clocktesting.FakePassiveClock) {
	live, clock := &server{answer: failWith(nil)}, clocktesting.NewFakePassiveClock(time.Unix(1e9, 0))
	return New(live, clock), live, clock
}

func ask(t *testing.T, c *Cache, questions diagnose.Questions) *observe.Snapshot {
	s := &observe.Snapshot{}
	c.Read(t.Context(), questions)
	c.Answer(s, questions)
	return s
}

func names(count int) (all []string) {
	for i := range count {
		all = append(all, fmt.Sprint(i))
	}
	return all
}

func eventsOf(uid string) []plan.Object {
	return []plan.Object{&corev1.Pod{ObjectMeta: metav1.ObjectMeta{UID: types.UID(uid)}}}
}

func TestAnAnswerIsReadOnceInItsLifetimeAndOutlastsAFailure(t *testing.T) {
	c, live, clock := setUp()
	questions := diagnose.Questions{Nodes: []string{"n", "n"}, Volumes: []string{"v"}, Events: eventsOf("p")}
	for _, want := range []int32{3, 6} {
		for range 5 {
			if s := ask(t, c, questions); s.Nodes["n"] == nil || s.Volumes["v"] == nil || s.Failures["p"] == nil {
				t.Fatalf("it knows %v, %v and %v", s.Nodes, s.Volumes, s.Failures)
			}
		}
		if got := live.requests.Load(); got != want {
			t.Fatalf("%d requests, want %d", got, want)
		}
		live.answer = failWith(errors.New("down"))
		clock.SetTime(clock.Now().Add(diagnose.AnswerLifetime))
	}
}

func TestOnlyNotFoundMeansThatANodeIsGone(t *testing.T) {
	nodes := corev1.Resource("nodes")
	for _, want := range []struct {
		err          error
		node, volume bool
	}{
		{apierrors.NewNotFound(nodes, "n"), true, true},
		{apierrors.NewForbidden(nodes, "n", errors.New("no")), false, true},
		{apierrors.NewServiceUnavailable("busy"), false, false},
	} {
		c, live, _ := setUp()
		live.answer = failWith(want.err)
		s := ask(t, c, diagnose.Questions{Nodes: []string{"n"}, Volumes: []string{"v"}})
		if len(s.Nodes) == 1 != want.node || len(s.Volumes) == 1 != want.volume {
			t.Errorf("after %v it knows %v and %v", want.err, s.Nodes, s.Volumes)
		}
	}
}

func TestNodesAreReadTogetherAndABatchAtATime(t *testing.T) {
	c, live, _ := setUp()
	// No read is answered before all of its batch have been sent.
	live.answer = func(ctx context.Context) error {
		for live.requests.Load()%maxGets != 0 && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		return ctx.Err()
	}
	for batch := 1; batch <= 2; batch++ {
		if known := len(ask(t, c, diagnose.Questions{Nodes: names(1000)}).Nodes); known != batch*maxGets {
			t.Fatalf("after %d passes it knows %d nodes", batch, known)
		}
	}
}

func TestManyWorkloadsInTroubleShareOneAllowanceOfEventLists(t *testing.T) {
	c, live, _ := setUp()
	for _, uid := range names(1000) {
		ask(t, c, diagnose.Questions{Events: eventsOf(uid)})
	}
	if got := live.requests.Load(); got != listBurst {
		t.Errorf("%d lists", got)
	}
}
