package adopt

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/internal/cli/convert"
)

// originals are manifests of all that the plan deletes or rewrites, by their keys in its ConfigMap.
// They are for an undo. Services are kept whole, as their ports change with their selectors.
func (p *Plan) originals(observed Observed) (map[string]string, error) {
	type original struct {
		key    string
		kind   schema.GroupVersionKind
		object client.Object
	}
	set := observed.Set.DeepCopy()
	set.Status = appsv1.StatefulSetStatus{}
	all := []original{{setKey, appsv1.SchemeGroupVersion.WithKind(convert.KindStatefulSet), set}}
	for _, service := range observed.Services {
		if slices.Contains(p.Services, service.Name) || slices.Contains(p.Drained, service.Name) {
			service.Status = corev1.ServiceStatus{}
			all = append(all, original{servicesKey, corev1.SchemeGroupVersion.WithKind(convert.KindService), service.DeepCopy()})
		}
	}
	for _, budget := range observed.Budgets {
		if budget.Name == p.Budget || p.OldBudget != nil && budget.Name == p.OldBudget.Name {
			budget.Status = policyv1.PodDisruptionBudgetStatus{}
			all = append(all, original{budgetKey, policyv1.SchemeGroupVersion.WithKind(convert.KindBudget), budget.DeepCopy()})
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

// originals are the objects as they were before the adoption.
type originals struct {
	set      *appsv1.StatefulSet
	services []corev1.Service
	budgets  []policyv1.PodDisruptionBudget
}

// readOriginals insists on all that the plan may have deleted or rewritten.
func (p *Plan) readOriginals(manifests map[string]string) (originals, error) {
	sets, errSets := documents[appsv1.StatefulSet](manifests, setKey)
	services, errServices := documents[corev1.Service](manifests, servicesKey)
	budgets, errBudgets := documents[policyv1.PodDisruptionBudget](manifests, budgetKey)
	if err := errors.Join(errSets, errServices, errBudgets); err != nil {
		return originals{}, err
	}
	if len(sets) != 1 || sets[0].Name != p.Workload.Name {
		return originals{}, fmt.Errorf("%s does not hold the StatefulSet", setKey)
	}
	for _, name := range p.Services {
		if !slices.ContainsFunc(services, func(service corev1.Service) bool { return service.Name == name }) {
			return originals{}, fmt.Errorf("%s does not hold Service %s", servicesKey, name)
		}
	}
	if len(budgets) == 0 && (p.Budget != "" || p.OldBudget != nil) {
		return originals{}, fmt.Errorf("%s does not hold the PodDisruptionBudget", budgetKey)
	}
	return originals{&sets[0], services, budgets}, nil
}

func documents[T any](manifests map[string]string, key string) (all []T, err error) {
	for decoder := utilyaml.NewYAMLToJSONDecoder(strings.NewReader(manifests[key])); ; {
		var object T
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		all = append(all, object)
	}
}
