package input

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// part is an optional field of a spec, with its value as JSON.
type part struct{ field, value string }

// passesQuickly reports whether an object is surely valid. If not, it takes the full validation to tell.
//
// Objects that come in numbers come from templates, and share most of their spec. A part that has
// passed once is not validated again, though the rules above it still see it.
func (d *definition) passesQuickly(object map[string]any) bool {
	spec, ok := object["spec"].(map[string]any)
	if !ok {
		return false
	}
	schema := d.structure.Properties["spec"]
	rest, restOfSpec := maps.Clone(object), maps.Clone(spec)
	rest["spec"] = restOfSpec

	var fresh []part
	for field, value := range spec {
		if schema.ValueValidation != nil && slices.Contains(schema.ValueValidation.Required, field) {
			continue
		}
		encoded, err := json.Marshal(value)
		utilruntime.Must(err)
		if _, proven := d.proven.Load(part{field, string(encoded)}); proven {
			delete(restOfSpec, field)
		} else {
			fresh = append(fresh, part{field, string(encoded)})
		}
	}
	if len(validation.ValidateCustomResource(nil, rest, d.schema)) > 0 || len(listtype.ValidateListSetsAndMaps(nil, d.structure, rest)) > 0 {
		return false
	}
	// With this share each, no mixture of proven parts can exceed the whole budget.
	budget := int64(celconfig.RuntimeCELCostBudget / (len(schema.Properties) + 1))
	if broken, _ := d.rules.validator(rest).Validate(context.Background(), nil, d.structure, object, nil, budget); len(broken) > 0 {
		return false
	}
	for _, passed := range fresh {
		d.proven.Store(passed, true)
	}
	return true
}
