package convert

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	strictjson "sigs.k8s.io/json"

	"github.com/podstead/podstead/internal/workload/input"
)

// Conversion is what became of a set of files.
type Conversion struct {
	Results []Result
	// Untouched are the objects that no Workload replaces.
	Untouched []Source
}

// located is a Source in any namespace.
type located struct {
	namespace string
	Source
}

// decodedDocuments holds the input by kind.
type decodedDocuments struct {
	RelatedObjects
	sets        []appsv1.StatefulSet
	deployments []appsv1.Deployment
	// unknown holds the fields of each object that Kubernetes' own types lack.
	unknown map[located][]string
}

// Documents converts every StatefulSet and Deployment. An object that names no namespace may be in any.
func Documents(documents []input.Document) (Conversion, error) {
	all := decodedDocuments{unknown: map[located][]string{}}
	for _, document := range documents {
		if err := all.add(document); err != nil {
			return Conversion{}, err
		}
	}
	var results []Result
	for i := range all.sets {
		results = append(results, StatefulSet(&all.sets[i], all.in(all.sets[i].Namespace)))
	}
	for i := range all.deployments {
		results = append(results, Deployment(&all.deployments[i], all.in(all.deployments[i].Namespace)))
	}
	if len(results) == 0 {
		return Conversion{}, errors.New("there is no StatefulSet or Deployment in the input")
	}

	// users counts the Workloads whose pods an object has to do with.
	users, replaced := map[located]int{}, map[located]bool{}
	for _, result := range results {
		for _, source := range result.Replaced {
			users[all.locate(result.Workload.Namespace, source)]++
		}
		for _, name := range result.Kept {
			users[all.locate(result.Workload.Namespace, Source{KindService, name})]++
		}
	}
	for i := range results {
		c := converter{Result: results[i]}
		for _, source := range c.Replaced {
			at := all.locate(c.Workload.Namespace, source)
			replaced[at] = true
			for _, field := range all.unknown[at] {
				c.lose(source, field, "a %s has no such field in the Kubernetes that Podstead knows; check its spelling", source.Kind)
			}
			if users[at] > 1 {
				c.lose(source, "spec.selector", "it selects other pods too, and the Workload's will select its own alone")
			}
		}
		results[i] = c.Result
	}

	conversion := Conversion{Results: results}
	for _, document := range documents {
		if at := locationOf(document); !replaced[at] {
			conversion.Untouched = append(conversion.Untouched, at.Source)
		}
	}
	return conversion, nil
}

func locationOf(document input.Document) located {
	return located{document.Object.GetNamespace(), Source{document.Object.GetKind(), document.Object.GetName()}}
}

func (l *decodedDocuments) add(document input.Document) error {
	switch {
	case document.Is(appsv1.GroupName, KindStatefulSet):
		return decode(l, document, &l.sets)
	case document.Is(appsv1.GroupName, KindDeployment), document.Is("extensions", KindDeployment):
		return decode(l, document, &l.deployments)
	case document.Is("", KindService):
		return decode(l, document, &l.Services)
	case document.Is("policy", KindBudget):
		return decode(l, document, &l.Budgets)
	case document.Is("", "ServiceAccount"):
		return decode(l, document, &l.Accounts)
	}
	return nil
}

func decode[T any](l *decodedDocuments, document input.Document, into *[]T) error {
	at := locationOf(document)
	if _, twice := l.unknown[at]; twice {
		return document.Errorf("metadata.name", "%s is in the input twice; remove one", at.Source)
	}
	if field := unreadableQuantity("", document.Object.Object); field != "" {
		return document.Errorf(field, "%s %s has too long an exponent; write an amount such as 500m or 2Gi", at.Source, field)
	}
	text, err := json.Marshal(document.Object.Object)
	if err != nil {
		return err
	}
	var object T
	unknown, err := strictjson.UnmarshalStrict(text, &object, strictjson.DisallowUnknownFields)
	if err != nil {
		return document.Errorf("", "%s is not valid: %v", at.Source, err)
	}
	l.unknown[at], *into = nil, append(*into, object)
	for _, each := range unknown {
		if field, ok := errors.AsType[strictjson.FieldError](each); ok {
			l.unknown[at] = append(l.unknown[at], field.FieldPath())
		}
	}
	return nil
}

// locate finds the object that a Workload of this namespace took.
func (l *decodedDocuments) locate(namespace string, source Source) located {
	for _, candidate := range []located{{namespace, source}, {"", source}} {
		if _, known := l.unknown[candidate]; known {
			return candidate
		}
	}
	for candidate := range l.unknown {
		if candidate.Source == source {
			return candidate
		}
	}
	return located{namespace, source}
}

func (l *decodedDocuments) in(namespace string) RelatedObjects {
	return RelatedObjects{within(l.Services, namespace), within(l.Budgets, namespace), within(l.Accounts, namespace)}
}

func within[T any, P interface {
	*T
	metav1.Object
}](objects []T, namespace string) []T {
	return slices.DeleteFunc(slices.Clone(objects), func(object T) bool {
		own := P(&object).GetNamespace()
		return cmp.Or(own, namespace) != cmp.Or(namespace, own)
	})
}
