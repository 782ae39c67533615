package input

import (
	"regexp"
	"sync"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apimachinery/pkg/util/sets"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

var word = regexp.MustCompile(`[A-Za-z][A-Za-z0-9]*`)

// rules are the CEL rules at and below one place in a schema. Each place's are compiled when an object
// first has a value there, as all of them would take longer than the rest of a command.
type rules struct {
	// own has no children.
	own            func() cel.Validator
	items, entries *rules
	properties     map[string]*rules
}

// rulesOf is nil if there are none.
func rulesOf(schema *structural.Structural, isRoot bool) *rules {
	if schema == nil {
		return nil
	}
	r := &rules{items: rulesOf(schema.Items, false), properties: map[string]*rules{}}
	if schema.AdditionalProperties != nil {
		r.entries = rulesOf(schema.AdditionalProperties.Structural, false)
	}
	for name, property := range schema.Properties {
		if below := rulesOf(&property, false); below != nil {
			r.properties[name] = below
		}
	}
	if len(schema.XValidations)+len(r.properties) == 0 && r.items == nil && r.entries == nil {
		return nil
	}
	r.own = sync.OnceValue(func() cel.Validator { return compileOwn(schema, isRoot) })
	return r
}

// compileOwn gives the rules only the part of their schema that they name. Kubernetes copies all
// of an object's schema whenever a rule reads one field, and that takes most of the rules' time.
func compileOwn(schema *structural.Structural, isRoot bool) cel.Validator {
	if len(schema.XValidations) == 0 {
		return cel.Validator{Schema: schema}
	}
	named := sets.New[string]()
	for _, rule := range schema.XValidations {
		named.Insert(word.FindAllString(rule.Rule+" "+rule.MessageExpression, -1)...)
	}
	narrow := keepOnly(named, schema)
	narrow.XValidations = schema.XValidations
	return *cel.NewValidator(narrow, isRoot, celconfig.PerCallLimit)
}

// validator is a new one, with the rules of each place at which any of the values has something.
func (r *rules) validator(values ...any) *cel.Validator {
	if r == nil || len(values) == 0 {
		return nil
	}
	var items, entries []any
	properties := map[string][]any{}
	for _, value := range values {
		switch value := value.(type) {
		case []any:
			items = append(items, value...)
		case map[string]any:
			for name, field := range value {
				if r.entries != nil {
					entries = append(entries, field)
				} else if r.properties[name] != nil {
					properties[name] = append(properties[name], field)
				}
			}
		}
	}
	v := r.own()
	v.Items, v.AdditionalProperties, v.Properties = r.items.validator(items...), r.entries.validator(entries...), make(map[string]cel.Validator, len(properties))
	for name, fields := range properties {
		v.Properties[name] = *r.properties[name].validator(fields...)
	}
	return &v
}

// keepOnly also drops the rules.
func keepOnly(named sets.Set[string], schema *structural.Structural) *structural.Structural {
	kept := *schema
	kept.XValidations = nil
	if entries := schema.AdditionalProperties; entries != nil && entries.Structural != nil {
		kept.AdditionalProperties = &structural.StructuralOrBool{Bool: entries.Bool, Structural: keepOnly(named, entries.Structural)}
	}
	if schema.Items != nil {
		kept.Items = keepOnly(named.Clone().Insert(schema.XListMapKeys...), schema.Items)
	}
	if schema.Properties != nil {
		kept.Properties = map[string]structural.Structural{}
		for name, property := range schema.Properties {
			if named.Has(name) {
				kept.Properties[name] = *keepOnly(named, &property)
			}
		}
	}
	return &kept
}
