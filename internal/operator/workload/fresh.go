package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/rollout"
)

// A plan that disturbs or destroys must not rest on a cache that is behind. To read the whole Workload for each
// step would make a rollout quadratic, so a large one is checked instead. One pass reads the Workload and the
// disruption budgets, and writes to a pod. One watch delivers all pods in order, so once the cache shows that write, it
// shows every earlier failure and disruption too, even a previous leader's. The next pass then decides from the cache,
// with the claims and Secrets of the instances that it acts on read afresh. Whenever that does not go smoothly,
// the whole Workload is read after all.

const (
	// DefaultFullReadRatio is about where a check stops being cheaper than a full read.
	DefaultFullReadRatio = 16
	// checkTimeout leaves a part of the plan's lifetime to act in.
	checkTimeout = minPlanLifetime * 3 / 4
)

// decision is a plan, and what it was made from.
type decision struct {
	*rollout.Plan
	snapshot *observe.Snapshot
	// freshAt is the time up to which the snapshot is known to show all that has happened.
	freshAt time.Time
	// parks is set if the snapshot is the inventory's, and no check waits for one of its pods, which must then stay in sight.
	parks bool
	// partial is set if tasks were left out, as their instances were not read afresh.
	partial bool
	// promotesOnly is set if all was left out but the leader's label. The rest of the snapshot may be behind, so it gives no status.
	promotesOnly bool
}

// cacheCheck is what the first of those two passes leaves for the second.
type cacheCheck struct {
	began           time.Time
	workloadVersion string
	// budgets are from before the write: a disruption that the pods do not show yet then fails our write to the budget.
	budgets    []*policyv1.PodDisruptionBudget
	pod        types.UID
	podVersion string
}

func (c *cacheCheck) shownBy(s *observe.Snapshot) bool {
	// If the pod has left the cache, it did so after the write.
	i := slices.IndexFunc(s.Pods, func(pod *corev1.Pod) bool { return pod.UID == c.pod })
	return (i < 0 || source.AtLeast(s.Pods[i].ResourceVersion, c.podVersion)) && source.AtLeast(s.Workload.ResourceVersion, c.workloadVersion)
}

// decide plans from the cache, and again from fresher objects if that plan needs it.
func (r *Reconciler) decide(ctx context.Context, name types.NamespacedName) (*decision, error) {
	snapshot, err := r.observe(ctx, name, r.cached(name.Name))
	if err != nil {
		return nil, err
	}
	memory := r.memories.get(snapshot.Workload)
	if d := r.decidePromotion(ctx, snapshot, memory); d != nil {
		return d, nil
	}
	if !r.written.shownBy(snapshot) {
		return nil, errCacheBehind
	}
	check, since := memory.check, cmp.Or(memory.checkingSince, snapshot.Now)
	late := snapshot.Now.Sub(since) >= checkTimeout
	if check != nil && !late && !check.shownBy(snapshot) {
		return nil, errCacheBehind
	}
	memory.check, memory.checkingSince = nil, time.Time{}

	cached := &decision{Plan: r.plan(snapshot), snapshot: snapshot}
	if cached.Incomplete {
		memory.parked, memory.check, memory.checkingSince = nil, check, since
		return r.decide(ctx, name)
	}
	instances := needingFreshRead(cached, memory.backoff)
	switch {
	case len(instances) == 0:
		cached.parks = r.inventory != nil && (snapshot.Parked != nil || snapshot.Memo != nil)
		return cached, nil
	case instances.Has("") || len(instances)*r.fullReadRatio >= len(snapshot.Pods)+snapshot.Parked.Tally().Instances, cached.PodsAhead:
		return r.decideFromFullRead(ctx, name)
	case late || memory.failing:
		// Each write would wake the Workload, and so undo the queue's backoff.
		return r.decideFromFullRead(ctx, name)
	case check != nil && r.inventory.listedSince(check.podVersion):
		// The write came with a list, in which earlier changes may yet follow it.
		return r.decideFromFullRead(ctx, name)
	case check != nil:
		d, err := r.decideFromCheckedCache(ctx, snapshot, check, instances)
		memory.failing = err != nil
		return d, err
	}
	if memory.check, err = r.beginCheck(ctx, snapshot, instances); err != nil && !lostRace(err) {
		return r.decideFromFullRead(ctx, name)
	}
	memory.checkingSince = since
	return nil, errCacheBehind // until it shows the write
}

// needingFreshRead holds the empty name if a task concerns more than one instance.
func needingFreshRead(d *decision, held backoff) sets.Set[string] {
	instances := sets.New[string]()
	if d.Premature || len(d.Prerequisites) > 0 && held.holds(plan.Task{Steps: d.Prerequisites}, d.snapshot.Now) {
		return instances
	}
	for _, task := range d.Tasks {
		if task.NeedsFreshRead && !held.holds(task, d.snapshot.Now) {
			instances.Insert(task.Instance)
		}
	}
	return instances
}

func (r *Reconciler) decideFromFullRead(ctx context.Context, name types.NamespacedName) (*decision, error) {
	snapshot, err := r.observe(ctx, name, r.fresh())
	if err != nil {
		return nil, err
	}
	return &decision{Plan: r.plan(snapshot), snapshot: snapshot, freshAt: snapshot.Now}, nil
}

var errNoCheck = errors.New("no pod takes the write that checks the cache")

func (r *Reconciler) beginCheck(ctx context.Context, cached *observe.Snapshot, instances sets.Set[string]) (*cacheCheck, error) {
	own := slices.DeleteFunc(slices.Clone(cached.Pods), func(pod *corev1.Pod) bool { return !cached.Owns(pod) })
	if len(own) == 0 {
		return nil, errNoCheck
	}
	// Any pod would do. One that is about to be disturbed anyway is best.
	pod := own[max(slices.IndexFunc(own, func(pod *corev1.Pod) bool { return instances.Has(pod.Name) }), 0)]

	name, fresh := client.ObjectKeyFromObject(cached.Workload), r.fresh()
	check := &cacheCheck{began: r.clock.Now(), pod: pod.UID}
	workload, err := fresh.workload(ctx, name)
	if err != nil {
		return nil, err
	}
	check.workloadVersion = workload.ResourceVersion
	if check.budgets, err = fresh.disruptionBudgets(ctx, name.Namespace); err != nil {
		return nil, err
	}

	step := plan.Step{Verb: plan.Patch, Base: pod, Object: pod.DeepCopy()}
	metav1.SetMetaDataAnnotation(&step.Object.(*corev1.Pod).ObjectMeta, record.CheckedAt, check.began.UTC().Format(time.RFC3339Nano))
	written, err := r.write(ctx, step)
	logStep(ctx, step, written, err)
	if err != nil {
		return nil, err
	} else if written.GetResourceVersion() == pod.ResourceVersion {
		return nil, errNoCheck
	}
	check.podVersion = written.GetResourceVersion()
	return check, nil
}

func (r *Reconciler) decideFromCheckedCache(ctx context.Context, cached *observe.Snapshot, check *cacheCheck, instances sets.Set[string]) (*decision, error) {
	ofInstances, err := labels.NewRequirement(v1alpha1.LabelInstance, selection.In, sets.List(instances))
	if err != nil {
		return nil, err
	}
	ofWorkload := labels.SelectorFromSet(labels.Set{v1alpha1.LabelWorkload: cached.Workload.Name})
	selector := ofWorkload.Add(*ofInstances)
	var claims corev1.PersistentVolumeClaimList
	var secrets corev1.SecretList
	var jobs batchv1.JobList
	list := func(into client.ObjectList, matching labels.Selector) func() error {
		return func() error {
			return r.live.List(ctx, into, client.InNamespace(cached.Workload.Namespace), client.MatchingLabelsSelector{Selector: matching})
		}
	}
	reads := []func() error{list(&secrets, selector), list(&claims, selector)}
	backsUp := cached.Workload.Spec.Backup != nil
	if backsUp {
		reads = append(reads, list(&jobs, ofWorkload))
	}
	// Each list waits a tenth of a second for the API server's own cache to confirm that it is current.
	if err := r.readTogether(ctx, reads); err != nil {
		return nil, fmt.Errorf("listing the objects that a step depends on: %w", err)
	}
	if backsUp && lacksJob(cached, jobs.Items) {
		return r.decideFromFullRead(ctx, client.ObjectKeyFromObject(cached.Workload))
	}
	snapshot := *cached
	snapshot.Budgets = check.budgets
	snapshot.Claims, snapshot.Secrets = replaced(cached.Claims, selector, claims.Items), replaced(cached.Secrets, selector, secrets.Items)
	if err := r.readExtraClaims(ctx, &snapshot, r.live); err != nil {
		return nil, err
	}
	snapshot.Now = r.clock.Now()

	d := &decision{Plan: r.plan(&snapshot), snapshot: &snapshot, freshAt: check.began}
	if d.Incomplete {
		return r.decideFromFullRead(ctx, client.ObjectKeyFromObject(cached.Workload))
	}
	held := r.memories.get(snapshot.Workload).backoff
	d.Tasks = slices.DeleteFunc(d.Tasks, func(task plan.Task) bool {
		unread := task.NeedsFreshRead && !instances.Has(task.Instance) && !held.holds(task, snapshot.Now)
		d.partial = d.partial || unread
		return unread
	})
	return d, nil
}

// readTogether fails if the context has ended, since some reads may then not have begun.
func (r *Reconciler) readTogether(ctx context.Context, reads []func() error) error {
	errs := make([]error, len(reads))
	r.together(ctx, len(reads), func(i int) { errs[i] = reads[i]() })
	return cmp.Or(cmp.Or(errs...), ctx.Err())
}

// lacksJob is true if the cache could hide a backup that reads the instance. Jobs have a watch of their own.
func lacksJob(cached *observe.Snapshot, fresh []batchv1.Job) bool {
	return slices.ContainsFunc(fresh, func(job batchv1.Job) bool {
		return !slices.ContainsFunc(cached.Jobs, func(known *batchv1.Job) bool { return known.UID == job.UID })
	})
}

// replaced is a copy of the cached objects, with those that a selector finds as they are now.
func replaced[T any, P interface {
	*T
	metav1.Object
}](cached []P, selector labels.Selector, fresh []T) []P {
	all := slices.DeleteFunc(slices.Clone(cached), func(object P) bool { return selector.Matches(labels.Set(object.GetLabels())) })
	for i := range fresh {
		all = append(all, &fresh[i])
	}
	return all
}
