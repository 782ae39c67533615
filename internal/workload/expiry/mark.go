// Package expiry reads and names the marks that say when a pod must go. It does no I/O.
package expiry

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
)

// prefixes include that of Stackable's operators, whose marks mean the same.
var prefixes = []string{v1alpha1.AnnotationExpiresAtPrefix, "restarter.stackable.tech/expires-at."}

// A Mark is one annotation.
type Mark struct {
	Key string
	At  time.Time
}

// Key is the annotation for whatever has this identity. Marking it again overwrites the mark.
func Key(identity string) string {
	sum := sha256.Sum256([]byte(identity))
	return v1alpha1.AnnotationExpiresAtPrefix + hex.EncodeToString(sum[:16])
}

// Format is a mark's value.
func Format(at time.Time) string {
	return at.UTC().Format(time.RFC3339)
}

// IsMark reports whether an annotation's key is that of a mark.
func IsMark(key string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// Marks returns a pod's marks, earliest first, and the keys of those that hold no time.
func Marks(annotations map[string]string) (marks []Mark, malformed []string) {
	for key, value := range annotations {
		if !IsMark(key) {
			continue
		}
		if at, err := time.Parse(time.RFC3339, value); err == nil {
			marks = append(marks, Mark{key, at})
		} else {
			malformed = append(malformed, key)
		}
	}
	slices.SortFunc(marks, func(a, b Mark) int {
		if order := a.At.Compare(b.At); order != 0 {
			return order
		}
		return strings.Compare(a.Key, b.Key)
	})
	slices.Sort(malformed)
	return marks, malformed
}
