package render

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// canonicalVersion names the rules of canonicalForm. Changing them changes every revision.
const canonicalVersion = "v1"

func revisionOf(template *Template) string {
	form := flatten(template)
	lines := append(make([]string, 0, 1+len(form)), canonicalVersion)
	for _, path := range sortedKeys(form) {
		lines = append(lines, path+"="+form[path])
	}
	return shortHash(lines...)
}

func shortHash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:6])
}

// canonicalForm maps the path of each field that the user set to its value.
//
// It is not the JSON encoding, which changes when Kubernetes adds a field or alters what
// it omits, and would then roll every Workload.
type canonicalForm map[string]string

// usualFields is room for a small template, so that its form need not grow.
const usualFields = 24

func flatten(template *Template) canonicalForm {
	form := make(canonicalForm, usualFields)
	form.addFields("", reflect.ValueOf(template).Elem())
	return form
}

// add is explicit for a value behind a pointer or in a list, which counts even if it is zero.
func (f canonicalForm) add(path string, value reflect.Value, explicit bool) {
	switch value.Kind() {
	case reflect.Pointer:
		f.add(path, value.Elem(), true)
	case reflect.Struct:
		if text, isScalar := scalar(value); isScalar {
			f[path] = text
			return
		}
		if explicit {
			f[path] = "{}"
		}
		f.addFields(path, value)
	case reflect.Slice:
		for i := range value.Len() {
			f.add(path+"["+strconv.Itoa(i)+"]", value.Index(i), true)
		}
	case reflect.Map:
		for entry := value.MapRange(); entry.Next(); {
			f.add(path+"["+strconv.Quote(entry.Key().String())+"]", entry.Value(), true)
		}
	case reflect.String:
		f[path] = strconv.Quote(value.String())
	default:
		f[path] = fmt.Sprint(value.Interface())
	}
}

// scalar is the text of a struct that users write as one value.
func scalar(value reflect.Value) (text string, is bool) {
	if quantity, is := reflect.TypeAssert[resource.Quantity](value); is {
		digits, exponent := quantity.AsCanonicalBytes(nil)
		if quantity.IsZero() {
			exponent = 0
		}
		return string(digits) + "e" + strconv.Itoa(int(exponent)), true
	}
	if either, is := reflect.TypeAssert[intstr.IntOrString](value); is {
		return strconv.Quote(either.String()), true
	}
	if duration, is := reflect.TypeAssert[metav1.Duration](value); is {
		return strconv.FormatInt(int64(duration.Duration), 10), true
	}
	if moment, is := reflect.TypeAssert[metav1.Time](value); is {
		return strconv.FormatInt(moment.Unix(), 10), true
	}
	return "", false
}

func (f canonicalForm) addFields(path string, value reflect.Value) {
	for _, field := range jsonFieldsOf(value.Type()) {
		switch member := value.Field(field.index); {
		case member.IsZero():
		case path == "" || field.name == "":
			f.add(path+field.name, member, false)
		default:
			f.add(path+"."+field.name, member, false)
		}
	}
}

// jsonField has no name if it is inlined.
type jsonField struct {
	index int
	name  string
}

// jsonFields holds a []jsonField for each reflect.Type, since reading tags would be half the cost of a revision.
var jsonFields sync.Map

func jsonFieldsOf(structure reflect.Type) []jsonField {
	if known, ok := jsonFields.Load(structure); ok {
		return known.([]jsonField)
	}
	var fields []jsonField
	for field := range structure.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "-" && field.IsExported() {
			fields = append(fields, jsonField{field.Index[0], name})
		}
	}
	jsonFields.Store(structure, fields)
	return fields
}
