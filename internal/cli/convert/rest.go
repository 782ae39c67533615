package convert

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// take returns a field's value, and clears it.
func take[T any](field *T) (value T) {
	value, *field = *field, value
	return value
}

// takeIf clears a field that says what a Workload does anyway.
func takeIf[T comparable](field *T, implied T) {
	if *field == implied {
		take(field)
	}
}

// takeIfSet is takeIf for an optional field.
func takeIfSet[T comparable](field **T, implied T) {
	if *field != nil && **field == implied {
		*field = nil
	}
}

func unlessEmpty[T any](value *T) *T {
	if value == nil || reflect.ValueOf(value).Elem().IsZero() {
		return nil
	}
	return value
}

// reportRest reports every field of an object that has not been taken.
func (c *converter) reportRest(source Source, object metav1.Object) {
	walkSet("", reflect.ValueOf(object), func(field string) {
		c.lose(source, field, "a Workload has no such setting")
	})
}

// walkSet visits the path of each value that is set.
func walkSet(path string, value reflect.Value, visit func(string)) {
	if value.IsZero() {
		return
	}
	// A zero behind a pointer was written down, so it counts.
	value = reflect.Indirect(value)
	_, scalar := value.Interface().(json.Marshaler)
	switch kind := value.Kind(); {
	case kind == reflect.Struct && !scalar:
		for field, member := range value.Fields() {
			walkSet(fieldPath(path, field), member, visit)
		}
	case kind == reflect.Slice && value.Type().Elem().Kind() == reflect.Struct:
		for i := range value.Len() {
			walkSet(fmt.Sprintf("%s[%d]", path, i), value.Index(i), visit)
		}
	case kind != reflect.Slice && kind != reflect.Map || value.Len() > 0:
		visit(path)
	}
}

func fieldPath(parent string, field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return strings.Trim(parent+"."+name, ".")
}
