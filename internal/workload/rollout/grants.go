package rollout

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// nextVersion is later than the last even if the clock is not.
func (p *planner) nextVersion(stored *corev1.Secret) metav1.MicroTime {
	next := p.Now.Truncate(time.Microsecond)
	if stored != nil {
		next = later(next, provenanceOf(stored).Written.Add(time.Microsecond))
	}
	return metav1.NewMicroTime(next)
}

// store writes an offer to an instance's Secret, which is nil if there is none yet.
func (p *planner) store(grant render.Granted, of instance.Instance, stored *corev1.Secret, o offer, version metav1.MicroTime) Step {
	step := Step{Verb: Create, Issue: o.issue}
	secret := render.GrantSecret(p.Workload, grant, of)
	if stored != nil {
		step.Verb, step.Base, secret = Patch, stored, stored.DeepCopy()
		p.adopt(secret)
	}
	if o.issue == nil {
		secret.Data = maps.Clone(o.data)
	}
	o.provenance.Written = version
	o.provenance.stamp(secret)
	step.Object = secret
	return step
}

// provision brings an instance's Secrets up to date for a pod that is about to be made, and records them on it.
func (p *planner) provision(m *member, pod *corev1.Pod) Task {
	var task Task
	for _, grant := range m.target.Grants() {
		stored := p.secrets[grant.SecretName(m.Instance)]
		o := p.offerFor(m.target, grant, m.Instance, "")
		has := o.provenance
		has.Written = p.nextVersion(stored)
		switch {
		case !o.exists() && stillFits(grant, stored):
			has = provenanceOf(stored)
		case !o.exists() && stored != nil:
			// It is for another node, or from another source. Without it, the container waits until it has its own.
			task.Steps, task.Risky = append(task.Steps, Step{Verb: Delete, Object: stored}), true
		case !o.exists():
		case stored == nil || p.supersedes(&o, stored) && !p.keepsCopy(grant, &o, stored):
			if stored != nil && provenanceOf(stored).expires() && p.reached(provenanceOf(stored).markAt()) {
				p.noteRenewal(pod)
			}
			// Were the pod there after all, a patch would change its content under it.
			task.Steps, task.Risky = append(task.Steps, p.store(grant, m.Instance, stored, o, has.Written)), task.Risky || stored != nil
		default:
			has = provenanceOf(stored)
		}
		hold(pod, grant.ID(), heldGrant{Has: has})
	}
	return task
}

// restoreDependencies makes any claim or Secret that a pod lacks, whether it was deleted or had to
// wait for a node. It returns the steps, if any, that bring the pod's record in line.
func (p *planner) restoreDependencies(m *member) []Step {
	pod := m.pod
	if pod.template == nil {
		return nil
	}
	for _, volume := range pod.template.Volumes {
		if _, exists := p.claimOf(m.Name, volume.Name); exists || pod.Spec.NodeName != "" {
			continue
		}
		if wanted, kept := m.target.Volume(volume.Name); kept {
			volume = wanted
		}
		if p.restore.underWay {
			p.awaitRestore(m.Name)
		} else {
			p.do(Step{Verb: Create, Object: render.Claim(p.Workload, volume, pod.instance)})
		}
	}
	for _, h := range pod.holdings {
		switch {
		case h.secret == nil && h.offer.exists():
			// A container that has never run will start with this very content.
			version := h.held.Has.Written
			if pod.status(h.Container).ContainerID != "" {
				version = p.nextVersion(nil)
			}
			p.do(p.store(h.Granted, m.Instance, nil, h.offer, version))
		case h.secret == nil && h.offer.missing != "":
			p.wait(v1alpha1.ReasonWaitingForGrant, "%s", h.offer.missing)
		case h.secret == nil:
		case !p.owns(h.secret):
			adopted := h.secret.DeepCopy()
			p.add(Task{Steps: []Step{{Verb: Patch, Base: h.secret, Object: adopted}}, Risky: p.adopt(adopted)})
		case !h.undelivered() && !equality.Semantic.DeepEqual(h.stored, h.held.Has):
			h.held.Has = h.stored
			return []Step{*h.recording(pod, h.held)}
		}
	}
	return nil
}

// dropUnusedSecrets deletes the copies that no pod has, and none is about to have.
func (p *planner) dropUnusedSecrets() {
	if p.frozen || len(p.secrets) == 0 {
		return
	}
	used, unknown := sets.New[string](), sets.New[string]()
	for _, m := range p.members {
		for _, grant := range m.target.Grants() {
			used.Insert(grant.SecretName(m.Instance))
		}
	}
	for _, pod := range p.pods {
		if pod.template == nil {
			unknown.Insert(pod.Name)
			continue
		}
		for _, grant := range pod.template.Grants() {
			used.Insert(grant.SecretName(pod.instance))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.secrets)) {
		if secret := p.secrets[name]; p.owns(secret) && !used.Has(name) && !unknown.Has(secret.Labels[v1alpha1.LabelInstance]) {
			p.add(Task{Steps: []Step{{Verb: Delete, Object: secret}}, Risky: true})
		}
	}
}
