// Package adopt hands a live StatefulSet's pods, claims, Services and budget to a Workload.
package adopt

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/kubectl/pkg/util/podutils"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/convert"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// Observed is a StatefulSet and all of its namespace that bears on it.
type Observed struct {
	Set *appsv1.StatefulSet
	convert.RelatedObjects
	Pods      []corev1.Pod
	Claims    []corev1.PersistentVolumeClaim
	Revisions []appsv1.ControllerRevision
}

// Plan is all that an adoption needs once the StatefulSet has gone. It is stored in the cluster,
// and a later release may be the one to finish it, so the JSON names never change.
type Plan struct {
	SetUID types.UID `json:"setUID"`
	// Retention is the StatefulSet's own, from before the adoption changed it.
	Retention *appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy `json:"retention,omitempty"`
	Workload  *v1alpha1.Workload                                      `json:"workload"`
	// Pods and Claims map names to ordinals.
	Pods   map[string]int32 `json:"pods"`
	Claims map[string]int32 `json:"claims"`
	// Services and Budget pass to the Workload.
	Services []string `json:"services,omitempty"`
	Budget   string   `json:"budget,omitempty"`
	// Drained are other Services, which a pod is to leave before it is replaced.
	Drained []string `json:"drained,omitempty"`
	// OldBudget has another name than the Workload's, which replaces it.
	OldBudget *Reference `json:"oldBudget,omitempty"`
	// Revisions are the StatefulSet's history, which nothing would collect.
	Revisions []Reference `json:"revisions,omitempty"`

	Notes []convert.Note `json:"-"`
}

// Reference names one object, and no later one of that name.
type Reference struct {
	Name string    `json:"name"`
	UID  types.UID `json:"uid"`
}

type planner struct {
	Observed
	Plan
	refusals []error
}

// Decide does no I/O. Its error has a line for each reason not to go on. A lost field is one, unless losses are accepted.
func Decide(observed Observed, acceptLosses bool) (*Plan, error) {
	result := convert.StatefulSet(observed.Set, observed.RelatedObjects)
	p := &planner{Observed: observed, Plan: Plan{
		SetUID:    observed.Set.UID,
		Retention: observed.Set.Spec.PersistentVolumeClaimRetentionPolicy,
		Workload:  result.Workload,
		Pods:      map[string]int32{},
		Claims:    map[string]int32{},
	}}
	p.checkSet()
	p.findPods()
	p.findClaims()
	p.findServices(result)
	p.findBudget(result)
	p.checkBudgets()
	p.checkLosses(result.Notes, acceptLosses)
	for i := range observed.Revisions {
		if revision := &observed.Revisions[i]; metav1.IsControlledBy(revision, p.Set) {
			p.Plan.Revisions = append(p.Plan.Revisions, Reference{revision.Name, revision.UID})
		}
	}
	if len(p.refusals) == 0 {
		return &p.Plan, result.Validate()
	}
	return &p.Plan, errors.Join(p.refusals...)
}

func (p *planner) refuse(format string, args ...any) {
	p.refusals = append(p.refusals, fmt.Errorf(format, args...))
}

func (p *planner) note(kind, name, field, format string, args ...any) {
	p.Notes = append(p.Notes, convert.Note{Source: convert.Source{Kind: kind, Name: name}, Field: field, Message: fmt.Sprintf(format, args...)})
}

func (p *Plan) manual() bool {
	return p.Workload.Spec.Rollout != nil && p.Workload.Spec.Rollout.Manual
}

func (p *planner) checkSet() {
	set := p.Set
	if owner := metav1.GetControllerOf(set); owner != nil {
		p.refuse("%s %s controls the StatefulSet, and would make it again; release it from there first", owner.Kind, owner.Name)
	}
	if release := set.Annotations["meta.helm.sh/release-name"]; release != "" {
		p.note(convert.KindStatefulSet, set.Name, "", "upgrading the Helm release %s would make it again, and uninstalling would delete the Services; change the chart first", release)
	}
	rollout := p.Workload.Spec.Rollout
	if rollout == nil {
		return
	}
	if rollout.Partition > 0 {
		p.refuse("spec.updateStrategy.rollingUpdate.partition holds pods back, and every pod is to be replaced; finish the update and set it to 0")
	}
	if rollout.MaxUnavailable != nil {
		p.note(convert.KindStatefulSet, set.Name, "spec.updateStrategy.rollingUpdate.maxUnavailable",
			"instances are replaced one at a time; set rollout.maxUnavailable to %s afterwards", rollout.MaxUnavailable)
		rollout.MaxUnavailable = nil
	}
}

// findPods insists on a set with no change under way, because the operator replaces at once a pod that is not ready.
func (p *planner) findPods() {
	first := ptr.Deref(p.Set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start
	for i := range ptr.Deref(p.Set.Spec.Replicas, 1) {
		p.Plan.Pods[instance.New(p.Workload, "", first+i).Name] = first + i
	}
	missing := maps.Clone(p.Plan.Pods)
	for i := range p.Observed.Pods {
		pod := &p.Observed.Pods[i]
		if !metav1.IsControlledBy(pod, p.Set) {
			continue
		}
		_, wanted := missing[pod.Name]
		delete(missing, pod.Name)
		switch {
		case !wanted || pod.DeletionTimestamp != nil:
			p.refuse("pod %s is on its way out; wait until the StatefulSet has finished scaling or rolling out", pod.Name)
		case !podutils.IsPodReady(pod):
			p.refuse("pod %s is not ready; mend it, or wait", pod.Name)
		case !p.manual() && pod.Labels[appsv1.StatefulSetRevisionLabel] != p.Set.Status.UpdateRevision:
			p.refuse("pod %s does not run the StatefulSet's latest template; wait for the update to finish", pod.Name)
		}
		if added := p.addedLabels(pod); len(added) > 0 {
			p.note("Pod", pod.Name, "metadata.labels", "the template lacks %s, so whatever put that here must do so again on the new pod", strings.Join(added, ", "))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		p.refuse("the StatefulSet has no pod %s; wait until it has finished scaling or rolling out", name)
	}
}

func (p *planner) addedLabels(pod *corev1.Pod) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(pod.Labels)), func(key string) bool {
		_, templated := p.Set.Spec.Template.Labels[key]
		return templated || strings.HasPrefix(key, v1alpha1.Prefix) ||
			slices.Contains([]string{appsv1.StatefulSetRevisionLabel, appsv1.StatefulSetPodNameLabel, appsv1.PodIndexLabel}, key)
	})
}

// findClaims also takes those that scaling down left, so that scaling up finds their data.
func (p *planner) findClaims() {
	selector := labels.SelectorFromSet(ptr.Deref(p.Set.Spec.Selector, metav1.LabelSelector{}).MatchLabels)
	for v := range p.Workload.Spec.Volumes {
		volume := &p.Workload.Spec.Volumes[v]
		for i := range p.Observed.Claims {
			claim := &p.Observed.Claims[i]
			ordinal, err := strconv.ParseUint(claim.Name[strings.LastIndex(claim.Name, "-")+1:], 10, 31)
			of := instance.New(p.Workload, "", int32(ordinal))
			if err != nil || claim.Name != render.ClaimName(volume.Name, of) {
				continue
			}
			_, used := p.Plan.Pods[of.Name]
			conflict := p.conflict(claim)
			switch size := claim.Spec.Resources.Requests.Storage(); {
			case !used && (conflict != "" || !selector.Matches(labels.Set(claim.Labels))):
				continue
			case conflict != "":
				p.refuse("claim %s %s", claim.Name, conflict)
			case used && size.Cmp(volume.Size) < 0:
				p.note("PersistentVolumeClaim", claim.Name, "", "it is smaller than its template, so the volume's size is %s and no claim grows", size)
				volume.Size = *size
			}
			p.Plan.Claims[claim.Name] = of.Ordinal
		}
	}
	for _, template := range p.Set.Spec.VolumeClaimTemplates {
		if ptr.Deref(template.Spec.VolumeMode, "") == corev1.PersistentVolumeBlock {
			p.refuse("the claims of %s are block devices, which a Workload cannot attach", template.Name)
		}
	}
}

// conflict says why an object cannot pass to the Workload, or is empty.
func (p *planner) conflict(object metav1.Object) string {
	if object.GetDeletionTimestamp() != nil {
		return "is being deleted, and would go when its pod is replaced"
	}
	if owner := metav1.GetControllerOf(object); owner != nil && owner.UID != p.Set.UID {
		return fmt.Sprintf("is controlled by %s %s; release it from there first", owner.Kind, owner.Name)
	}
	if other := object.GetLabels()[v1alpha1.LabelWorkload]; other != "" && other != p.Set.Name {
		return "is labelled for the Workload " + other
	}
	return ""
}

// foreignPod names a pod that the selector matches and the StatefulSet does not control, or is empty.
func (p *planner) foreignPod(selector labels.Selector) string {
	for i := range p.Observed.Pods {
		pod := &p.Observed.Pods[i]
		if !render.Ended(pod) && !metav1.IsControlledBy(pod, p.Set) && selector.Matches(labels.Set(pod.Labels)) {
			return pod.Name
		}
	}
	return ""
}

func (p *planner) findServices(result convert.Result) {
	derived := render.Services(p.Workload, nil)
	for i := range p.Observed.Services {
		service := &p.Observed.Services[i]
		replaced := slices.Contains(result.Replaced, convert.Source{Kind: convert.KindService, Name: service.Name})
		at := slices.IndexFunc(derived, func(s *corev1.Service) bool { return s.Name == service.Name })
		headless := service.Spec.ClusterIP == corev1.ClusterIPNone
		if at < 0 && (!slices.Contains(result.Kept, service.Name) || headless || p.manual()) {
			continue
		}
		switch foreignPod := p.foreignPod(labels.SelectorFromSet(service.Spec.Selector)); {
		case at < 0 && foreignPod != "":
			p.note(convert.KindService, service.Name, "", "it also selects %s, so a pod leaves it only when it is evicted, and a request may fail then", foreignPod)
		case at < 0:
			p.Drained = append(p.Drained, service.Name)
		case !replaced:
			p.refuse("the Workload needs the name of Service %s, which is not like the one that it makes; move its clients to a Service of another name", service.Name)
		case headless != (derived[at].Spec.ClusterIP == corev1.ClusterIPNone):
			p.refuse("Service %s names the pods but is not headless, and would lose its address; move its clients to a Service of another name, and delete it", service.Name)
		case foreignPod != "":
			p.refuse("Service %s also selects pod %s, and the Workload's would not; narrow its selector", service.Name, foreignPod)
		case p.conflict(service) != "":
			p.refuse("Service %s %s", service.Name, p.conflict(service))
		default:
			p.Services = append(p.Services, service.Name)
		}
	}
}

func (p *planner) findBudget(result convert.Result) {
	for i := range p.Budgets {
		budget := &p.Budgets[i]
		if !slices.Contains(result.Replaced, convert.Source{Kind: convert.KindBudget, Name: budget.Name}) {
			if budget.Name == p.Set.Name && render.Budget(p.Workload) != nil {
				p.refuse("the Workload needs the name of PodDisruptionBudget %s; rename it", budget.Name)
			}
			continue
		}
		switch foreignPod := p.foreignPod(selectorOf(budget)); {
		case foreignPod != "":
			p.refuse("PodDisruptionBudget %s also protects pod %s, and the Workload's would not; give each its own", budget.Name, foreignPod)
		case p.conflict(budget) != "":
			p.refuse("PodDisruptionBudget %s %s", budget.Name, p.conflict(budget))
		case render.Budget(p.Workload) == nil:
		case budget.Name == p.Set.Name:
			p.Budget = budget.Name
		default:
			p.OldBudget = &Reference{budget.Name, budget.UID}
		}
	}
}

// checkBudgets insists that a pod can be evicted, which is how the operator replaces it.
func (p *planner) checkBudgets() {
	const refusal = "the operator could replace no pod: PodDisruptionBudget "
	var covering []string
	for i := range p.Budgets {
		budget := &p.Budgets[i]
		if len(p.Plan.Pods) == 0 || !selectorOf(budget).Matches(labels.Set(p.Set.Spec.Template.Labels)) {
			continue
		}
		covering = append(covering, budget.Name)
		limits := v1alpha1.DisruptionBudget{MinAvailable: budget.Spec.MinAvailable, MaxUnavailable: budget.Spec.MaxUnavailable}
		if field, problem := render.BudgetDeadlock(limits, len(p.Plan.Pods)); field != "" {
			p.refuse(refusal+"%s spec.%s %s", budget.Name, field, problem)
		} else if limits == (v1alpha1.DisruptionBudget{}) {
			p.refuse(refusal+"%s sets no limit, so no eviction is ever allowed; set maxUnavailable: 1", budget.Name)
		}
	}
	if len(covering) > 1 {
		p.refuse(refusal+"%s select the same pods, and Kubernetes evicts none that has two; keep one", strings.Join(covering, " and "))
	}
}

func selectorOf(budget *policyv1.PodDisruptionBudget) labels.Selector {
	selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}

// checkLosses allows for the Services staying the same objects: the operator leaves on them what it does not manage.
func (p *planner) checkLosses(notes []convert.Note, acceptLosses bool) {
	for _, note := range notes {
		stays := note.Source.Kind == convert.KindService && slices.Contains(p.Services, note.Source.Name) &&
			(!strings.HasPrefix(note.Field, "spec.ports") || strings.HasSuffix(note.Field, ".appProtocol"))
		if note.Lost && stays {
			note.Lost, note.Message = false, "it stays on the Service, but the Workload would not restore it if that were deleted"
		}
		p.Notes = append(p.Notes, note)
		if note.Lost && !acceptLosses {
			p.refuse("%s %s would be lost; remove it, or pass --accept-losses", note.Source, note.Field)
		}
	}
}
