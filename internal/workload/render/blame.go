package render

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/podstead/podstead/api/v1alpha1"
)

// ReplacingFields are those of a Change's fields that would each, alone, keep a pod from being changed in place.
func ReplacingFields(workload *v1alpha1.Workload, from, to *Template) []string {
	var fields []string
	attempt := *from
	eachDifference(reflect.ValueOf(&attempt).Elem(), reflect.ValueOf(to).Elem(), func() {
		if change := Compare(workload, from, &attempt); change.Replace {
			fields = append(fields, change.Fields...)
		}
	})
	slices.Sort(fields)
	return fields
}

// eachDifference gives value one part of other at a time, and calls try. It writes to nothing that value shares.
func eachDifference(value, other reflect.Value, try func()) {
	if equality.Semantic.DeepEqual(value.Interface(), other.Interface()) {
		return
	}
	original := reflect.ValueOf(value.Interface())
	defer value.Set(original)

	switch kind := value.Kind(); {
	case kind == reflect.Struct && allExported(value.Type()):
		for i := range value.NumField() {
			eachDifference(value.Field(i), other.Field(i), try)
		}
	case kind == reflect.Slice && value.Len() == other.Len():
		value.Set(reflect.AppendSlice(reflect.Zero(value.Type()), original))
		for i := range value.Len() {
			eachDifference(value.Index(i), other.Index(i), try)
		}
	case value.Type() == reflect.TypeFor[map[string]string]():
		from, to := original.Interface().(map[string]string), other.Interface().(map[string]string)
		for key := range union(from, to) {
			attempt := without(from, []string{key})
			if entry, has := to[key]; has {
				attempt = union(attempt, map[string]string{key: entry})
			}
			if !maps.Equal(from, attempt) {
				value.Set(reflect.ValueOf(attempt))
				try()
			}
		}
	case kind == reflect.Pointer && !value.IsNil() && !other.IsNil():
		value.Set(reflect.New(value.Type().Elem()))
		value.Elem().Set(original.Elem())
		eachDifference(value.Elem(), other.Elem(), try)
	default:
		value.Set(other)
		try()
	}
}

func allExported(structure reflect.Type) bool {
	for field := range structure.Fields() {
		if !field.IsExported() {
			return false
		}
	}
	return true
}
