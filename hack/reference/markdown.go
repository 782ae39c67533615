package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"path"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podstead/podstead/api/v1alpha1"
)

const kubernetesReference = "https://kubernetes.io/docs/reference/generated/kubernetes-api/v1.34/"

const preamble = `# API reference

<!-- Written by "make generate" from the types in api/v1alpha1. Edit those. -->

The kinds of ~podstead.dev/v1alpha1~ are [Workload](#workload), which is namespaced and has the short name ~pw~, and
[SecretClass](#secretclass), which is cluster-scoped. Fields in **bold** are required. A quantity is written as in a Pod (~0.5~, ~500m~, ~2Gi~),
a duration as ~1h30m~, and a time as ~2026-01-31T12:00:00Z~.

For completion in an editor that uses the YAML language server, start a file with this line, giving the path or URL of
[the JSON Schema](../../schema/podstead.schema.json):

~~~text
# yaml-language-server: $schema=podstead.schema.json
~~~

The schema knows each field by itself. [~podstead check~](check.md) also knows the rules between fields.
`

// scalars are the structs that are written as one value.
var scalars = map[reflect.Type]string{
	reflect.TypeFor[resource.Quantity]():  "quantity",
	reflect.TypeFor[intstr.IntOrString](): "integer or string",
	reflect.TypeFor[metav1.Duration]():    "duration",
	reflect.TypeFor[metav1.Time]():        "time",
}

var escape = strings.NewReplacer("\n", " ", "|", `\|`, "<", `\<`, "*", `\*`).Replace

// page has a section for each of our structs, after the one that first uses it.
type page struct {
	bytes.Buffer
	written map[reflect.Type]bool
}

func markdown(kinds []node) []byte {
	p := &page{written: map[reflect.Type]bool{}}
	p.WriteString(strings.ReplaceAll(preamble, "~", "`"))
	for _, kind := range kinds {
		p.section("##", kind, escape(kind.schema.Description)+"\n\n")
	}
	return p.Bytes()
}

func isOurStruct(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.PkgPath() == reflect.TypeFor[v1alpha1.Workload]().PkgPath()
}

func (p *page) section(level string, n node, introduction string) {
	if element, ok := n.element(); ok {
		p.section(level, element, introduction)
		return
	}
	if !isOurStruct(n.goType) || p.written[n.goType] {
		return
	}
	p.written[n.goType] = true
	fmt.Fprintf(p, "\n%s %s\n\n%s| Field | Type | Meaning |\n|---|---|---|\n", level, n.goType.Name(), introduction)
	for _, f := range n.fields() {
		switch {
		case f.name == "" && isOurStruct(f.goType):
			fmt.Fprintf(p, "| | | Every field of [%s](#%s). |\n", f.goType.Name(), strings.ToLower(f.goType.Name()))
		case f.name == "":
		case slices.Contains(n.schema.Required, f.name):
			fmt.Fprintf(p, "| **`%s`** | %s | %s |\n", f.name, typeOf(f.node), meaning(f.node))
		default:
			fmt.Fprintf(p, "| `%s` | %s | %s |\n", f.name, typeOf(f.node), meaning(f.node))
		}
	}
	for _, f := range n.fields() {
		p.section("###", f.node, "")
	}
}

func typeOf(n node) string {
	name := n.goType.Name()
	switch element, ok := n.element(); {
	case ok && n.schema.Items != nil:
		return "list of " + typeOf(element)
	case ok:
		return "map of " + typeOf(element)
	case scalars[n.goType] != "":
		return scalars[n.goType]
	case isOurStruct(n.goType):
		return fmt.Sprintf("[%s](#%s)", name, strings.ToLower(name))
	case n.goType.Kind() == reflect.Struct:
		group, version := path.Split(n.goType.PkgPath())
		return fmt.Sprintf("[%s](%s#%s-%s-%s)", name, kubernetesReference, strings.ToLower(name), version, path.Base(group))
	case len(n.schema.Enum) > 0:
		var values []string
		for _, value := range n.schema.Enum {
			values = append(values, code(value.Raw))
		}
		return strings.Join(values, ", ")
	}
	return n.schema.Type
}

func code(value []byte) string { return "`" + strings.Trim(string(value), `"`) + "`" }

func meaning(n node) string {
	s := n.schema
	// A field that we do not describe gets the description of its type, which for Kubernetes' types is behind the link.
	if theirs, ok := reflect.Zero(n.goType).Interface().(interface{ SwaggerDoc() map[string]string }); ok &&
		slices.Equal(strings.Fields(theirs.SwaggerDoc()[""]), strings.Fields(s.Description)) {
		s.Description = ""
	}
	sentences := []string{escape(s.Description)}
	if s.Default != nil && s.Type != "object" {
		sentences = append(sentences, "Default "+code(s.Default.Raw)+".")
	}
	// Bounds that only keep a number within its Go type are not worth the room.
	from, to := s.Minimum != nil && *s.Minimum > -math.MaxInt32, s.Maximum != nil && *s.Maximum < math.MaxInt32
	switch most := cmp.Or(s.MaxItems, s.MaxProperties); {
	case most != nil:
		sentences = append(sentences, fmt.Sprintf("At most %d.", *most))
	case s.Type != "integer":
	case from && to:
		sentences = append(sentences, fmt.Sprintf("From %.0f to %.0f.", *s.Minimum, *s.Maximum))
	case from:
		sentences = append(sentences, fmt.Sprintf("At least %.0f.", *s.Minimum))
	}
	return strings.TrimSpace(strings.Join(sentences, " "))
}
