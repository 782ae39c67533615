package observe

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// Update is something new that instances take one after another: a revision, or the content of a grant.
type Update struct {
	Revision string
	Grant    string
	Source   grant.SourceRef
	// Sidecar is the grant's container, if that is not essential.
	Sidecar string
}

var (
	// AnyRevision stands for those of all templates, which one edit often changes alike.
	AnyRevision = Update{}
	// UsedSources is what a pod that is labelled restart-on-change reads.
	UsedSources = Update{Grant: v1alpha1.LabelRestartOnChange}
	// SourcesChanged is the expiry annotation of such a pod. Nothing in it is about to expire.
	SourcesChanged = expiry.Key(v1alpha1.LabelRestartOnChange)
)

// ContentOf is the update that brings a grant new content.
func ContentOf(granted render.Granted) Update {
	content := Update{Grant: granted.ID(), Source: grant.SourceOf(granted)}
	if granted.Kind == render.KindOptional {
		content.Sidecar = granted.Container
	}
	return content
}

// Canary is what the instances that have an update show of it.
type Canary struct {
	Passed bool
	// Trying is one that has yet to pass, and Failed one that new content seems to have broken.
	Trying, Failed *InstanceState
	// firstWritten is when new content was first written to an instance's Secret, which outlasts both its pod and the operator's memory.
	firstWritten time.Time
}

// Canary is zero for an update that no instance has.
func (s *State) Canary(of Update) Canary {
	return s.canaries()[of]
}

func findCanaries(s *State) map[Update]Canary {
	brokenAlready := sets.New[string]()
	for _, each := range s.Wanted {
		if each.Pod.Live() && each.Target != nil && !each.onTarget() {
			brokenAlready.Insert(slices.DeleteFunc(slices.Clone(each.Pod.Optional), func(name string) bool { return !s.Failing(each.Pod, name) })...)
		}
	}
	canaries := map[Update]Canary{}
	reachable := slices.DeleteFunc(slices.Clone(s.Wanted), func(i *InstanceState) bool { return i.Target == nil || s.Unreachable(i.Pod) })
	for _, each := range slices.Backward(reachable) {
		if revision := (Update{Revision: each.Target.Revision}); each.onTarget() {
			c := canaries[revision]
			c.Passed, c.Trying = c.Passed || passedCanary(s, each.Pod, brokenAlready.Has), cmp.Or(c.Trying, each)
			canaries[revision] = c
		}
		findFirstWritten(s, each, canaries)
		for _, content := range each.contents() {
			c := canaries[content]
			switch {
			case c.Passed && content.Sidecar == "":
			case worksWith(s, each.Pod, content):
				c.Passed = true
			case brokenBy(s, each.Pod, content):
				c.Trying, c.Failed = each, each
			case content.Sidecar == "" || triesSidecar(s, each.Pod, content.Sidecar):
				c.Trying = cmp.Or(c.Trying, each)
			}
			canaries[content] = c
		}
	}
	for _, each := range reachable {
		// An instance's class does not say whether it would have passed with those sidecars excused.
		if len(brokenAlready) > 0 && each.onTarget() && !canaries[Update{Revision: each.Target.Revision}].Passed {
			s.NeedAll()
		}
		if each.onTarget() && each.Target == s.Catalog.Current[each.Template] && !canaries[Update{Revision: each.Target.Revision}].Passed &&
			(!each.Pod.Live() || !each.Pod.revisedAt().Before(s.RevisionTime())) {
			canaries[AnyRevision] = Canary{Trying: each}
		}
	}
	return canaries
}

func findFirstWritten(s *State, to *InstanceState, canaries map[Update]Canary) {
	var grants []GrantState
	if to.Pod.Live() {
		grants = to.Pod.Grants
	} else {
		grants = s.GrantsOfNewPod(to)
	}
	for i := range grants {
		g := &grants[i]
		if g.Secret == nil || !g.Desired.Exists() || g.Stale || awaitsReplacement(s, to.Pod, g) || cannotTry(s, to.Pod, g) {
			continue
		}
		c := canaries[ContentOf(g.Granted)]
		if c.firstWritten.IsZero() || g.Stored.Written.Time.Before(c.firstWritten) {
			c.firstWritten = g.Stored.Written.Time
		}
		// Its restart was called off, but any other would start it on the new content.
		if to.Pod.Live() && s.JustCalledOff(to.Pod) {
			c.Trying = cmp.Or(c.Trying, to)
		}
		canaries[ContentOf(g.Granted)] = c
	}
}

// awaitsReplacement is true of new content that a pod does not try, as when its Secret was deleted and made again.
// Were that a trial, the pod that is replaced to be the canary would keep its old copy, and be replaced again for ever.
func awaitsReplacement(s *State, pod *Pod, g *GrantState) bool {
	return pod.Live() && pod.Healthy && !pod.Draining() && !s.JustCalledOff(pod) && g.Undelivered() && g.Stage() == record.StageNone &&
		(!s.Policy.InPlace || g.Method(pod) == v1alpha1.ToleratesReplace)
}

// cannotTry is true of a sidecar that shows nothing about its content, as when its image cannot be pulled. Another instance must try that.
func cannotTry(s *State, pod *Pod, g *GrantState) bool {
	return g.Kind == render.KindOptional && pod.Live() && s.Failing(pod, g.Container) && !triesSidecar(s, pod, g.Container)
}

// triesSidecar is false of an instance that is down for other reasons, as no sidecar waits for that.
func triesSidecar(s *State, pod *Pod, sidecar string) bool {
	return pod.Live() && !pod.Record.Restarts[sidecar].FailedBefore && (pod.Running(sidecar) || s.Retrying(pod, sidecar))
}

// onTarget is also true of an instance whose next pod will be.
func (i *InstanceState) onTarget() bool {
	return !i.Pod.Live() || i.Pod.Labels[v1alpha1.LabelRevision] == i.Target.Revision
}

// contents are those that the instance has the latest of, or is about to start with.
func (i *InstanceState) contents() (all []Update) {
	if !i.Pod.Live() {
		for _, granted := range i.Target.Grants() {
			all = append(all, ContentOf(granted))
		}
		return append(all, UsedSources)
	}
	for j := range i.Pod.Grants {
		if g := &i.Pod.Grants[j]; !g.Pending() || g.Stage() == record.StageRestarted {
			all = append(all, ContentOf(g.Granted))
		}
	}
	if _, changed := i.Pod.Annotations[SourcesChanged]; !changed {
		all = append(all, UsedSources)
	}
	return all
}

// findWorking finds the revisions that one instance has passed, and in which none is failing.
func findWorking(s *State) map[*render.Template]bool {
	working := map[*render.Template]bool{}
	var failed []*render.Template
	for _, pod := range s.PodOf {
		switch {
		case !pod.Live():
		case !pod.Healthy || pod.SidecarUnready() || s.Failing(pod, v1alpha1.MainContainer):
			failed = append(failed, pod.Template)
		case passedCanary(s, pod, func(string) bool { return false }):
			working[pod.Template] = true
		}
	}
	for _, each := range failed {
		delete(working, each)
	}
	return working
}
