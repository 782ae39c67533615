package adopt

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/internal/convert"
)

// originals are manifests of all that the plan deletes or rewrites, by their keys in its ConfigMap.
// They are for a person who goes back. Services are kept whole, as their ports change with their selectors.
func (p *Plan) originals(observed Observed) (map[string]string, error) {
	type original struct {
		key    string
		kind   schema.GroupVersionKind
		object client.Object
	}
	set := observed.Set.DeepCopy()
	set.Status = appsv1.StatefulSetStatus{}
	all := []original{{"statefulset.yaml", appsv1.SchemeGroupVersion.WithKind(convert.KindStatefulSet), set}}
	for _, service := range observed.Services {
		if slices.Contains(p.Services, service.Name) || slices.Contains(p.Drained, service.Name) {
			service.Status = corev1.ServiceStatus{}
			all = append(all, original{"services.yaml", corev1.SchemeGroupVersion.WithKind(convert.KindService), service.DeepCopy()})
		}
	}
	for _, budget := range observed.Budgets {
		if budget.Name == p.Budget || p.OldBudget != nil && budget.Name == p.OldBudget.Name {
			budget.Status = policyv1.PodDisruptionBudgetStatus{}
			all = append(all, original{"budget.yaml", policyv1.SchemeGroupVersion.WithKind(convert.KindBudget), budget.DeepCopy()})
		}
	}

	manifests := map[string]string{}
	for _, each := range all {
		object := each.object
		object.GetObjectKind().SetGroupVersionKind(each.kind)
		object.SetUID("")
		object.SetResourceVersion("")
		object.SetGeneration(0)
		object.SetCreationTimestamp(metav1.Time{})
		object.SetManagedFields(nil)
		// An object that named the deleted StatefulSet as its owner would be collected.
		p.disown(object)
		text, err := yaml.Marshal(object)
		if err != nil {
			return nil, err
		}
		manifests[each.key] += "---\n" + string(text)
	}
	return manifests, nil
}
