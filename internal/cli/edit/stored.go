package edit

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Apply makes an edit to a Workload as the API server stores it. Whatever the edit leaves alone stays as it was
// written, where the Go types would turn 1024Mi into 1Gi and lose a newer release's fields.
func Apply(stored *unstructured.Unstructured, edit func(*v1alpha1.Workload) error) (*unstructured.Unstructured, error) {
	var workload v1alpha1.Workload
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, &workload); err != nil {
		return nil, err
	}
	before, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&workload.Spec)
	if err != nil {
		return nil, err
	}
	if err := edit(&workload); err != nil {
		return nil, err
	}
	after, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&workload.Spec)
	if err != nil {
		return nil, err
	}
	edited := stored.DeepCopy()
	edited.Object["spec"] = carry(edited.Object["spec"], before, after)
	return edited, nil
}

// carry makes in a JSON value the change from before, which is another spelling of it, to after.
func carry(stored, before, after any) any {
	if reflect.DeepEqual(before, after) {
		return stored
	}
	switch after := after.(type) {
	case map[string]any:
		fields, ok := stored.(map[string]any)
		if old, same := before.(map[string]any); ok && same {
			return carryFields(fields, old, after)
		}
	case []any:
		items, ok := stored.([]any)
		if old, same := before.([]any); ok && same && len(old) == len(items) {
			return carryItems(items, old, after)
		}
	}
	return after
}

func carryFields(stored, before, after map[string]any) map[string]any {
	fields := maps.Clone(stored)
	for key := range before {
		if _, kept := after[key]; !kept {
			delete(fields, key)
		}
	}
	for key, value := range after {
		if !reflect.DeepEqual(before[key], value) {
			fields[key] = carry(stored[key], before[key], value)
		}
	}
	return fields
}

// carryItems follows those that have a name. No other item holds a quantity that an edit keeps.
func carryItems(stored, before, after []any) []any {
	nameOf := func(item any) string {
		fields, _ := item.(map[string]any)
		name, _ := fields["name"].(string)
		return name
	}
	items := slices.Clone(after)
	for i, item := range after {
		if name := nameOf(item); name != "" {
			if was := slices.IndexFunc(before, func(old any) bool { return nameOf(old) == name }); was >= 0 {
				items[i] = carry(stored[was], before[was], item)
			}
		}
	}
	return items
}
