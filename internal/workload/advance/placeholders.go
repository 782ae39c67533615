package advance

import (
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/placeholder"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

// placeholders makes those that a gate has asked for, and deletes those that have served their purpose, or are in the way.
func placeholders(s *observe.State, decisions admit.Decisions, chosen map[*observe.InstanceState]*admit.Decision) (tasks []plan.Task) {
	kept := sets.New[*corev1.Pod]()
	lastRejected := sync.OnceValue(func() time.Time { return lastUnschedulable(s) })
	for i := range decisions {
		d := &decisions[i]
		if d.Placeholder == nil {
			continue
		}
		if d.Placeholder.Create != nil {
			tasks = append(tasks, *plan.Do(createPlaceholder(d)))
		}
		pod := d.Instance.Pod
		both := []*corev1.Pod{placeholder.Find(s, pod, d.Target, placeholder.Stay), placeholder.Find(s, pod, d.Target, placeholder.Move)}
		if j := slices.IndexFunc(both, func(each *corev1.Pod) bool { return placeholder.HoldsRoom(s, pod, each) }); j < 0 {
			kept.Insert(slices.DeleteFunc(both, func(each *corev1.Pod) bool { return each == nil || each.Spec.NodeName != "" })...)
		} else if going := chosen[d.Instance]; going.Allowed() && going.Evicts() || lastRejected().Before(both[j].CreationTimestamp.Time) {
			// Otherwise it may have taken the room that another instance left for its own successor.
			kept.Insert(both[j])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Placeholder)) {
		found := s.Placeholder[name]
		owner := s.PodOf[observe.PlaceholderOwner(found).Name]
		// The room stays reserved while the old pod stops.
		reserves := owner != nil && owner.DeletionTimestamp != nil && placeholder.HoldsRoom(s, owner, found)
		if !kept.Has(found) && !reserves && found.DeletionTimestamp == nil {
			tasks = append(tasks, *plan.Do(plan.Step{Verb: plan.Delete, Object: found}))
		}
	}
	return tasks
}

func createPlaceholder(d *admit.Decision) plan.Step {
	pod := d.Instance.Pod
	step := plan.Step{Verb: plan.Create, Object: d.Placeholder.Create, DefaultFSGroup: d.Target.HasDefaultFSGroup()}
	if pod.Annotations[record.PlaceholderRefused] != d.Target.Revision {
		noted := pod.DeepCopy()
		metav1.SetMetaDataAnnotation(&noted.ObjectMeta, record.PlaceholderRefused, d.Target.Revision)
		step.IfRefused = &plan.Step{Verb: plan.Patch, Base: pod.Pod, Object: noted}
		step.Warning = plan.Notef("PlaceholderRefused", "The scheduler cannot be asked about the successor of %s, so the present nodes decide", pod.Name)
	}
	return step
}

// lastUnschedulable is when the newest pod of an instance was made for which the scheduler has found no node.
func lastUnschedulable(s *observe.State) (last time.Time) {
	for _, each := range s.Wanted {
		if each.Pod.Live() && observe.Unschedulable(each.Pod.Pod) {
			last = moment.Later(last, each.Pod.CreationTimestamp.Time)
		}
	}
	return last
}
