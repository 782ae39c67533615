package convert

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
)

// difference is a field that is not the same in the original and in what the Workload makes.
type difference struct {
	// field is a path in the original. For an item that only the Workload has, it is the list's.
	field string
	// original and ours are JSON, and empty for what is absent.
	original, ours string
}

// differences compares two values of one type, field by field.
func differences(path string, original, ours reflect.Value) (found []difference) {
	if equality.Semantic.DeepEqual(original.Interface(), ours.Interface()) {
		return nil
	}
	_, scalar := original.Interface().(json.Marshaler)
	switch kind := original.Kind(); {
	case scalar:
	case kind == reflect.Pointer && !original.IsNil() && !ours.IsNil() && original.Elem().Kind() == reflect.Struct:
		return differences(path, original.Elem(), ours.Elem())
	case kind == reflect.Struct:
		for field, member := range original.Fields() {
			found = append(found, differences(fieldPath(path, field), member, ours.FieldByIndex(field.Index))...)
		}
		return found
	case kind == reflect.Slice && original.Type().Elem().Kind() == reflect.Struct:
		return itemDifferences(path, original, ours)
	case kind == reflect.Map:
		return entryDifferences(path, original, ours)
	}
	return []difference{{path, describe(original), describe(ours)}}
}

func entryDifferences(path string, original, ours reflect.Value) (found []difference) {
	keys := map[string]reflect.Value{}
	for _, key := range slices.Concat(original.MapKeys(), ours.MapKeys()) {
		keys[key.String()] = key
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		was, is := original.MapIndex(keys[name]), ours.MapIndex(keys[name])
		if !was.IsValid() || !is.IsValid() || !equality.Semantic.DeepEqual(was.Interface(), is.Interface()) {
			found = append(found, difference{fmt.Sprintf("%s[%s]", path, name), encode(was), encode(is)})
		}
	}
	return found
}

// itemDifferences pairs each item of the original with the first of ours that is left and has the same key.
func itemDifferences(path string, original, ours reflect.Value) (found []difference) {
	left := map[string][]int{}
	for j := range ours.Len() {
		key, _ := keyOf(ours.Index(j))
		left[key] = append(left[key], j)
	}
	var order []int
	var was []string
	for i := range original.Len() {
		item, at := original.Index(i), fmt.Sprintf("%s[%d]", path, i)
		key, ordered := keyOf(item)
		if len(left[key]) == 0 {
			found = append(found, difference{field: at, original: encode(item)})
			continue
		}
		if ordered {
			order, was = append(order, left[key][0]), append(was, key)
		}
		found, left[key] = append(found, differences(at, item, ours.Index(left[key][0]))...), left[key][1:]
	}
	for _, j := range slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(left))...))) {
		found = append(found, difference{field: path, ours: encode(ours.Index(j))})
	}
	if !slices.IsSorted(order) {
		var is []string
		for _, j := range slices.Sorted(slices.Values(order)) {
			key, _ := keyOf(ours.Index(j))
			is = append(is, key)
		}
		found = append(found, difference{path + orderSuffix, strings.Join(was, ", "), strings.Join(is, ", ")})
	}
	return found
}

// orderSuffix follows the path of a list to name the order of its items.
const orderSuffix = " (order)"

// keyOf tells an item from the others of its list, and says whether their order matters. Items with no key pair up by position.
func keyOf(item reflect.Value) (key string, ordered bool) {
	switch item := item.Interface().(type) {
	case corev1.Container:
		return item.Name, true
	case corev1.EnvVar:
		return item.Name, true
	case corev1.Volume:
		return item.Name, false
	case corev1.VolumeMount:
		return item.MountPath, false
	case corev1.ContainerPort:
		return fmt.Sprint(item.ContainerPort, item.Protocol), false
	case corev1.ServicePort:
		return item.TargetPort.String() + string(item.Protocol), false
	}
	return "", false
}

// describe is empty for a field that is not set.
func describe(value reflect.Value) string {
	if value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0 {
		return ""
	}
	return encode(value)
}

func encode(value reflect.Value) string {
	if !value.IsValid() {
		return ""
	}
	// Kubernetes' types always encode.
	text, _ := json.Marshal(value.Interface())
	return string(text)
}
