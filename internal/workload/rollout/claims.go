package rollout

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// annotationIdle says why a claim's instance does not run. It is decided once, when the instance
// leaves, so that a later change of volumeRetention deletes nothing that was retained.
const annotationIdle = v1alpha1.Prefix + "idle"

type idleness string

const (
	inUse        idleness = ""
	idleOffline  idleness = "offline"
	idleRetained idleness = "retained"
	idleDoomed   idleness = "doomed"
)

// claim is one of the Workload's claims.
type claim struct {
	*corev1.PersistentVolumeClaim
	instance instance.Instance
	volume   v1alpha1.VolumeName
}

func (c claim) idleness() idleness {
	return idleness(c.Annotations[annotationIdle])
}

// Doomed reports whether a claim's instance was scaled away, and the claim is to be deleted after it.
func Doomed(found *corev1.PersistentVolumeClaim) bool {
	return claim{PersistentVolumeClaim: found}.idleness() == idleDoomed
}

func (p *planner) recognise(found *corev1.PersistentVolumeClaim) (claim, bool) {
	of, labelled := instance.FromLabels(p.Workload, found.Labels)
	volume, named := strings.CutSuffix(found.Name, "-"+of.Name)
	return claim{found, of, v1alpha1.VolumeName(volume)}, labelled && named && p.mayUse(found)
}

func (p *planner) claimOf(name string, volume v1alpha1.VolumeName) (claim, bool) {
	for _, found := range p.claims[name] {
		if found.volume == volume {
			return found, true
		}
	}
	return claim{}, false
}

func (p *planner) retention() v1alpha1.VolumeRetention {
	return ptr.Deref(p.Workload.Spec.VolumeRetention, v1alpha1.VolumeRetention{})
}

// claimsFor plans the claims that a new pod lacks, and reports whether the pod may follow them.
func (p *planner) claimsFor(m *member) (steps []Step, ok bool) {
	for _, volume := range m.target.Volumes {
		switch found, exists := p.claimOf(m.Name, volume.Name); {
		case !exists:
			steps = append(steps, Step{Verb: Create, Object: render.Claim(p.Workload, volume, m.identity())})
		case found.DeletionTimestamp != nil:
			p.wait(v1alpha1.ReasonStarting, "%s waits for its old claim %s to go", m.Name, found.Name)
			return nil, false
		case found.idleness() != inUse:
			return nil, false
		}
	}
	return steps, true
}

// claimsRetired reports whether every claim of an instance that is leaving says what becomes of it.
func (p *planner) claimsRetired(of instance.Instance) bool {
	return !slices.ContainsFunc(p.claims[of.Name], func(c claim) bool { return c.idleness() == inUse && c.DeletionTimestamp == nil })
}

func (p *planner) keepClaims() {
	members := make(map[string]*member, len(p.members))
	for _, m := range p.members {
		members[m.Name] = m
	}
	offline := sets.New(p.Workload.Spec.OfflineInstances...)
	p.modelClaims = map[templateVolume]*corev1.PersistentVolumeClaim{}
	for _, name := range slices.Sorted(maps.Keys(p.claims)) {
		for _, found := range p.claims[name] {
			switch {
			case found.DeletionTimestamp != nil, p.restore.underWay && members[name] == nil:
			case !p.frozen && p.refusedAtBirth(found, members[name]):
				p.takeBack(found)
			case !p.frozen && p.inStep(found, members[name]):
				p.grow(found, p.modelClaim(members[name], found.volume))
			case !p.frozen:
				p.keepClaim(found, members[name], offline.Has(name))
			default:
				// Whatever else is wrong with the spec, a wish to keep the data holds.
				kept := found.DeepCopy()
				if p.owns(found) && p.retention().WhenDeleted != v1alpha1.Delete {
					p.disown(kept)
				}
				render.ProtectFromPruning(kept)
				if !equality.Semantic.DeepEqual(kept.ObjectMeta, found.ObjectMeta) {
					p.do(Step{Verb: Patch, Base: found.PersistentVolumeClaim, Object: kept})
				}
			}
		}
	}
}

// inStep tells without rendering, as is true of nearly all in any pass, that keepClaim would leave a claim's metadata alone.
func (p *planner) inStep(found claim, m *member) bool {
	if _, idle := found.Annotations[annotationIdle]; idle || m == nil || found.instance != m.identity() {
		return false
	}
	referred := slices.ContainsFunc(found.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == p.Workload.UID })
	deleting, model := p.retention().WhenDeleted == v1alpha1.Delete, p.modelClaim(m, found.volume)
	return (deleting && p.owns(found.PersistentVolumeClaim) || !deleting && !referred) && model != nil && render.HasMetadataOf(found.PersistentVolumeClaim, model)
}

type templateVolume struct {
	template *render.Template
	volume   v1alpha1.VolumeName
}

// modelClaim is that of some instance with the member's target. It is nil if that has no such volume.
func (p *planner) modelClaim(m *member, name v1alpha1.VolumeName) *corev1.PersistentVolumeClaim {
	key := templateVolume{m.target, name}
	if volume, used := m.target.Volume(name); used && p.modelClaims[key] == nil {
		p.modelClaims[key] = render.Claim(p.Workload, volume, m.identity())
	}
	return p.modelClaims[key]
}

// keepClaim is given no member for the claim of an instance that is not wanted.
func (p *planner) keepClaim(found claim, m *member, offline bool) {
	pod := p.pods[found.instance.Name]
	deleting := p.retention().WhenScaled == v1alpha1.Delete && !offline
	if found.idleness() == idleDoomed && deleting && !pod.live() {
		p.add(Task{
			Steps: []Step{{Verb: Delete, Object: found.PersistentVolumeClaim}},
			Risky: true,
			Event: &Note{"DeletedClaim", fmt.Sprintf("Deleted claim %s, as volumeRetention.whenScaled is Delete", found.Name)},
		})
		return
	}

	// Only an instance that this Workload is known to have run is scaled away by it.
	_, assigned := p.recorded.Revisions[found.instance.Name]
	idle := idleRetained
	switch {
	case m != nil:
		idle = inUse
	case offline:
		idle = idleOffline
	case deleting && (found.idleness() == idleDoomed || found.idleness() == inUse && (assigned || pod != nil)):
		idle = idleDoomed
	}

	updated := &corev1.PersistentVolumeClaim{ObjectMeta: *found.ObjectMeta.DeepCopy(), Spec: found.Spec, Status: found.Status}
	metav1.SetMetaDataAnnotation(&updated.ObjectMeta, annotationIdle, string(idle))
	if idle == inUse {
		delete(updated.Annotations, annotationIdle)
	}
	if p.retention().WhenDeleted == v1alpha1.Delete {
		p.adopt(updated)
	} else {
		p.disown(updated)
	}
	render.ProtectFromPruning(updated)
	var wanted *corev1.PersistentVolumeClaim
	if m != nil {
		volume, used := m.target.Volume(found.volume)
		if wanted = render.Claim(p.Workload, volume, m.identity()); !used {
			// The volume has left the spec. Its claim stays, and follows the instance from template to template.
			wanted = &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Labels: m.identity().Labels(p.Workload.Name)}}
		}
		render.MergeMetadata(updated, wanted)
	}

	if !equality.Semantic.DeepEqual(updated.ObjectMeta, found.ObjectMeta) {
		task := Task{Steps: []Step{{Verb: Patch, Base: found.PersistentVolumeClaim, Object: updated}}, Risky: true}
		if idle == inUse && found.idleness() != inUse && !pod.live() {
			task.Event = &Note{"ReusedClaim", fmt.Sprintf("%s returns to its retained claim %s, with the data that it left", m.Name, found.Name)}
		}
		p.add(task)
	} else if wanted != nil {
		p.grow(found, wanted)
	}
}
