package input

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podstead/podstead/api/v1alpha1"
)

// The limits of one Read, with YAML aliases written out.
const (
	MaxBytes = 64 << 20
	// MaxEntries counts fields and list items. Each costs a parser hundreds of bytes, and can be written in two.
	MaxEntries = 2_000_000
	// MaxDocuments is also the most objects, with lists replaced by their items.
	MaxDocuments = 100_000
	// MaxInstances is the most pods that Kubernetes supports in a cluster.
	MaxInstances = 150_000
	MaxDepth     = 100
	// MaxKeyBytes is YAML's own limit for a plain key. A key is part of the path of all that is under it.
	MaxKeyBytes = 1024
)

// The limits of judging one object.
const (
	// MaxObjectBytes is the largest request that the API server takes.
	MaxObjectBytes = 3 << 20
	// MaxProblems is the most that are worth listing. Judge gives one more, to show that there are others.
	MaxProblems = 100
)

var (
	errTooLarge         = overLimit(MaxBytes>>20, "MiB")
	errTooManyEntries   = overLimit(MaxEntries, "fields and list items")
	errTooManyDocuments = overLimit(MaxDocuments, "documents or objects")
	errTooManyInstances = overLimit(MaxInstances, "instances")
	errTooDeep          = fmt.Errorf("this is nested past the limit of %d levels; check its brackets and indentation", MaxDepth)
	errLongKey          = fmt.Errorf("a key here is over the limit of %d bytes; check its quotes and colons", MaxKeyBytes)
)

func overLimit(limit int, unit string) error {
	return errors.New("the input is over the limit of " + strconv.Itoa(limit) + " " + unit + "; give it in parts")
}

// size is how much there is to parse.
type size struct{ bytes, entries int }

// plus stops just past the limits, where aliases of aliases would overflow.
func (s size) plus(more size) size {
	return size{min(s.bytes+more.bytes, MaxBytes+1), min(s.entries+more.entries, MaxEntries+1)}
}

func (s size) check() error {
	switch {
	case s.bytes > MaxBytes:
		return errTooLarge
	case s.entries > MaxEntries:
		return errTooManyEntries
	}
	return nil
}

// countEntries counts the punctuation that can start a field or an item, since parsing is what must not be risked.
func countEntries(text []byte) (entries int) {
	for i, c := range text {
		switch c {
		case ',', '[', '{':
			entries++
		case ':', '-', '?':
			// Some of YAML's line breaks are not ASCII.
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~' {
				entries++
			}
		}
	}
	return entries
}

// checkShape finds what is nested too deeply, or has too long a key, and returns the path to it.
func checkShape(value any, depth int) (path string, err error) {
	if depth > MaxDepth {
		return "", errTooDeep
	}
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if len(key) > MaxKeyBytes {
				return "." + key, errLongKey
			}
			if path, err := checkShape(inner, depth+1); err != nil {
				return "." + key + path, err
			}
		}
	case []any:
		for i, inner := range value {
			if path, err := checkShape(inner, depth+1); err != nil {
				return fmt.Sprintf("[%d]%s", i, path), err
			}
		}
	}
	return "", nil
}

// maxReplicas is the CRD's. A Workload that asks for more is refused before it has any instances.
const maxReplicas = 10_000

// checkCounts holds objects to their limit, and Workloads, whose cost is in their instances, to theirs.
func checkCounts(documents []Document) error {
	if len(documents) > MaxDocuments {
		return fmt.Errorf("%s: %w", documents[MaxDocuments].File, errTooManyDocuments)
	}
	instances := 0.0
	for _, document := range documents {
		if !strings.HasPrefix(document.Object.GetAPIVersion(), v1alpha1.GroupVersion.Group) {
			continue
		}
		if replicas, _, _ := unstructured.NestedNumberAsFloat64(document.Object.Object, "spec", "replicas"); replicas > 0 && replicas <= maxReplicas {
			instances += replicas
		}
		if instances > MaxInstances {
			return document.Errorf("spec.replicas", "%w", errTooManyInstances)
		}
	}
	return nil
}
