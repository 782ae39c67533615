package observe

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/workload/instance"
)

// maxDirtyShare is where a pass over all instances becomes worth its cost, as it can leave a newer baseline.
const maxDirtyShare = 8

// baseline is a State in which every instance was ready, and no rule had anything to do or say. Until a timer of
// that pass is due, the rules would find the same for each instance whose objects have not changed.
type baseline struct {
	*State
	// until is zero if the pass set no timer.
	until time.Time
	// seen tells most objects by their address, since a cache replaces those that change. Versions tell the rest.
	seen     map[metav1.Object]struct{}
	versions map[types.UID]string
}

// SetBaseline is for a pass that found nothing to do or report. Later ones then look only at the instances that have changed.
func (s *State) SetBaseline() {
	unready := func(each *InstanceState) bool {
		return !each.Available() || !each.Pod.Ready() || each.Pod.Template == nil
	}
	// Under replication, the rules also go by probes, nodes and the list of members.
	if s.Memo == nil || s.Workload.Spec.Replication != nil || len(s.Dirty) < len(s.Wanted) || s.Restore.UnderWay || len(s.ManualEndpointOf)+len(s.Surplus) > 0 || slices.ContainsFunc(s.Wanted, unready) {
		return
	}
	b := &baseline{State: s, seen: map[metav1.Object]struct{}{}, versions: map[types.UID]string{}}
	if wait := s.Clock.Recheck(); wait > 0 {
		b.until = s.Now.Add(wait)
	}
	see(b, s.Pods)
	see(b, s.Claims)
	see(b, s.Secrets)
	see(b, s.History)
	s.Memo.baseline = b
}

func see[T metav1.Object](b *baseline, objects []T) {
	for _, object := range objects {
		b.seen[object], b.versions[object.GetUID()] = struct{}{}, object.GetResourceVersion()
	}
}

func (b *baseline) has(object metav1.Object) bool {
	if _, same := b.seen[object]; same {
		return true
	}
	return object.GetResourceVersion() != "" && b.versions[object.GetUID()] == object.GetResourceVersion()
}

func hasAll[T metav1.Object](b *baseline, then, now []T) bool {
	return len(then) == len(now) && !slices.ContainsFunc(now, func(object T) bool { return !b.has(object) })
}

// resume completes a new State from the baseline, if only the status or metadata of some pods have changed since.
// Otherwise the State is of no further use.
func (b *baseline) resume(s *State) bool {
	was, is := &b.Workload.Status, &s.Workload.Status
	if s.Now.Before(b.Now) || !b.until.IsZero() && s.Clock.Reached(b.until) || was.Revision != is.Revision || !equality.Semantic.DeepEqual(was.Assignments, is.Assignments) ||
		len(s.Pods) != len(b.Pods) || !hasAll(b, b.Claims, s.Claims) || !hasAll(b, b.Secrets, s.Secrets) || !hasAll(b, b.History, s.History) {
		return false
	}
	// Templates are compared by address.
	snapshot := *s.Snapshot
	s.Snapshot, snapshot.Catalog = &snapshot, b.Catalog
	s.Recorded, s.Offline, s.Secret, s.ClaimsOf, s.Placeholder, s.lastRestored = b.Recorded, b.Offline, b.Secret, b.ClaimsOf, b.Placeholder, b.lastRestored
	s.Wanted, s.PodOf = slices.Clone(b.Wanted), maps.Clone(b.PodOf)
	for _, live := range s.Pods {
		if !b.has(live) && !s.replacePod(live) {
			return false
		}
	}
	slices.SortFunc(s.Dirty, func(a, b *InstanceState) int { return instance.Compare(a.Instance, b.Instance) })
	countUnavailable(s)
	indexManualEndpoints(s)
	s.Restore = findRestore(s)
	findBudgets(s)

	for name := range s.ManualEndpointOf {
		if s.PodOf[name] == b.PodOf[name] {
			return false
		}
	}
	return !s.Restore.UnderWay && len(s.Dirty) <= 1+len(s.Wanted)/maxDirtyShare && slices.EqualFunc(s.budgets, b.budgets, func(now, then *Budget) bool {
		return now.Name == then.Name && now.Ours == then.Ours && equality.Semantic.DeepEqual(now.Spec.Selector, then.Spec.Selector)
	})
}

// replacePod fails if the change could bear on which instances are wanted, or on what they are to run.
func (s *State) replacePod(live *corev1.Pod) bool {
	old, parsed := s.PodOf[live.Name], s.Memo.pods.get(&live.ObjectMeta, func() parsedPod { return parsePod(s, live) })
	if old == nil || !parsed.ofInstance {
		return false
	}
	pod := observePod(s, new(parsed.Pod), live, parsed)
	if pod.UID != old.UID || pod.Instance != old.Instance || pod.Template != old.Template || !pod.Live() {
		return false
	}
	i := slices.IndexFunc(s.Wanted, func(each *InstanceState) bool { return each.Pod == old })
	changed := *s.Wanted[i]
	changed.Pod, s.PodOf[live.Name], s.Wanted[i], s.Dirty = pod, pod, &changed, append(s.Dirty, &changed)
	return true
}
