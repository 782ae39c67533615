package workload

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// view is what a cache or the API server shows of one Workload.
type view struct {
	client.Client
	workload *v1alpha1.Workload
	pods     []corev1.Pod
	claims   []corev1.PersistentVolumeClaim
	jobs     []batchv1.Job

	podLists int
	// claimsFail, if set, is the answer to each list of claims.
	claimsFail error
	// check answers the write that checks the cache.
	check func(pod *corev1.Pod) error
}

func (v *view) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	v.workload.DeepCopyInto(into.(*v1alpha1.Workload))
	return nil
}

func (v *view) List(_ context.Context, into client.ObjectList, options ...client.ListOption) error {
	switch list := into.(type) {
	case *corev1.PersistentVolumeClaimList:
		list.Items = v.claims
		return v.claimsFail
	case *batchv1.JobList:
		list.Items = v.jobs
	case *corev1.PodList:
		if (&client.ListOptions{}).ApplyOptions(options).FieldSelector == nil {
			list.Items, v.podLists = slices.Clone(v.pods), v.podLists+1
		}
	}
	return nil
}

func (v *view) Patch(_ context.Context, object client.Object, _ client.Patch, _ ...client.PatchOption) error {
	if pod, ok := object.(*corev1.Pod); ok && pod.Annotations[record.CheckedAt] != "" {
		return v.check(pod)
	}
	return nil
}

// scaledIn is a Workload that has the claim of one more instance to delete.
func scaledIn(t *testing.T, replicas int32) *view {
	v := &view{workload: &v1alpha1.Workload{}}
	err := yaml.UnmarshalStrict([]byte(`{metadata: {name: w, uid: u, resourceVersion: "1"}, spec: {image: i, memory: 1Mi, cpu: 1,
		volumes: [{name: data, size: 1Mi}], volumeRetention: {whenScaled: Delete}}}`), v.workload)
	if err != nil {
		t.Fatal(err)
	}
	v.workload.Spec.Replicas = &replicas
	for ordinal := range replicas {
		pod := render.Pod(v.workload, render.Templates(&v.workload.Spec)[""], instance.New(v.workload, "", ordinal))
		pod.UID, pod.ResourceVersion = types.UID(pod.Name), "1"
		v.pods = append(v.pods, *pod)
	}
	claim := render.Claim(v.workload, v.workload.Spec.Volumes[0], instance.New(v.workload, "", replicas))
	record.SetUse(claim, record.MarkedForDeletion)
	v.claims = append(v.claims, *claim)
	return v
}

var workloadName = types.NamespacedName{Name: "w"}

func deletesClaim(d *decision) bool {
	return slices.ContainsFunc(d.Tasks, func(task plan.Task) bool {
		_, isClaim := task.Steps[0].Object.(*corev1.PersistentVolumeClaim)
		return isClaim && task.Steps[0].Verb == plan.Delete
	})
}

// decideSoon makes passes, a tenth of a second apart, until one decides.
func decideSoon(t *testing.T, r *Reconciler, clock *clocktesting.FakeClock) *decision {
	t.Helper()
	for began := clock.Now(); clock.Since(began) < minPlanLifetime; clock.Step(100 * time.Millisecond) {
		if d, err := r.decide(t.Context(), workloadName); err == nil {
			return d
		} else if !errors.Is(err, errCacheBehind) {
			t.Fatal(err)
		}
	}
	t.Fatal("no pass decides")
	return nil
}

func newReconciler(cache, live *view) (*Reconciler, *clocktesting.FakeClock) {
	clock := clocktesting.NewFakeClock(time.Unix(1e9, 0))
	return New(Cluster{Client: cache, Live: live, Clock: clock, Together: withHelpers(), FullReadRatio: DefaultFullReadRatio}), clock
}

func written(pod *corev1.Pod) {
	version, _ := strconv.Atoi(pod.ResourceVersion)
	pod.ResourceVersion = strconv.Itoa(version + 1)
}

// keepsUp has the cache show each check at once.
func keepsUp(cache *view) {
	cache.check = func(pod *corev1.Pod) error {
		written(pod)
		cache.pods[slices.IndexFunc(cache.pods, func(p corev1.Pod) bool { return p.UID == pod.UID })].ResourceVersion = pod.ResourceVersion
		return nil
	}
}

func TestAStaleCacheDeletesNoClaim(t *testing.T) {
	for _, replicas := range []int32{1, 2 * DefaultFullReadRatio} {
		for _, returned := range []bool{false, true} {
			cache, live := scaledIn(t, replicas), scaledIn(t, replicas)
			keepsUp(cache)
			if returned {
				live.workload.Spec.Replicas, live.workload.ResourceVersion = new(replicas+1), "2"
				record.SetUse(&live.claims[0], record.InUse)
			}
			r, clock := newReconciler(cache, live)
			if deletes := deletesClaim(decideSoon(t, r, clock)); deletes == returned {
				t.Errorf("of %d replicas: the instance has returned: %t; its claim is deleted: %t", replicas, returned, deletes)
			}
		}
	}
}

func TestACacheThatLacksAJobPassesNoCheck(t *testing.T) {
	for _, lacks := range []bool{false, true} {
		cache, live := scaledIn(t, 2*DefaultFullReadRatio), scaledIn(t, 2*DefaultFullReadRatio)
		keepsUp(cache)
		if err := yaml.UnmarshalStrict([]byte(`backup: {image: tool, command: [save], memory: 1Mi, cpu: 1}`), &cache.workload.Spec); err != nil {
			t.Fatal(err)
		}
		live.workload, live.jobs = cache.workload, make([]batchv1.Job, 1)
		if !lacks {
			cache.jobs = live.jobs
		}
		r, clock := newReconciler(cache, live)
		if decideSoon(t, r, clock); (live.podLists > 0) != lacks {
			t.Errorf("the cache lacks a Job: %t; pods were listed %d times", lacks, live.podLists)
		}
	}
}

func TestAListThatIsPartlyInTheInventoryPassesNoCheck(t *testing.T) {
	const replicas = 2 * DefaultFullReadRatio
	for listedAt, fullReads := range map[string]int{"1": 0, "2": 1} {
		cache, live := scaledIn(t, replicas), scaledIn(t, replicas)
		r, clock := newReconciler(cache, live)
		r.inventory = &Inventory{podsListedAt: func() string { return listedAt }}
		r.inventory.Apply(nil, &cache.claims[0])
		for i := range cache.pods {
			r.inventory.Apply(nil, &cache.pods[i])
		}
		cache.check = func(pod *corev1.Pod) error {
			written(pod)
			r.inventory.Apply(pod, pod)
			return nil
		}
		// The rest of the list has a pod that uses the claim.
		if fullReads > 0 {
			live.pods = scaledIn(t, replicas+1).pods
		}
		if deletes := deletesClaim(decideSoon(t, r, clock)); live.podLists != fullReads || deletes != (fullReads == 0) {
			t.Errorf("after a list at version %s: %d full reads; the claim is deleted: %t", listedAt, live.podLists, deletes)
		}
	}
}

func TestALargeWorkloadIsReadWholeOnlyIfItsCacheCannotBeChecked(t *testing.T) {
	failing := func(err error) func(*Reconciler, *view) {
		return func(_ *Reconciler, cache *view) { cache.check = func(*corev1.Pod) error { return err } }
	}
	for name, c := range map[string]struct {
		setUp     func(r *Reconciler, cache *view)
		fullReads int
	}{
		"the cache keeps up":              {func(*Reconciler, *view) {}, 0},
		"a webhook is down":               {failing(apierrors.NewInternalError(errors.New("down"))), 1},
		"a policy forbids the annotation": {failing(apierrors.NewForbidden(corev1.Resource("pods"), "w-0", nil)), 1},
		"a webhook drops the annotation":  {failing(nil), 1},
		"the write always conflicts":      {failing(apierrors.NewConflict(corev1.Resource("pods"), "w-0", nil)), 1},
		"the cache never shows the write": {func(_ *Reconciler, cache *view) {
			cache.check = func(pod *corev1.Pod) error { written(pod); return nil }
		}, 1},
		"the cache lacks a pod's revision": {func(_ *Reconciler, cache *view) { cache.pods[3].Labels[v1alpha1.LabelRevision] = "other" }, 1},
		"the last plan failed": {func(r *Reconciler, cache *view) {
			r.memories.get(cache.workload).failing = true
			cache.check = func(*corev1.Pod) error { t.Error("a pod is written to"); return nil }
		}, 1},
	} {
		cache, live := scaledIn(t, 2*DefaultFullReadRatio), scaledIn(t, 2*DefaultFullReadRatio)
		keepsUp(cache)
		r, clock := newReconciler(cache, live)
		c.setUp(r, cache)
		d := decideSoon(t, r, clock)
		if live.podLists != c.fullReads || !deletesClaim(d) {
			t.Errorf("%s: %d full reads, want %d; the claim is deleted: %t", name, live.podLists, c.fullReads, deletesClaim(d))
		}
		if age := clock.Since(d.freshAt); age >= minPlanLifetime {
			t.Errorf("%s: the plan rests on what was true %s ago", name, age)
		}
	}
}

func TestAReadThatKeepsFailingLeadsToOneWriteAndThenToErrors(t *testing.T) {
	cache, live := scaledIn(t, 2*DefaultFullReadRatio), scaledIn(t, 2*DefaultFullReadRatio)
	keepsUp(cache)
	live.claimsFail = errors.New("forbidden")
	r, _ := newReconciler(cache, live)
	for pass := range 6 {
		if _, err := r.decide(t.Context(), workloadName); errors.Is(err, live.claimsFail) != (pass > 0) {
			t.Errorf("pass %d ends with %v", pass, err)
		}
	}
}
