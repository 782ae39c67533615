package observe

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// maxRotationGrace is how long a rotation in place may keep an expired pod from being evicted.
const maxRotationGrace = 30 * time.Second

// GrantState is one grant of one pod. Content goes from the source to the instance's Secret to the container.
type GrantState struct {
	render.Granted
	Desired grant.DesiredContent
	// Secret is nil if the instance has none, and Stored is its version.
	Secret *corev1.Secret
	Stored record.ContentVersion
	Record record.GrantRecord
	// SecretOwned is set if the Workload controls the Secret.
	SecretOwned bool
	// Stale is set if the desired content supersedes the Secret's.
	Stale bool
}

// GrantsOf are the grants that a pod has under a template, which may be nil.
func (s *State) GrantsOf(pod *Pod, template *render.Template) []GrantState {
	if template == nil {
		return nil
	}
	var all []GrantState
	for _, granted := range template.Grants() {
		g := GrantState{
			Granted: granted,
			Desired: s.Resolver.Desired(template, granted, pod.Instance, pod.Spec.NodeName),
			Secret:  s.Secret[granted.SecretName(pod.Instance)],
			Record:  pod.Record.Grants[granted.ID()],
		}
		if g.Secret != nil {
			g.Stored, g.SecretOwned = record.VersionOf(g.Secret), s.Owns(g.Secret)
			g.Stale = s.Resolver.Supersedes(&g.Desired, g.Secret, g.Stored)
		}
		all = append(all, g)
	}
	return all
}

// GrantsOfNewPod are those that the instance's next pod would have.
func (s *State) GrantsOfNewPod(of *InstanceState) []GrantState {
	return s.GrantsOf(&Pod{Pod: &corev1.Pod{}, Instance: of.Instance, Record: &record.Pod{}}, of.Target)
}

// Undelivered is true if the Secret has content that the container is not known to use.
func (g *GrantState) Undelivered() bool {
	return g.Secret != nil && !g.Stored.Written.Equal(&g.Record.Has.Written)
}

func (g GrantState) aheadOfSecret() bool {
	if g.Secret == nil {
		return g.Desired.Exists()
	}
	return g.Stored.Written.Before(&g.Record.Has.Written) || g.Record.Delivery != nil && g.Stored.Written.Before(&g.Record.Delivery.Version)
}

// Pending is true until the container has the desired content, unless it ignores changes.
func (g *GrantState) Pending() bool {
	return (g.Stale || g.Undelivered()) && g.Tolerates() != v1alpha1.ToleratesIgnore
}

// Renewal is true if the new content differs only in its dates.
func (g *GrantState) Renewal() bool {
	return g.Record.Has.Expires() && g.Record.Has.Request == g.Desired.Version.Request
}

// Cause says why the grant is pending.
func (g *GrantState) Cause() string {
	if g.Renewal() {
		return fmt.Sprintf("grant %s of %s expires at %s", g.Name, g.Container, expiry.Format(g.Record.Has.ExpiresAt.Time))
	}
	return fmt.Sprintf("grant %s of %s changed", g.Name, g.Container)
}

// Delivery is that of the stored version. An older one is void.
func (g *GrantState) Delivery() record.Delivery {
	if d := g.Record.Delivery; d != nil && d.Version.Equal(&g.Stored.Written) {
		return *d
	}
	return record.Delivery{Version: g.Stored.Written}
}

// Stage is that of Delivery.
func (g *GrantState) Stage() record.Stage {
	return g.Delivery().Stage
}

// Method is the least that makes the container use new content, as things stand.
func (g *GrantState) Method(pod *Pod) v1alpha1.Tolerance {
	id := pod.Container(g.Container).ContainerID
	switch tolerates := g.Tolerates(); {
	case pod.Spec.NodeName == "":
		return v1alpha1.ToleratesReload
	case g.Kind == render.KindInit || tolerates == v1alpha1.ToleratesReplace:
		return v1alpha1.ToleratesReplace
	case g.Stage() == record.StageRestarted, id == "", id == pod.Record.Restarts[g.Container].Container && !pod.Running(g.Container):
		// Its next start is on the way already, perhaps with an image that a restart must not undo.
		return v1alpha1.ToleratesReload
	default:
		return tolerates
	}
}

// Overdue is true once the time in the grant's expiry annotation has passed.
func (s *State) Overdue(g *GrantState) bool {
	return g.Record.Has.Expires() && s.Clock.Reached(g.Record.Has.EvictAt())
}

// BeyondRotation is true of an overdue grant that has had its chance of a rotation in place.
func (s *State) BeyondRotation(pod *Pod, g *GrantState) bool {
	if s.Policy.Manual && g.Method(pod) != v1alpha1.ToleratesReload {
		return true
	}
	grace := min(maxRotationGrace, g.Record.Has.ExpiresAt.Sub(g.Record.Has.EvictAt()))
	// A node that is merely slow would be no quicker to start a new pod.
	if g.Stage() != record.StageArrived {
		grace = maxRotationGrace
	}
	return !g.Stale && g.Stage() != record.StageRestarted && s.Clock.Waited(g.Stored.Written.Time, grace)
}

// MissingContent says why a new pod of a template would lack something, or is empty.
// With essentialOnly, it leaves out what would only keep a sidecar from starting.
func (s *State) MissingContent(of *InstanceState, template *render.Template, essentialOnly bool) string {
	node := ""
	if of.Pod != nil {
		node = of.Pod.Spec.NodeName
	}
	for _, granted := range template.Grants() {
		// A missing volume holds up the whole pod, but a missing variable only its container.
		if essentialOnly && granted.Kind == render.KindOptional && granted.MountPath == "" {
			continue
		}
		if desired := s.Resolver.Desired(template, granted, of.Instance, node); desired.Missing != "" && !grant.StillFits(granted, s.Secret[granted.SecretName(of.Instance)]) {
			return desired.Missing
		}
	}
	return ""
}
