// Package lookup reads what a snapshot needs and nothing watches: volumes, events and single nodes. It is
// for the few pods that are in trouble or on the move, so it is bounded, and a read that fails only leaves a gap.
package lookup

import (
	"context"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/flowcontrol"
	"k8s.io/utils/clock"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

const (
	// timeout is how long all the reads for one snapshot may take.
	timeout = 3 * time.Second
	// remembered is how many answers of each kind are kept.
	remembered = 4096

	maxGets, getsPerSecond, getBurst = 16, 20, 64
	// The API server reads all of a namespace's events to list those of one object.
	maxLists, listsPerSecond, listBurst = 3, 1, 20
)

// Cache keeps each answer for diagnose.AnswerLifetime, and beyond that until it has a newer one.
type Cache struct {
	live     client.Reader
	clock    clock.PassiveClock
	nodes    *memo[string, *corev1.Node]
	volumes  *memo[string, *corev1.PersistentVolume]
	failures *memo[subject, *plan.Note]
}

// subject is what an event is about.
type subject struct {
	namespace string
	uid       types.UID
}

// New reads through live.
func New(live client.Reader, clock clock.PassiveClock) *Cache {
	limiter := func(perSecond float32, burst int) flowcontrol.PassiveRateLimiter {
		return flowcontrol.NewTokenBucketPassiveRateLimiterWithClock(perSecond, burst, clock)
	}
	return &Cache{
		live: live, clock: clock,
		nodes:    &memo[string, *corev1.Node]{lru.New(remembered), limiter(getsPerSecond, getBurst), maxGets},
		volumes:  &memo[string, *corev1.PersistentVolume]{lru.New(remembered), limiter(getsPerSecond, getBurst), maxGets},
		failures: &memo[subject, *plan.Note]{lru.New(remembered), limiter(listsPerSecond, listBurst), maxLists},
	}
}

// Read brings the answers up to date, as far as its limits allow. It returns the errors for the log.
func (c *Cache) Read(ctx context.Context, questions diagnose.Questions) []error {
	now := c.clock.Now()
	nodes, volumes, subjects := c.nodes.due(questions.Nodes, now), c.volumes.due(questions.Volumes, now), c.failures.due(subjectsOf(questions), now)
	if len(nodes)+len(volumes)+len(subjects) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	errs := make([]error, len(nodes)+len(volumes))
	var gets sync.WaitGroup
	for i, name := range nodes {
		gets.Go(func() { errs[i] = c.nodes.refresh(ctx, name, now, c.node) })
	}
	for i, name := range volumes {
		gets.Go(func() { errs[len(nodes)+i] = c.volumes.refresh(ctx, name, now, c.volume) })
	}
	gets.Wait()
	for _, about := range subjects {
		errs = append(errs, c.failures.refresh(ctx, about, now, c.failure))
	}
	return slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}

// Answer puts what is known in the snapshot, and reads nothing.
func (c *Cache) Answer(s *observe.Snapshot, questions diagnose.Questions) {
	if !s.AllNodes {
		s.Nodes = c.nodes.known(questions.Nodes)
	}
	s.Volumes, s.Failures = c.volumes.known(questions.Volumes), map[types.UID]*plan.Note{}
	for about, failure := range c.failures.known(subjectsOf(questions)) {
		s.Failures[about.uid] = failure
	}
}

func subjectsOf(questions diagnose.Questions) (subjects []subject) {
	for _, object := range questions.Events {
		subjects = append(subjects, subject{object.GetNamespace(), object.GetUID()})
	}
	return subjects
}

func (c *Cache) node(ctx context.Context, name string) (*corev1.Node, error) {
	node := &corev1.Node{}
	if err := c.live.Get(ctx, client.ObjectKey{Name: name}, node); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return observe.NodeEssentials(node), nil
}

// volume takes a refusal for an answer, or a rollout would wait for one for ever.
func (c *Cache) volume(ctx context.Context, name string) (*corev1.PersistentVolume, error) {
	volume := &corev1.PersistentVolume{}
	if err := c.live.Get(ctx, client.ObjectKey{Name: name}, volume); apierrors.IsForbidden(err) {
		return nil, nil
	} else if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return &corev1.PersistentVolume{Spec: corev1.PersistentVolumeSpec{NodeAffinity: volume.Spec.NodeAffinity}}, nil
}

// failure selects by UID, as the pods of an instance all have one name.
func (c *Cache) failure(ctx context.Context, about subject) (*plan.Note, error) {
	var events corev1.EventList
	err := c.live.List(ctx, &events, client.InNamespace(about.namespace), client.MatchingFields{"involvedObject.uid": string(about.uid)})
	return diagnose.LastFailure(events.Items), err
}
