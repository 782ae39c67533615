package rollout

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// LabelPlaceholderFor names the Workload of a placeholder: a pod that asks the scheduler, and any autoscaler, for the
// room that a successor needs, and never runs. It has no other label, so that no Service, budget or affinity selects it.
const LabelPlaceholderFor = v1alpha1.Prefix + "placeholder-for"

// placeholderKind is the question that a placeholder puts. It takes two, as the old pod is in the way on its own node.
type placeholderKind string

const (
	// toStay asks the old pod's node for what the successor needs beyond what that pod holds.
	toStay placeholderKind = "stay"
	// toMove asks any node that can reach the instance's volumes for all that the successor needs.
	toMove placeholderKind = "move"
)

// IsPlaceholder tells one from a pod of an instance.
func IsPlaceholder(pod metav1.Object) bool {
	return pod.GetLabels()[LabelPlaceholderFor] != "" && pod.GetLabels()[v1alpha1.LabelWorkload] == ""
}

// placeholderOwner is the pod to be replaced. It is zero in a placeholder that was restored from a backup.
func placeholderOwner(placeholder *corev1.Pod) metav1.OwnerReference {
	return ptr.Deref(metav1.GetControllerOfNoCopy(placeholder), metav1.OwnerReference{})
}

func placeholderName(instance string, target *render.Template, kind placeholderKind) string {
	return instance + "-" + target.Revision + "-" + string(kind)
}

func (p *planner) renderPlaceholder(m *member, next *successor, kind placeholderKind) *corev1.Pod {
	model := render.Pod(p.Workload, m.target, m.identity())
	main := &model.Spec.Containers[0]

	// A node pulls and starts nothing until the pod's volumes are mounted, and this one never can be.
	const absent = "never-mounted"
	container := corev1.Container{
		Name: "placeholder", Image: main.Image, Command: []string{"/never-run"}, SecurityContext: main.SecurityContext,
		VolumeMounts: []corev1.VolumeMount{{Name: absent, MountPath: "/" + absent}},
		Resources:    corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}},
	}
	limited := resourcehelper.PodLimits(model, resourcehelper.PodResourcesOptions{})
	for name, amount := range next.requests {
		if kind == toStay {
			amount = next.growth[name]
		}
		container.Resources.Requests[name] = amount
		if _, has := limited[name]; has {
			container.Resources.Limits[name] = amount
		}
	}

	spec := schedulingRules(&model.Spec)
	spec.NodeSelector, spec.Tolerations, spec.PriorityClassName = model.Spec.NodeSelector, model.Spec.Tolerations, model.Spec.PriorityClassName
	spec.SecurityContext, spec.ServiceAccountName = model.Spec.SecurityContext, model.Spec.ServiceAccountName
	spec.AutomountServiceAccountToken, spec.EnableServiceLinks, spec.TerminationGracePeriodSeconds = new(false), new(false), new(int64(0))
	spec.Volumes = []corev1.Volume{{Name: absent, VolumeSource: corev1.VolumeSource{
		ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: absent + "-" + string(m.pod.UID)}},
	}}}
	judgeAs(model, spec.Affinity)

	var nodes *corev1.NodeSelector
	if affinity := model.Spec.Affinity; affinity != nil && affinity.NodeAffinity != nil {
		nodes = affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	if kind == toStay {
		nodes = bothOf(nodes, &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: []corev1.NodeSelectorRequirement{
			{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{m.pod.Spec.NodeName}},
		}}}})
	} else {
		for _, found := range p.mountedClaims(m.Name, m.target) {
			nodes = bothOf(nodes, p.reach(found))
		}
		spec.HostNetwork = model.Spec.HostNetwork
		for _, each := range render.LongRunning(&model.Spec) {
			for _, port := range each.Ports {
				if port.Name = ""; port.HostPort != 0 || spec.HostNetwork {
					container.Ports = append(container.Ports, port)
				}
			}
		}
	}
	if nodes != nil {
		spec.Affinity.NodeAffinity = &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: nodes}
	}
	spec.Containers = []corev1.Container{container}

	return &corev1.Pod{Spec: spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: p.Workload.Namespace, Name: placeholderName(m.Name, m.target, kind),
		Labels:          map[string]string{LabelPlaceholderFor: p.Workload.Name},
		Annotations:     map[string]string{"kubernetes.io/description": "Finds a node for the pod that is to replace " + m.Name + ". It never starts."},
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "Pod", Name: m.Name, UID: m.pod.UID, Controller: new(true)}},
	}}
}

// judgeAs rewrites pod affinity to hold for a pod without the successor's labels, while the old pod is still there.
func judgeAs(successor *corev1.Pod, affinity *corev1.Affinity) {
	near, apart := &affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution, affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	for _, terms := range [][]corev1.PodAffinityTerm{*near, apart} {
		for i := range terms {
			narrow(terms[i].LabelSelector, metav1.LabelSelectorOpIn, terms[i].MatchLabelKeys, successor.Labels)
			narrow(terms[i].LabelSelector, metav1.LabelSelectorOpNotIn, terms[i].MismatchLabelKeys, successor.Labels)
			terms[i].MatchLabelKeys, terms[i].MismatchLabelKeys = nil, nil
		}
	}
	for i := range apart {
		narrow(apart[i].LabelSelector, metav1.LabelSelectorOpNotIn, []string{v1alpha1.LabelInstance}, successor.Labels)
	}
	// The first of pods that keep together may go anywhere, and the successor may be that one.
	*near = slices.DeleteFunc(*near, func(term corev1.PodAffinityTerm) bool {
		selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
		return err == nil && selector.Matches(labels.Set(successor.Labels))
	})
}

// narrow adds a pod's own values for some keys to a selector.
func narrow(selector *metav1.LabelSelector, operator metav1.LabelSelectorOperator, keys []string, own map[string]string) {
	for _, key := range keys {
		if value, has := own[key]; has && selector != nil {
			selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: key, Operator: operator, Values: []string{value}})
		}
	}
}

// bothOf selects the nodes that both select. Nil selects all, and an empty term none.
func bothOf(a, b *corev1.NodeSelector) *corev1.NodeSelector {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	both := &corev1.NodeSelector{}
	for _, x := range a.NodeSelectorTerms {
		for _, y := range b.NodeSelectorTerms {
			var term corev1.NodeSelectorTerm
			if len(x.MatchExpressions)+len(x.MatchFields) > 0 && len(y.MatchExpressions)+len(y.MatchFields) > 0 {
				term = corev1.NodeSelectorTerm{MatchExpressions: slices.Concat(x.MatchExpressions, y.MatchExpressions), MatchFields: slices.Concat(x.MatchFields, y.MatchFields)}
			}
			both.NodeSelectorTerms = append(both.NodeSelectorTerms, term)
		}
	}
	return both
}

// dropPlaceholders deletes those that have served their purpose, or are in the way.
func (p *planner) dropPlaceholders() {
	placeholders := p.placement().placeholders
	if len(placeholders) == 0 {
		return
	}
	kept := sets.New[string]()
	for _, m := range p.placement().asking {
		for _, placeholder := range p.placeholdersToKeep(m) {
			kept.Insert(placeholder.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(placeholders)) {
		placeholder := placeholders[name]
		owner := p.pods[placeholderOwner(placeholder).Name]
		// The room stays reserved while the old pod stops.
		reserves := owner != nil && owner.DeletionTimestamp != nil && p.holdsRoom(owner, placeholder)
		if !kept.Has(name) && !reserves && placeholder.DeletionTimestamp == nil {
			p.do(Step{Verb: Delete, Object: placeholder})
		}
	}
}

func (p *planner) placeholdersToKeep(m *member) []*corev1.Pod {
	both := []*corev1.Pod{p.placeholder(m.pod, m.target, toStay), p.placeholder(m.pod, m.target, toMove)}
	switch i := slices.IndexFunc(both, func(each *corev1.Pod) bool { return p.holdsRoom(m.pod, each) }); {
	case i < 0:
		return slices.DeleteFunc(both, func(each *corev1.Pod) bool { return each == nil || each.Spec.NodeName != "" })
	case !m.pod.acting && !p.placement().lastRejected.Before(both[i].CreationTimestamp.Time):
		// It may have taken the room that another instance left for its own successor.
		return nil
	default:
		return both[i : i+1]
	}
}
