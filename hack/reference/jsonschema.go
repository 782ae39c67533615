package main

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

// A rule applies a schema to the documents that match another.
type rule struct {
	If   props `json:"if"`
	Then props `json:"then"`
}

// definitions are the schemas of structs, by name.
type definitions map[string]props

// jsonSchema accepts any document of another API group, since files mix Workloads with Secrets and the like.
func jsonSchema(kinds []node) ([]byte, error) {
	defined := definitions{}
	var rules []rule
	var names []string
	ours := oneOf(v1alpha1.GroupVersion.String())
	for _, kind := range kinds {
		names = append(names, kind.goType.Name())
		rules = append(rules, rule{having(map[string]props{"apiVersion": ours, "kind": oneOf(kind.goType.Name())}), defined.convert(kind)})
	}
	rules = append(rules, rule{having(map[string]props{"apiVersion": ours}), having(map[string]props{"kind": oneOf(names...)})})
	suggest := func(values props) props { return props{AnyOf: []props{values, {Type: "string"}}} }

	content, err := json.MarshalIndent(struct {
		Schema      string           `json:"$schema"`
		Title       string           `json:"title"`
		Properties  map[string]props `json:"properties"`
		AllOf       []rule           `json:"allOf"`
		Definitions definitions      `json:"definitions"`
	}{
		"http://json-schema.org/draft-07/schema#", "Podstead",
		map[string]props{"apiVersion": suggest(ours), "kind": suggest(oneOf(names...))}, rules, defined,
	}, "", " ")
	return append(content, '\n'), err
}

func oneOf(values ...string) (schema props) {
	for _, value := range values {
		schema.Enum = append(schema.Enum, apiextensionsv1.JSON{Raw: []byte(strconv.Quote(value))})
	}
	return schema
}

func having(properties map[string]props) props {
	return props{Type: "object", Properties: properties, Required: slices.Sorted(maps.Keys(properties))}
}

// convert moves each struct into a definition, which most of them share.
func (d definitions) convert(n node) props {
	s := *n.schema.DeepCopy()
	if element, ok := n.element(); ok && s.Items != nil {
		s.Items.Schema = new(d.convert(element))
	} else if ok {
		s.AdditionalProperties.Schema = new(d.convert(element))
	}
	if n.goType == reflect.TypeFor[metav1.ObjectMeta]() {
		// A CRD says nothing of metadata, so these are only for completion.
		text := props{Type: "string"}
		texts := props{Type: "object", AdditionalProperties: &apiextensionsv1.JSONSchemaPropsOrBool{Schema: &text}}
		s.Properties = map[string]props{"name": text, "namespace": text, "labels": texts, "annotations": texts}
		return s
	}
	if len(s.Properties) == 0 {
		return s
	}
	d.convertFields(n, s.Properties)
	return d.share(n.goType.Name(), s)
}

func (d definitions) convertFields(n node, into map[string]props) {
	for _, f := range n.fields() {
		if f.name == "" {
			d.convertFields(f.node, into)
		} else {
			into[f.name] = d.convert(f.node)
		}
	}
}

// share refers to a definition, unless another schema has taken the name.
func (d definitions) share(name string, s props) props {
	bare := s
	bare.Description, bare.Default = "", nil
	if taken, ok := d[name]; ok && !reflect.DeepEqual(taken, bare) {
		return s
	}
	d[name] = bare
	// This draft ignores whatever stands beside $ref.
	return props{Description: s.Description, Default: s.Default, AllOf: []props{{Ref: new("#/definitions/" + name)}}}
}
