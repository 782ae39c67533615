package input

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// explainer turns the API server's refusals into messages that say what to write.
type explainer struct {
	written   map[string]any
	structure *structural.Structural
}

// spot is a place in the object as it was written.
type spot struct {
	key    string
	value  any
	schema *structural.Structural
	parent *structural.Structural
}

// locate returns an empty spot for a path that was not written.
func (e explainer) locate(path string) spot {
	at := spot{value: e.written, schema: e.structure}
	nowhere := spot{schema: &structural.Structural{}, parent: &structural.Structural{}}
	for rest := "." + path; rest != ""; {
		next := spot{key: at.key, parent: at.schema, schema: &structural.Structural{}}
		found := false
		switch value := at.value.(type) {
		case []any:
			var index int
			if index, rest, found = cutIndex(rest, len(value)); found {
				next.value, next.schema = value[index], cmp.Or(at.schema.Items, next.schema)
			}
		case map[string]any:
			next.key, rest, found = cutKeyOf(value, rest)
			next.value = value[next.key]
			if property, ok := at.schema.Properties[next.key]; ok {
				next.schema = &property
			} else if entries := at.schema.AdditionalProperties; entries != nil {
				next.schema = cmp.Or(entries.Structural, next.schema)
			}
		}
		if !found {
			return nowhere
		}
		at = next
	}
	return at
}

// cutKeyOf removes the longest key of fields from the start of a path.
func cutKeyOf(fields map[string]any, path string) (key, rest string, ok bool) {
	for end := len(path); end > 0; end = strings.LastIndexAny(path[:end], ".[") {
		key = path[1:end]
		if path[0] == '[' {
			key = strings.TrimSuffix(key, "]")
		}
		if _, ok := fields[key]; ok {
			return key, path[end:], true
		}
	}
	return "", "", false
}

// notWhole is said of a number that is very nearly whole, with its field in the text alone.
var notWhole = regexp.MustCompile(`^Checked value must be of type integer .*? in (.+)$`)

// explain gives one problem for each field, though a value often breaks several rules.
func (e explainer) explain(unknown []string, refusals field.ErrorList) []Problem {
	var problems []Problem
	explained := sets.New[string]()
	for _, path := range unknown[:min(len(unknown), MaxProblems+1)] {
		at := e.locate(path)
		if strings.HasPrefix(path, "metadata.") {
			at.parent = metadataFields()
		}
		advice, sibling := suggestField(at.key, at.parent, e.structure)
		if odd := lookAlike.FindString(at.key); odd != "" {
			advice = fmt.Sprintf("it holds %+q, which only looks like a space or a quote; type it again", odd)
		}
		problems = append(problems, Problem{UnknownField, path, "no such field; " + advice})
		// That the field which was meant is missing goes without saying.
		if meant := strings.TrimSuffix(path, at.key) + sibling; sibling != "" && e.locate(meant).value == nil {
			explained.Insert(meant)
		}
	}

	for _, refusal := range refusals {
		if match := notWhole.FindStringSubmatch(refusal.Detail); match != nil && refusal.Field == "<nil>" {
			if number, _ := e.locate(match[1]).value.(float64); number != math.Trunc(number) {
				refusal.Field, refusal.Type = match[1], field.ErrorTypeTypeInvalid
			}
		}
	}

	// A rule's message was written for people, so it goes before the schema's. The rest come in map order.
	rank := func(refusal *field.Error) int {
		switch {
		case refusal.Type == field.ErrorTypeTypeInvalid:
			return 0
		case strings.Contains(refusal.Detail, "in body"):
			return 2
		case strings.Contains(refusal.Detail, "evaluating rule"), refusal.Field == "<nil>":
			return 3
		}
		return 1
	}
	slices.SortFunc(refusals, func(a, b *field.Error) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Detail, b.Detail))
	})
	for _, refusal := range refusals {
		if len(problems) > MaxProblems {
			break
		}
		path := strings.TrimPrefix(refusal.Field, "<nil>")
		if strings.HasPrefix(refusal.Detail, "metadata.name") && path == "" {
			path = "metadata.name"
		}
		at := e.locate(path)
		_, isObject := at.value.(map[string]any)
		followsFromAnother := len(explained) > 0 && (path == "" || strings.Contains(refusal.Detail, "evaluating rule"))
		if explained.Has(path) && !isObject || followsFromAnother {
			continue
		}
		explained.Insert(path)
		problem := Problem{BreaksSchema, path, at.describe(refusal)}
		if at.isQuantity() && at.value != nil {
			problem.Cause, problem.Message = BadQuantity, quantityAdvice(at.key, at.value)
		}
		problems = append(problems, problem)
	}
	return problems
}

func (s spot) pattern() string {
	if s.schema.ValueValidation == nil {
		return ""
	}
	return s.schema.ValueValidation.Pattern
}

func (s spot) isQuantity() bool { return strings.Contains(s.pattern(), "KMGTPE") }

// patternAdvice says in words what the CRDs' patterns ask for. Each is known by a part of it.
var patternAdvice = []struct{ part, advice string }{
	{"TCP|UDP", "write a port as 5432, or with its protocol in capitals as 53/UDP"},
	{")?h)?", "write a duration in hours, minutes and seconds, such as 24h or 1h30m"},
	{"}T[", "write a time such as 2026-01-31T12:00:00Z"},
	{"^[a-z0-9]([-a-z0-9.]", "use a-z, 0-9, '-' and '.', and start and end with a letter or digit"},
	{"^[a-z0-9]([-a-z0-9]", "use a-z, 0-9 and '-', and start and end with a letter or digit"},
	{"^[a-z]([-a-z0-9]", "use a-z, 0-9 and '-', start with a letter, and do not end with '-'"},
	{"^[A-Za-z0-9]([-", "use letters, digits, '-', '_' and '.', and start and end with a letter or digit"},
	{"^[-._a-zA-Z0-9]+", "use letters, digits, '-', '_' and '.'"},
}

var inBody = regexp.MustCompile(`^\S* ?in body `)

func (s spot) describe(refusal *field.Error) string {
	switch {
	case refusal.Type == field.ErrorTypeTypeInvalid && strings.Contains(refusal.Detail, "must be of type") && !strings.Contains(refusal.Detail, "date-time"):
		return s.wrongType()
	case strings.HasPrefix(refusal.Detail, "unknown time zone") && len(s.schema.XValidations) > 0:
		// CEL cannot test for a time zone but by using it, so the rule fails to evaluate.
		return show(s.value) + ": " + s.schema.XValidations[0].Message
	case refusal.Type == field.ErrorTypeRequired && refusal.Field == "metadata.name":
		// Kubernetes would offer generateName, which cannot be applied.
		return "is missing; add it"
	case refusal.Type == field.ErrorTypeNotSupported && s.schema.ValueValidation != nil:
		var choices []string
		for _, choice := range s.schema.ValueValidation.Enum {
			choices = append(choices, fmt.Sprint(choice.Object))
		}
		return show(s.value) + " is not allowed; " + Suggest(fmt.Sprint(s.value), choices)
	case strings.Contains(refusal.Detail, "should match"), refusal.Type == field.ErrorTypeTypeInvalid:
		for _, known := range patternAdvice {
			if strings.Contains(s.pattern(), known.part) {
				return show(s.value) + " is not allowed; " + known.advice
			}
		}
	}
	plain := *refusal
	plain.Detail = inBody.ReplaceAllString(plain.Detail, "")
	if plain.Type == field.ErrorTypeInvalid {
		plain.BadValue = s.value
	}
	return Describe(&plain)
}

func (s spot) wrongType() string {
	wanted := cmp.Or(map[string]string{
		"string": "text", "integer": "a whole number", "boolean": "true or false",
		"array": "a list, as in [a, b]", "object": "a map, as in {key: value}",
	}[s.schema.Type], "a whole number or text")
	switch s.value.(type) {
	case nil:
		return "is empty; write " + wanted + ", or remove it"
	case bool, int64, float64:
		if s.schema.Type == "string" {
			return "YAML reads this as " + show(s.value) + ", and it must be text; put it in quotes"
		}
	case string:
		if s.schema.Type == "integer" || s.schema.Type == "boolean" {
			wanted += ", without quotes"
		}
	}
	return show(s.value) + " has the wrong type; write " + wanted
}

// regexpNote ends many of Kubernetes' messages, and says again what their words do.
var regexpNote = regexp.MustCompile(`,? +regex used for validation is '.*'(\))$`)

// Describe is the message of a field's error, without the field and without Kubernetes' label for the kind of error.
func Describe(fault *field.Error) string {
	fault = new(*fault)
	fault.Detail = regexpNote.ReplaceAllString(fault.Detail, "$1")
	switch fault.Type {
	case field.ErrorTypeRequired:
		return strings.TrimSuffix("is missing; add it: "+fault.Detail, ": ")
	case field.ErrorTypeForbidden:
		return fault.Detail
	case field.ErrorTypeDuplicate:
		return show(fault.BadValue) + " is there twice; rename or remove one"
	case field.ErrorTypeInvalid:
		switch fault.BadValue.(type) {
		case string, int, int32, int64, float64:
			return show(fault.BadValue) + ": " + fault.Detail
		}
		return fault.Detail
	}
	return fault.ErrorBody()
}

// show is a value on one short line.
func show(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		return "the value"
	}
	if short := fmt.Sprintf("%.60s", encoded); len(short) < len(encoded) {
		return short + "..."
	}
	return string(encoded)
}

// metadataFields stands in for the schema that a CRD does not give its metadata.
func metadataFields() *structural.Structural {
	fields := map[string]structural.Structural{}
	for name := range (metav1.ObjectMeta{}).SwaggerDoc() {
		fields[name] = structural.Structural{}
	}
	delete(fields, "")
	return &structural.Structural{Properties: fields}
}

// malformedMetadata looks for the usual cause: a label such as `version: 2`.
func (e explainer) malformedMetadata(err error) Problem {
	paths := []string{"metadata.name", "metadata.namespace"}
	for _, parent := range []string{"metadata.labels", "metadata.annotations"} {
		entries, _ := e.locate(parent).value.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			paths = append(paths, parent+"."+key)
		}
	}
	for _, path := range paths {
		at := e.locate(path)
		if _, isText := at.value.(string); !isText && at.value != nil {
			at.schema = &structural.Structural{Generic: structural.Generic{Type: "string"}}
			return Problem{BreaksSchema, path, at.wrongType()}
		}
	}
	return Problem{BreaksSchema, "metadata", err.Error()}
}
