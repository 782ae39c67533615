package render

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// canonicalVersion names the rules of canonicalForm. Changing them changes every revision.
const canonicalVersion = "v1"

func revisionOf(template *Template) string {
	form := flatten(template)
	lines := []string{canonicalVersion}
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

func flatten(template *Template) canonicalForm {
	form := canonicalForm{}
	form.add("", reflect.ValueOf(template).Elem(), false)
	return form
}

// add leaves zero values out unless they are explicit, as they are behind a pointer or in a list.
func (f canonicalForm) add(path string, value reflect.Value, explicit bool) {
	if !explicit && value.IsZero() {
		return
	}
	switch leaf := value.Interface().(type) {
	case resource.Quantity:
		digits, exponent := leaf.AsCanonicalBytes(nil)
		if leaf.IsZero() {
			exponent = 0
		}
		f[path] = fmt.Sprintf("%se%d", digits, exponent)
		return
	case intstr.IntOrString:
		f[path] = strconv.Quote(leaf.String())
		return
	case metav1.Duration:
		f[path] = strconv.FormatInt(int64(leaf.Duration), 10)
		return
	case metav1.Time:
		f[path] = strconv.FormatInt(leaf.Unix(), 10)
		return
	}

	switch value.Kind() {
	case reflect.Pointer:
		f.add(path, value.Elem(), true)
	case reflect.Struct:
		if explicit {
			f[path] = "{}"
		}
		f.addFields(path, value)
	case reflect.Slice:
		for i := range value.Len() {
			f.add(fmt.Sprintf("%s[%d]", path, i), value.Index(i), true)
		}
	case reflect.Map:
		for key, entry := range value.Seq2() {
			f.add(fmt.Sprintf("%s[%q]", path, key.String()), entry, true)
		}
	case reflect.String:
		f[path] = strconv.Quote(value.String())
	default:
		f[path] = fmt.Sprint(value.Interface())
	}
}

func (f canonicalForm) addFields(path string, value reflect.Value) {
	for field, member := range value.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "-" || !field.IsExported():
		case name == "":
			f.add(path, member, false)
		default:
			f.add(strings.TrimPrefix(path+"."+name, "."), member, false)
		}
	}
}
