package model

import (
	"encoding/json"
	"fmt"
	"reflect"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// Patch takes only the kind and name from the object. A resource version in the patch is a precondition.
func (c *Cluster) Patch(object Object, kind types.PatchType, patch []byte, options Options) (Object, error) {
	live, err := c.matching(object, "", "")
	if err != nil {
		return nil, err
	}
	var patched Object
	switch kind {
	case types.MergePatchType:
		patched, err = merged(live, patch)
	case types.StrategicMergePatchType:
		patched, err = mergedStrategically(live, patch)
	default:
		err = fmt.Errorf("the model knows no %s", kind)
	}
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return c.Update(patched, options)
}

func merged(live Object, patch []byte) (Object, error) {
	text, err := json.Marshal(live)
	if err != nil {
		return nil, err
	}
	if text, err = jsonpatch.MergePatch(text, patch); err != nil {
		return nil, err
	}
	patched := reflect.New(reflect.TypeOf(live).Elem()).Interface().(Object)
	return patched, json.Unmarshal(text, patched)
}

var partNames = map[string]string{"metadata": "ObjectMeta", "spec": "Spec", "status": "Status"}

// mergedStrategically converts only the parts that the patch names, since a whole pod takes long.
func mergedStrategically(live Object, patch []byte) (Object, error) {
	var parts map[string]any
	if err := utiljson.Unmarshal(patch, &parts); err != nil {
		return nil, err
	}
	patched := shallowCopy(live)
	for name, changes := range parts {
		fields, isObject := changes.(map[string]any)
		if partNames[name] == "" || !isObject {
			return nil, fmt.Errorf("the model cannot patch %s", name)
		}
		target := part(patched, partNames[name])
		original, err := runtime.DefaultUnstructuredConverter.ToUnstructured(target.Addr().Interface())
		if err != nil {
			return nil, err
		}
		result, err := strategicpatch.StrategicMergeMapPatch(original, fields, target.Interface())
		if err != nil {
			return nil, err
		}
		target.SetZero()
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(result, target.Addr().Interface()); err != nil {
			return nil, err
		}
	}
	return patched, nil
}
