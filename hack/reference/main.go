// Command reference writes the JSON Schema and the API reference, given their two paths.
//
// Both come from the generated CRDs, which have the descriptions and limits, read beside
// the Go types, which have the names.
package main

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/hack/jsonschema"
	"github.com/podstead/podstead/internal/shared/manifests"
)

type props = apiextensionsv1.JSONSchemaProps

// A node is one place in an object, as Go and as the CRD describe it.
type node struct {
	goType reflect.Type
	schema props
}

func newNode(goType reflect.Type, schema props) node {
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	return node{goType, schema}
}

// element returns what a list or map holds.
func (n node) element() (node, bool) {
	switch {
	case n.schema.Items != nil:
		return newNode(n.goType.Elem(), *n.schema.Items.Schema), true
	case n.schema.AdditionalProperties != nil && n.schema.AdditionalProperties.Schema != nil:
		return newNode(n.goType.Elem(), *n.schema.AdditionalProperties.Schema), true
	}
	return node{}, false
}

// A field without a name is a struct whose fields are inline. It has the schema of its parent.
type field struct {
	name string
	node
}

func (n node) fields() (fields []field) {
	if len(n.schema.Properties) == 0 {
		return nil
	}
	for f := range n.goType.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if schema, ok := n.schema.Properties[name]; ok {
			fields = append(fields, field{name, newNode(f.Type, schema)})
		} else if f.Anonymous && name == "" {
			fields = append(fields, field{"", newNode(f.Type, n.schema)})
		}
	}
	return fields
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "reference:", err)
		os.Exit(1)
	}
}

func run(paths []string) error {
	if len(paths) != 2 {
		return errors.New("usage: reference SCHEMA.json REFERENCE.md")
	}
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		return err
	}
	var kinds []node
	for _, crd := range manifests.CRDs() {
		goType := scheme.KnownTypes(v1alpha1.GroupVersion)[crd.Spec.Names.Kind]
		kinds = append(kinds, node{goType, jsonschema.Strict(*crd.Spec.Versions[0].Schema.OpenAPIV3Schema)})
	}
	schema, err := jsonSchema(kinds)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(paths[0], schema, 0o644), os.WriteFile(paths[1], markdown(kinds), 0o644))
}
