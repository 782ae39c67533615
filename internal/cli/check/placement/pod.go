package placement

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// group is the instances of one template.
type group struct {
	workload  *v1alpha1.Workload
	template  *render.Template
	instances []instance.Instance
	// job is set if the pods are not the instances' own, but those of a Job that reads or fills them.
	job v1alpha1.JobKind
}

// groups has the templates that have instances, in name order, or else the default one.
func (inv *Inventory) groups(workload *v1alpha1.Workload) []group {
	var past instance.Past
	for _, pod := range inv.byWorkload[keyOf(workload)] {
		if running, ok := instance.FromLabels(workload, pod.Labels); ok {
			past.Running = append(past.Running, running)
		}
	}
	// A spec that cannot be assigned has no instances, and validation says why.
	set, _ := instance.Assign(workload, past)
	instances := map[string][]instance.Instance{}
	for _, wanted := range set.Wanted {
		instances[wanted.Template] = append(instances[wanted.Template], wanted)
	}
	if len(instances) == 0 {
		instances[""] = nil
	}
	templates := render.Templates(&workload.Spec)
	var groups []group
	for _, name := range slices.Sorted(maps.Keys(instances)) {
		groups = append(groups, group{workload: workload, template: templates[name], instances: instances[name]})
	}
	return groups
}

// sample stands for any instance of the group: nodes tell none from another.
func (g group) sample() instance.Instance {
	return instance.New(g.workload, g.template.Name, 0)
}

// admitted is an instance's pod, or its Job's, as the scheduler gets it from the API server.
func (inv *Inventory) admitted(g group, of instance.Instance) *corev1.Pod {
	var pod *corev1.Pod
	if g.job == "" {
		pod = render.Pod(g.workload, g.template, of)
	} else {
		pod = render.JobFor{Kind: g.job, Number: 1, Instance: of, Template: g.template}.Pod(g.workload)
	}
	// A limit with no request becomes the request, and hostNetwork makes every port a host port.
	coredefaults.SetObjectDefaults_Pod(pod)
	tolerateOutages(&pod.Spec)
	if class := inv.runtimeClasses[string(g.template.Pod.RuntimeClassName)]; class != nil {
		if class.Overhead != nil {
			pod.Spec.Overhead = class.Overhead.PodFixed
		}
		if class.Scheduling != nil {
			pod.Spec.NodeSelector = labels.Merge(class.Scheduling.NodeSelector, pod.Spec.NodeSelector)
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, class.Scheduling.Tolerations...)
		}
	}
	for _, term := range slices.Concat(requiredAffinity(pod), requiredAntiAffinity(pod)) {
		narrow(term.LabelSelector, metav1.LabelSelectorOpIn, term.MatchLabelKeys, pod.Labels)
		narrow(term.LabelSelector, metav1.LabelSelectorOpNotIn, term.MismatchLabelKeys, pod.Labels)
	}
	return pod
}

// tolerateOutages adds the two tolerations that a pod gets unless it has its own for those taints.
func tolerateOutages(spec *corev1.PodSpec) {
	for _, key := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		if !slices.ContainsFunc(spec.Tolerations, func(own corev1.Toleration) bool {
			return (own.Key == key || own.Key == "") && (own.Effect == corev1.TaintEffectNoExecute || own.Effect == "")
		}) {
			spec.Tolerations = append(spec.Tolerations, corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute})
		}
	}
}

// narrow writes the pod's own values for some keys into a selector.
func narrow(selector *metav1.LabelSelector, operator metav1.LabelSelectorOperator, keys []string, own map[string]string) {
	for _, key := range keys {
		if value, ok := own[key]; ok && selector != nil {
			selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: key, Operator: operator, Values: []string{value}})
		}
	}
}

func requiredAffinity(pod *corev1.Pod) []corev1.PodAffinityTerm {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.PodAffinity == nil {
		return nil
	}
	return pod.Spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

func requiredAntiAffinity(pod *corev1.Pod) []corev1.PodAffinityTerm {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.PodAntiAffinity == nil {
		return nil
	}
	return pod.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}
