// Package jsonschema turns the schema of a CRD into JSON Schema, draft 7, for Helm and for editors.
package jsonschema

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Strict returns schema with unknown fields refused, as the API server does, and without Kubernetes' own keywords.
// Rules in CEL have no equivalent.
func Strict(schema apiextensionsv1.JSONSchemaProps) apiextensionsv1.JSONSchemaProps {
	strict := schema.DeepCopy()
	convert(strict)
	return *strict
}

func convert(schema *apiextensionsv1.JSONSchemaProps) {
	if len(schema.Properties) > 0 && schema.XPreserveUnknownFields == nil {
		schema.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: false}
	}
	if schema.Type == "" && schema.Pattern != "" && !schema.XIntOrString {
		// A quantity, whose type a CRD can give only in a roundabout way.
		schema.AnyOf = []apiextensionsv1.JSONSchemaProps{{Type: "number"}, {Type: "string"}}
	}
	// The API server fills in defaults before it looks for what is required.
	schema.Required = slices.DeleteFunc(schema.Required, func(name string) bool { return schema.Properties[name].Default != nil })
	schema.XValidations, schema.XListMapKeys, schema.XListType, schema.XMapType = nil, nil, nil, nil
	schema.XIntOrString, schema.XPreserveUnknownFields, schema.Format = false, nil, ""

	for name, property := range schema.Properties {
		convert(&property)
		schema.Properties[name] = property
	}
	if schema.Items != nil {
		convert(schema.Items.Schema)
	}
	if schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil {
		convert(schema.AdditionalProperties.Schema)
	}
}
