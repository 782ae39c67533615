package render

import (
	"iter"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

// Objects yields the Services, the budget, and each instance's claims and pod, with their kinds set.
func Objects(workload *v1alpha1.Workload, templates map[string]*Template, instances []instance.Instance) iter.Seq[runtime.Object] {
	return func(yield func(runtime.Object) bool) {
		more := true
		add := func(object runtime.Object, version schema.GroupVersion, kind string) {
			object.GetObjectKind().SetGroupVersionKind(version.WithKind(kind))
			more = more && yield(object)
		}
		for _, service := range Services(workload, instances) {
			add(service, corev1.SchemeGroupVersion, "Service")
		}
		for _, budget := range []*policyv1.PodDisruptionBudget{Budget(workload), LeaderBudget(workload)} {
			if budget != nil {
				add(budget, policyv1.SchemeGroupVersion, "PodDisruptionBudget")
			}
		}
		var founders []string
		if len(ReplicationOf(workload).Join) > 0 {
			for _, of := range instances {
				founders = append(founders, of.Name)
			}
		}
		for _, of := range instances {
			template := templates[of.Template]
			for _, volume := range template.Volumes {
				add(Claim(workload, volume, of), corev1.SchemeGroupVersion, "PersistentVolumeClaim")
			}
			pod := Pod(workload, template, of)
			if len(founders) > 0 {
				SetMembers(pod, founders, true)
			}
			add(pod, corev1.SchemeGroupVersion, "Pod")
		}
	}
}
