package diagnose

import (
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// InstanceSummary is an instance as the operator sees it.
type InstanceSummary struct {
	instance.Instance
	// Pod is nil if there is none, and Template if there is none or its history is lost.
	Pod      *corev1.Pod
	Template *render.Template

	Wanted, Offline bool
	// Updated is set if the pod is on the spec's revision.
	Updated bool
	// Serving is set if it is in its Services, Available if for minReadySeconds, and Draining if it is leaving them.
	Serving, Available, Draining bool
	// Cause says why a wanted instance is not available, as the rest of a sentence that starts with its name.
	Cause string

	// Role is that of the pod's label, which it has had since RoleSince. Lagging is set for a follower that is not caught up.
	Role      v1alpha1.Role
	RoleSince time.Time
	Lagging   bool
	// Member is empty unless the status lists it.
	Member v1alpha1.MemberPhase
	// Rebuilding is set until its old pod and claims are gone.
	Rebuilding bool

	// Restarting are the containers that the node has yet to stop for a planned restart.
	Restarting []string
	// Failing says what is wrong with each container that cannot start or has lately crashed.
	Failing map[string]string
	Grants  []GrantSummary
}

// GrantSummary is the content that one container has. A time is zero if there is none.
type GrantSummary struct {
	Container, Name      string
	Source               grant.SourceRef
	Tolerates            v1alpha1.Tolerance
	ExpiresAt, RotatedAt time.Time
	// Rotating is set while newer content is on its way.
	Rotating bool
}

// Inspect lists the wanted, leaving and offline instances in order. The snapshot needs no Secrets, sources or classes.
func Inspect(snapshot *observe.Snapshot) []InstanceSummary {
	s := observe.Observe(snapshot)
	seen := map[string]*InstanceSummary{}
	for name, pod := range s.PodOf {
		seen[name] = summarise(s, pod)
	}
	of := func(each instance.Instance) *InstanceSummary {
		if seen[each.Name] == nil {
			seen[each.Name] = &InstanceSummary{Instance: each}
		}
		return seen[each.Name]
	}
	for _, wanted := range s.Wanted {
		summary := of(wanted.Instance)
		summary.Wanted, summary.Rebuilding = true, wanted.Rebuild
		summary.Updated = wanted.Pod.Live() && wanted.Pod.Template != nil && wanted.Pod.Template == s.Catalog.Current[wanted.Template]
		if !summary.Available {
			summary.Cause = Pod(s, wanted.Pod)
		}
	}
	for _, each := range s.Offline {
		of(each).Offline = true
	}
	for _, member := range s.Workload.Status.Members {
		// One that has yet to leave may have nothing left but its name.
		each := instance.Instance{Name: member.Name}
		if ordinal, err := strconv.ParseInt(member.Name[strings.LastIndex(member.Name, "-")+1:], 10, 32); err == nil {
			each.Ordinal = int32(ordinal)
		}
		of(each).Member = member.Phase
	}

	all := make([]InstanceSummary, 0, len(seen))
	for _, summary := range seen {
		all = append(all, *summary)
	}
	slices.SortFunc(all, func(a, b InstanceSummary) int { return instance.Compare(a.Instance, b.Instance) })
	return all
}

func summarise(s *observe.State, pod *observe.Pod) *InstanceSummary {
	seen := &InstanceSummary{
		Instance: pod.Instance, Pod: pod.Pod, Template: pod.Template,
		Serving: pod.Serving, Available: pod.Available, Draining: pod.Draining(), Failing: map[string]string{},
	}
	if role := pod.Role; role != nil && role.Labelled != "" {
		seen.Role, seen.RoleSince, seen.Lagging = role.Labelled, role.Record.Since.Time, role.Labelled == v1alpha1.RoleFollower && role.Lagging
		if role.Labelled == v1alpha1.RoleLeader {
			seen.RoleSince = s.LeaderSince(pod).Time
		}
	}
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		status := pod.Container(container.Name)
		oneOff := render.FindContainer(&pod.Spec, container.Name) == nil
		switch {
		case pod.Stopping(container.Name):
			seen.Restarting = append(seen.Restarting, container.Name)
		case !pod.Live(), oneOff && pod.Succeeded(container.Name):
		case s.Failing(pod, container.Name):
			seen.Failing[container.Name] = Container(status)
		}
	}
	for _, g := range s.GrantsOf(pod, pod.Template) {
		seen.Grants = append(seen.Grants, GrantSummary{
			Container: g.Container, Name: g.Name, Source: grant.SourceOf(g.Granted), Tolerates: g.Tolerates(),
			ExpiresAt: g.Record.Has.ExpiresAt.Time, RotatedAt: g.Record.RotatedAt.Time, Rotating: g.Record.Delivery != nil,
		})
	}
	return seen
}
