package instance

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
)

// share is one template's part of the Workload.
type share struct {
	template string
	path     *field.Path
	replicas int
	allowed  ordinalSet
}

// shares divides the replicas and ordinals among the templates, in name order.
func shares(spec *v1alpha1.WorkloadSpec) ([]share, *field.Error) {
	root := field.NewPath("spec")
	total := int(ptr.Deref(spec.Replicas, 1))
	all := []share{{path: root, replicas: total, allowed: declared(spec.Ordinals)}}
	for i, template := range spec.Instances {
		replicas := int(ptr.Deref(template.Replicas, 1))
		all[0].replicas -= replicas
		all = append(all, share{template.Name, root.Child("instances").Index(i), replicas, declared(template.Ordinals)})
	}
	if all[0].replicas < 0 {
		return nil, field.Invalid(root.Child("replicas"), total,
			fmt.Sprintf("the templates alone have %d replicas; raise the total", total-all[0].replicas))
	}
	slices.SortFunc(all, func(a, b share) int { return cmp.Compare(a.template, b.template) })

	undeclared := everyOrdinal
	if spec.PodNamingRule == v1alpha1.Combined {
		claimed, err := exclusiveOrdinals(all)
		if err != nil {
			return nil, err
		}
		undeclared = claimed.complement()
	}
	for i := range all {
		if len(all[i].allowed) == 0 {
			all[i].allowed = undeclared
		}
	}
	return all, nil
}

// exclusiveOrdinals is every declared ordinal, provided that no two templates declare the same one.
func exclusiveOrdinals(all []share) (ordinalSet, *field.Error) {
	type claim struct {
		v1alpha1.OrdinalRange
		by *share
	}
	var claims []claim
	for i := range all {
		for _, span := range all[i].allowed {
			claims = append(claims, claim{span, &all[i]})
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(a.Start, b.Start) })

	ranges := make([]v1alpha1.OrdinalRange, len(claims))
	for i, current := range claims {
		if i > 0 && current.Start <= claims[i-1].End {
			return nil, field.Invalid(current.by.path.Child("ordinals"), current.Start,
				fmt.Sprintf("%s has this ordinal too; under podNamingRule Combined, give it to one template only", claims[i-1].by.path.Child("ordinals")))
		}
		ranges[i] = current.OrdinalRange
	}
	return newOrdinalSet(ranges, nil), nil
}
