package rotate

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// nextVersion is later than the last even if the clock is not.
func nextVersion(s *observe.State, stored *corev1.Secret) metav1.MicroTime {
	next := s.Now.Truncate(time.Microsecond)
	if stored != nil {
		next = moment.Later(next, record.VersionOf(stored).Written.Add(time.Microsecond))
	}
	return metav1.NewMicroTime(next)
}

// store writes the desired content to an instance's Secret, or makes that.
func store(s *observe.State, g *observe.GrantState, of instance.Instance, written metav1.MicroTime) plan.Step {
	step := plan.Step{Verb: plan.Create, Issue: g.Desired.Issue}
	secret := render.GrantSecret(s.Workload, g.Granted, of)
	if g.Secret != nil {
		step.Verb, step.Base, secret = plan.Patch, g.Secret, g.Secret.DeepCopy()
		s.Adopt(secret)
	}
	if g.Desired.Issue == nil {
		secret.Data = maps.Clone(g.Desired.Data)
	}
	version := g.Desired.Version
	version.Written = written
	record.SetVersion(secret, version)
	step.Object = secret
	return step
}

// StoreForJob writes a Job's own copy of a grant's content. It is never rotated.
func StoreForJob(s *observe.State, g *observe.GrantState, job *observe.Job) plan.Step {
	step := store(s, g, render.AsInstance(job.Name), nextVersion(s, g.Secret))
	secret := step.Object.(*corev1.Secret)
	delete(secret.Labels, v1alpha1.LabelInstance)
	record.SetJobOf(&secret.ObjectMeta, job.UID)
	return step
}

// Rewrite brings the Secrets of some grants of a pod up to date. It is nil if they are.
func Rewrite(s *observe.State, pod *observe.Pod, grants []observe.GrantState) *plan.Task {
	var steps []plan.Step
	for i := range grants {
		if g := &grants[i]; g.Stale {
			steps = append(steps, store(s, g, pod.Instance, nextVersion(s, g.Secret)))
		}
	}
	if len(steps) == 0 {
		return nil
	}
	return &plan.Task{Steps: steps, NeedsFreshRead: true, Instance: pod.Name}
}

// ForSuccessor writes, of the contents that a pod is replaced for, those whose old copies it gives up. Provision would keep these.
func ForSuccessor(s *observe.State, pod *observe.Pod, contents []observe.Update) (steps []plan.Step) {
	for i := range pod.Grants {
		if g := &pod.Grants[i]; slices.Contains(contents, observe.ContentOf(g.Granted)) && s.GivesUpCopy(pod, g) {
			steps = append(steps, store(s, g, pod.Instance, nextVersion(s, g.Secret)))
		}
	}
	return steps
}

// Provision brings an instance's Secrets up to date for a pod that is about to be made, and records them on that pod.
func Provision(s *observe.State, of *observe.InstanceState, pod *corev1.Pod) plan.Task {
	task := plan.Task{Instance: of.Name}
	for _, g := range s.GrantsOfNewPod(of) {
		has := g.Desired.Version
		has.Written = nextVersion(s, g.Secret)
		switch exists := g.Desired.Exists(); {
		case !exists && grant.StillFits(g.Granted, g.Secret):
			has = g.Stored
		case !exists && g.Secret != nil:
			// It is for another node, or from another source. Without it, the container waits until it has its own.
			task.Steps, task.NeedsFreshRead = append(task.Steps, plan.Step{Verb: plan.Delete, Object: g.Secret}), true
		case !exists:
		case g.Secret == nil || g.Stale && !s.KeepsCopy(&g):
			if g.Stored.Expires() && s.Clock.Reached(g.Stored.EvictAt()) {
				record.StartRenewal(pod, s.Now)
			}
			// Were the pod there after all, a patch would change its content under it.
			task.Steps, task.NeedsFreshRead = append(task.Steps, store(s, &g, of.Instance, has.Written)), task.NeedsFreshRead || g.Secret != nil
		default:
			has = g.Stored
		}
		record.SetGrant(pod, g.ID(), record.GrantRecord{Has: has})
	}
	return task
}

// RestoreSecrets makes any that a pod lacks, whether it was deleted or had to wait for a node.
// update, if not nil, is a write to the pod that brings its record in line.
func RestoreSecrets(s *observe.State, pod *observe.Pod) (out plan.Output, update *plan.Task) {
	for i := range pod.Grants {
		switch g := &pod.Grants[i]; {
		case g.Secret == nil && g.Desired.Exists():
			// A container that has never run will start with this very content. But a token's Secret is empty at first, and can be mounted so.
			written := g.Record.Has.Written
			if pod.Container(g.Container).ContainerID != "" || g.MountPath != "" && g.Desired.Issue != nil && g.Desired.Issue.Token != nil {
				written = nextVersion(s, nil)
			}
			out.Do(store(s, g, pod.Instance, written))
		case g.Secret == nil && g.Desired.Missing != "":
			out.Report(plan.Waiting, v1alpha1.ReasonWaitingForGrant, "%s", g.Desired.Missing)
		case g.Secret == nil:
		case !g.SecretOwned:
			adopted := g.Secret.DeepCopy()
			out.Add(&plan.Task{Steps: []plan.Step{{Verb: plan.Patch, Base: g.Secret, Object: adopted}}, NeedsFreshRead: s.Adopt(adopted)})
		case !g.Undelivered() && !g.Stored.Equal(&g.Record.Has):
			held := g.Record
			held.Has = g.Stored
			return out, plan.Do(recording(pod, g, held))
		}
	}
	return out, nil
}

// UnusedSecrets deletes the copies that no pod has, and none is about to have.
func UnusedSecrets(s *observe.State) (out plan.Output) {
	if s.SpecInvalid() || allInUse(s) {
		return out
	}
	used, unknown := sets.New[string](), sets.New[string]()
	for _, granted := range s.PreparedGrants() {
		used.Insert(granted.PreparedName(s.Workload.Name))
	}
	for _, wanted := range s.Wanted {
		for _, granted := range wanted.Target.Grants() {
			used.Insert(granted.SecretName(wanted.Instance))
		}
	}
	for _, pod := range s.PodOf {
		if pod.Template == nil {
			unknown.Insert(pod.Name)
			continue
		}
		for _, granted := range pod.Template.Grants() {
			used.Insert(granted.SecretName(pod.Instance))
		}
	}
	for _, name := range sets.List(sets.KeySet(s.Secret).Difference(used)) {
		secret := s.Secret[name]
		if of := secret.Labels[v1alpha1.LabelInstance]; s.Owns(secret) && !unknown.Has(of) {
			out.Add(&plan.Task{Steps: []plan.Step{{Verb: plan.Delete, Object: secret}}, NeedsFreshRead: true, Instance: of})
		}
	}
	return out
}

// allInUse is the usual case, which takes no names to tell.
func allInUse(s *observe.State) bool {
	used := 0
	for _, pod := range s.PodOf {
		for i := range pod.Grants {
			if pod.Grants[i].Secret != nil {
				used++
			}
		}
	}
	return used == len(s.Secret)
}
