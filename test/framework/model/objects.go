// Package model is Kubernetes in memory: an API server, a kubelet and the controllers that a Workload
// depends on. Nothing in it moves until it is told to, so a test can put events in any order, and again
// in the same one. It uses none of the operator's code. Tests on real clusters are what keep it honest.
package model

import (
	"cmp"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Object is a Kubernetes object.
type Object interface {
	metav1.Object
	runtime.Object
}

type pointer[T any] interface {
	*T
	Object
}

// Objects holds objects by kind, in order of namespace and name. A change puts a new
// object in the place of the old, so whoever holds the old one sees the past.
type Objects map[string][]Object

// KindOf needs no TypeMeta.
func KindOf(object runtime.Object) string {
	return reflect.TypeOf(object).Elem().Name()
}

func (o Objects) search(kind, namespace, name string) (int, bool) {
	return slices.BinarySearchFunc(o[kind], name, func(each Object, name string) int {
		return cmp.Or(cmp.Compare(each.GetNamespace(), namespace), cmp.Compare(each.GetName(), name))
	})
}

// Get is nil if there is no such object.
func (o Objects) Get(kind, namespace, name string) Object {
	if i, found := o.search(kind, namespace, name); found {
		return o[kind][i]
	}
	return nil
}

// Current is what is stored under an object's name, or nil.
func (o Objects) Current(object Object) Object {
	return o.Get(KindOf(object), object.GetNamespace(), object.GetName())
}

// Apply makes one change.
func (o Objects) Apply(change Change) {
	object := change.Object()
	kind := KindOf(object)
	switch i, found := o.search(kind, object.GetNamespace(), object.GetName()); {
	case change.After == nil:
		o[kind] = slices.Delete(o[kind], i, i+1)
	case found:
		o[kind][i] = object
	default:
		o[kind] = slices.Insert(o[kind], i, object)
	}
}

// Change is what a watch reports. Before is nil for a new object, and After for one that is gone.
type Change struct{ Before, After Object }

// Object is the later of the two that there is.
func (c Change) Object() Object {
	if c.After != nil {
		return c.After
	}
	return c.Before
}

// All lists the objects of a kind.
func All[T any, P pointer[T]](o Objects) []P {
	stored := o[reflect.TypeFor[T]().Name()]
	all := make([]P, len(stored))
	for i, object := range stored {
		all[i] = object.(P)
	}
	return all
}

// Find is nil if there is no such object.
func Find[T any, P pointer[T]](o Objects, namespace, name string) P {
	found, _ := o.Get(reflect.TypeFor[T]().Name(), namespace, name).(P)
	return found
}

// shallowCopy shares its maps and lists with the original.
func shallowCopy(object Object) Object {
	copied := reflect.New(reflect.TypeOf(object).Elem())
	copied.Elem().Set(reflect.ValueOf(object).Elem())
	return copied.Interface().(Object)
}

// part is the object's Spec or Status. It is not valid for a kind that has none.
func part(object Object, name string) reflect.Value {
	return reflect.ValueOf(object).Elem().FieldByName(name)
}
