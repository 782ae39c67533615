package placeholder

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// Render makes the placeholder that puts one question about an instance's successor.
func Render(s *observe.State, of *observe.InstanceState, next *Successor, kind Kind) *corev1.Pod {
	model := render.Pod(s.Workload, next.template, of.As(next.template))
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
		if kind == Stay {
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
		ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: absent + "-" + string(of.Pod.UID)}},
	}}}
	judgeAs(model, spec.Affinity)

	var nodes *corev1.NodeSelector
	if affinity := model.Spec.Affinity; affinity != nil && affinity.NodeAffinity != nil {
		nodes = affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	if kind == Stay {
		nodes = bothOf(nodes, &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: []corev1.NodeSelectorRequirement{
			{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{of.Pod.Spec.NodeName}},
		}}}})
	} else {
		nodes = bothOf(nodes, volumeNodes(s, next))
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
		Namespace: s.Workload.Namespace, Name: Name(of.Name, next.template, kind),
		Labels:          map[string]string{observe.LabelPlaceholderFor: s.Workload.Name},
		Annotations:     map[string]string{"kubernetes.io/description": "Finds a node for the pod that is to replace " + of.Name + ". It never starts."},
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "Pod", Name: of.Name, UID: of.Pod.UID, Controller: new(true)}},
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
