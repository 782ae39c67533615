// Package expiry reads and names the annotations that say when a pod must go. It does no I/O.
package expiry

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
)

// prefixes include that of Stackable's operators, whose annotations mean the same.
var prefixes = []string{v1alpha1.AnnotationExpiresAtPrefix, "restarter.stackable.tech/expires-at."}

// An Annotation says when a pod must go.
type Annotation struct {
	Key string
	At  time.Time
}

// Key is the annotation for whatever has this identity. Setting it again overwrites it.
func Key(identity string) string {
	sum := sha256.Sum256([]byte(identity))
	return v1alpha1.AnnotationExpiresAtPrefix + hex.EncodeToString(sum[:16])
}

// Format is an annotation's value.
func Format(at time.Time) string {
	return at.UTC().Format(time.RFC3339)
}

// IsAnnotation reports whether an annotation's key is that of an expiry.
func IsAnnotation(key string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// Annotations returns a pod's expiry annotations, earliest first, and the keys of those that hold no time.
func Annotations(annotations map[string]string) (expiries []Annotation, malformed []string) {
	for key, value := range annotations {
		if !IsAnnotation(key) {
			continue
		}
		if at, err := time.Parse(time.RFC3339, value); err == nil {
			expiries = append(expiries, Annotation{key, at})
		} else {
			malformed = append(malformed, key)
		}
	}
	slices.SortFunc(expiries, func(a, b Annotation) int {
		if order := a.At.Compare(b.At); order != 0 {
			return order
		}
		return strings.Compare(a.Key, b.Key)
	})
	slices.Sort(malformed)
	return expiries, malformed
}
