package main

import (
	"strconv"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

const (
	// Three digits of exponent cover every JSON number, and still parse at once.
	quantityPattern = `^ *\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})? *$`
	// sizeSlip is 512m or 2GB. Longer runs of thousandths are meant: Kubernetes prints 1.2Gi as 1288490188800m.
	sizeSlip = `^ *\+?[0-9]{0,6}(\.[0-9]*)?m *$|[Bb] *$`

	quantityHint = "a quantity such as 0.5, 500m or 2Gi"
	sizeHint     = "a size with a unit such as Mi or Gi; 'm' means thousandths of a byte, and there is no 'B'"
)

// quantity is the schema of a number or a string that Go can decode as a quantity.
//
// A CRD can say "integer or string", but not "number or string". So the field has no type, and
// every other kind of value is ruled out by what it would satisfy.
func quantity(description string, isSize bool) apiextensionsv1.JSONSchemaProps {
	slip, hint := `^$`, quantityHint
	if isSize {
		slip, hint = sizeSlip, sizeHint
	}
	// No number is within these bounds. Booleans, lists and maps satisfy it, as none of it applies to them.
	refused := apiextensionsv1.JSONSchemaProps{Minimum: new(1.0), Maximum: new(0.0), Pattern: slip}
	return apiextensionsv1.JSONSchemaProps{
		Description:            description,
		XPreserveUnknownFields: new(true),
		Pattern:                quantityPattern,
		MaxLength:              new(int64(64)),
		Minimum:                new(0.0),
		AnyOf: []apiextensionsv1.JSONSchemaProps{
			// A field without a type can have no CEL rule, so this is how the API server gets a message
			// that names the field and the fix. The pattern keeps the hint itself out.
			{Enum: []apiextensionsv1.JSON{{Raw: []byte(strconv.Quote(hint))}}},
			{Not: &refused},
		},
	}
}
