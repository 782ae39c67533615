package rollout

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// ContentChange is a grant of one instance whose source has, or would have, other content than its container.
type ContentChange struct {
	Instance, Container, Grant string
	Source                     grant.SourceRef
	// Keys are those that differ, of the ones that the container uses.
	Keys []string
	// Method is what the new content takes. Manual is set if rollout.manual leaves that to a person.
	Method v1alpha1.Tolerance
	Manual bool
	// Missing says why the source has nothing for the container, which then keeps what it has.
	Missing string
}

// PendingRotations are those that the operator has yet to finish, whether or not it has seen that they are needed.
// The snapshot needs the instances' Secrets. A grant whose source it lacks counts only once its Secret has been rewritten.
func PendingRotations(snapshot *observe.Snapshot) (pending []ContentChange) {
	s := observe.Observe(assumePrepared(snapshot))
	for _, of := range s.Wanted {
		if !of.Pod.Live() {
			continue
		}
		for _, g := range s.GrantsOf(of.Pod, of.Pod.Template) {
			if g.Pending() {
				pending = append(pending, contentChange(s, of, &g))
			}
		}
	}
	return pending
}

// SourceEdits say how sources change together with a Workload.
type SourceEdits struct {
	// Before and After hold the same sources, but for those that do not exist yet.
	Before, After grant.Contents
	// Unknown are sources that may change, with content that cannot be read.
	Unknown sets.Set[grant.SourceRef]
}

// Concern reports whether any grant draws on a source that is edited.
func (e SourceEdits) Concern(catalog observe.Catalog) bool {
	return slices.ContainsFunc(catalog.Sources().UnsortedList(), func(ref grant.SourceRef) bool { return e.After.Has(ref) || e.Unknown.Has(ref) })
}

// PreviewEdits is Preview, with what new content in the sources would do. If the snapshot lacks an
// instance's Secret, its container is taken to have what the source has now.
func PreviewEdits(snapshot *observe.Snapshot, live *v1alpha1.Workload, edits SourceEdits) (Forecast, []ContentChange) {
	before, after := *assumePrepared(snapshot), *assumePrepared(snapshot)
	before.Contents, after.Contents = edits.Before, edits.After
	e := editor{was: observe.Observe(&before), will: observe.Observe(&after)}
	after.Secrets = e.secrets()

	forecast := Preview(&after, live, edits.Unknown)
	if forecast.Refusal != "" {
		return forecast, nil
	}
	var changes []ContentChange
	s := observe.Observe(&after)
	forecast.JobContents = e.jobContents(edits)
	forecast.Steps = append(preparations(s, live, edits), forecast.Steps...)
	for _, of := range s.Wanted {
		if !of.Pod.Live() {
			continue
		}
		template := of.Target
		if s.Policy.Manual {
			template = of.Pod.Template
		}
		for _, g := range s.GrantsOf(of.Pod, template) {
			if (g.Stale || g.Desired.Missing != "") && e.changes(of.Pod, template, g.Granted) {
				changes = append(changes, contentChange(s, of, &g))
			}
		}
	}
	return forecast, changes
}

// editor sees one Workload before and after its sources are edited.
type editor struct{ was, will *observe.State }

func (e editor) changes(pod *observe.Pod, template *render.Template, granted render.Granted) bool {
	before, after := e.was.Resolver.Desired(template, granted, pod.Instance, pod.Spec.NodeName), e.will.Resolver.Desired(template, granted, pod.Instance, pod.Spec.NodeName)
	return before.Exists() != after.Exists() || len(grant.ChangedKeys(before.Data, after.Data)) > 0
}

// secrets are the instances' Secrets for the grants whose desired content differs, with no delivery under way.
func (e editor) secrets() (secrets []*corev1.Secret) {
	for _, pod := range e.was.PodOf {
		for _, g := range e.was.GrantsOf(pod, pod.Template) {
			if !e.changes(pod, pod.Template, g.Granted) {
				continue
			}
			secret := render.GrantSecret(e.was.Workload, g.Granted, pod.Instance)
			if secret.Data = g.Desired.Data; g.Secret != nil {
				secret.Data = g.Secret.Data
			}
			record.SetVersion(secret, g.Record.Has)
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

func contentChange(s *observe.State, of *observe.InstanceState, g *observe.GrantState) ContentChange {
	change := ContentChange{Instance: of.Name, Container: g.Container, Grant: g.Name, Source: grant.SourceOf(g.Granted), Missing: g.Desired.Missing}
	if g.Stale {
		change.Keys = grant.ChangedKeys(g.Secret.Data, g.Desired.Data)
	}
	if change.Method = v1alpha1.ToleratesIgnore; g.Pending() {
		change.Method = g.Method(of.Pod)
		change.Manual = s.Policy.Manual && change.Method != v1alpha1.ToleratesReload
	}
	return change
}
