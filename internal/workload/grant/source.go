// Package grant works out what content a grant should have, from its source.
package grant

import (
	"bytes"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/render"
)

// SourceKind is the kind of object that a grant draws on.
type SourceKind string

// The kinds of source.
const (
	SourceSecret         SourceKind = "Secret"
	SourceConfigMap      SourceKind = "ConfigMap"
	SourceServiceAccount SourceKind = "ServiceAccount"
	SourceClass          SourceKind = "SecretClass"
)

// ClusterRoots is in every namespace, and tells the holder of a token which API server to trust.
var ClusterRoots = SourceRef{SourceConfigMap, "kube-root-ca.crt"}

// SourceRef names a source as a grant does.
type SourceRef struct {
	Kind SourceKind
	Name string
}

func (r SourceRef) String() string {
	return string(r.Kind) + " " + r.Name
}

// Source is a Secret, a ConfigMap or, with no data, a ServiceAccount.
type Source struct {
	UID  types.UID
	Data map[string][]byte
	// Changed is when each key, even one that is gone, was last seen to change.
	Changed map[string]time.Time
}

// Class is a SecretClass as one namespace sees it.
type Class struct {
	// Unusable says why it has nothing to give, if so.
	Unusable string

	// Trust is set for autoTls.
	Trust       *pki.Trust
	RSABits     int
	MaxLifetime time.Duration

	// Candidates are the Secrets of a k8sSearch.
	Candidates []Candidate
}

// Candidate is a Secret that carries a class's label.
type Candidate struct {
	Source
	Name   string
	Labels map[string]string
}

// SourceOf names what a grant draws on.
func SourceOf(grant render.Granted) SourceRef {
	switch {
	case grant.ConfigMap != "":
		return SourceRef{SourceConfigMap, string(grant.ConfigMap)}
	case grant.SecretClass != "":
		return SourceRef{SourceClass, string(grant.SecretClass)}
	case grant.ServiceAccount != "":
		return SourceRef{SourceServiceAccount, string(grant.ServiceAccount)}
	default:
		return SourceRef{SourceSecret, string(grant.Secret)}
	}
}

// Contents hold those of a Workload's sources and classes that exist.
type Contents struct {
	Sources map[SourceRef]Source
	Classes map[string]Class
}

// Has reports whether a source exists.
func (c Contents) Has(ref SourceRef) bool {
	if ref.Kind == SourceClass {
		_, has := c.Classes[ref.Name]
		return has
	}
	_, has := c.Sources[ref]
	return has
}

// ChangedKeys are those that come, go or get another value, sorted.
func ChangedKeys(before, after map[string][]byte) []string {
	return slices.DeleteFunc(sets.List(sets.KeySet(before).Union(sets.KeySet(after))), func(key string) bool {
		old, had := before[key]
		value, has := after[key]
		return had == has && bytes.Equal(old, value)
	})
}
