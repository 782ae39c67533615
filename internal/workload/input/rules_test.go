package input

import (
	"bytes"
	"testing"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/podstead/podstead/internal/shared/manifests"
)

// A rule is compiled only when an object needs it, so one that cannot be would otherwise go unnoticed.
func TestEveryRuleCompilesWithThePartOfItsSchemaThatItNames(t *testing.T) {
	var compiled int
	var visit func(r *rules, schema *structural.Structural, isRoot bool)
	visit = func(r *rules, schema *structural.Structural, isRoot bool) {
		if r == nil {
			return
		}
		narrow := r.own().Schema
		results, err := cel.Compile(narrow, model.SchemaDeclType(narrow, isRoot), celconfig.PerCallLimit,
			environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()), cel.StoredExpressionsEnvLoader())
		if err != nil || len(results) != len(schema.XValidations) {
			t.Fatalf("%v gives %d results: %v", schema.XValidations, len(results), err)
		}
		for i, result := range results {
			if compiled++; result.Error != nil || result.MessageExpressionError != nil {
				t.Errorf("%s: %v %v", schema.XValidations[i].Rule, result.Error, result.MessageExpressionError)
			}
		}
		visit(r.items, schema.Items, false)
		if r.entries != nil {
			visit(r.entries, schema.AdditionalProperties.Structural, false)
		}
		for name, below := range r.properties {
			visit(below, new(schema.Properties[name]), false)
		}
	}
	for _, definition := range definitions() {
		visit(definition().rules, definition().structure, true)
	}
	if written := bytes.Count(manifests.CRDYAML(), []byte(" rule: ")); compiled != written {
		t.Errorf("%d rules were found, and the CRDs have %d", compiled, written)
	}
}
