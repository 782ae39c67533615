package input

import (
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
)

// maxSchemaErrors leaves more than MaxProblems, though one value can break several rules.
const maxSchemaErrors = 5 * MaxProblems

// boundedValidator is the API server's, but looks no further once it has found enough.
// That one compares each error with all before it.
type boundedValidator struct{ schema *spec.Schema }

func (v boundedValidator) Validate(value any, _ ...validation.ValidationOption) *validate.Result {
	return new(tally).validator(v.schema, nil, "", strfmt.Default).Validate(value)
}

// tally counts the errors of one validation.
type tally struct{ errors int }

func (t *tally) validator(schema *spec.Schema, root any, path string, formats strfmt.Registry) validate.ValueValidator {
	if t.errors > maxSchemaErrors {
		schema = &spec.Schema{}
	}
	return counted{validate.NewSchemaValidator(schema, root, path, formats, func(options *validate.SchemaValidatorOptions) {
		options.NewValidatorForField = func(_ string, schema *spec.Schema, root any, path string, formats strfmt.Registry, _ ...validate.Option) validate.ValueValidator {
			return t.validator(schema, root, path, formats)
		}
		options.NewValidatorForIndex = func(_ int, schema *spec.Schema, root any, path string, formats strfmt.Registry, _ ...validate.Option) validate.ValueValidator {
			return t.validator(schema, root, path, formats)
		}
	}), t}
}

type counted struct {
	*validate.SchemaValidator
	tally *tally
}

func (c counted) Validate(value any) *validate.Result {
	// The result includes the errors of the value's parts, which have been counted meanwhile.
	before := c.tally.errors
	result := c.SchemaValidator.Validate(value)
	c.tally.errors = before + len(result.Errors)
	return result
}
