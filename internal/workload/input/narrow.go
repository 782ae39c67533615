package input

import (
	"regexp"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apimachinery/pkg/util/sets"
)

var word = regexp.MustCompile(`[A-Za-z][A-Za-z0-9]*`)

// narrow leaves each compiled rule only the part of its schema that it names. Kubernetes copies
// all of an object's schema whenever a rule reads one field, and that takes most of the rules' time.
func narrow(rules *cel.Validator) {
	if rules == nil {
		return
	}
	if len(rules.Schema.XValidations) > 0 {
		named := sets.New[string]()
		for _, rule := range rules.Schema.XValidations {
			named.Insert(word.FindAllString(rule.Rule+" "+rule.MessageExpression, -1)...)
		}
		rules.Schema = keepOnly(named, rules.Schema)
	}
	narrow(rules.Items)
	narrow(rules.AdditionalProperties)
	for name, property := range rules.Properties {
		narrow(&property)
		rules.Properties[name] = property
	}
}

func keepOnly(named sets.Set[string], schema *structural.Structural) *structural.Structural {
	kept := *schema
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
