package drift

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MaxLedgerBytes is the size of the largest ledger.
const MaxLedgerBytes = 1 << 20

const (
	// maxKeys is above what an entry can have. The decoder compares each key of a map with every other.
	maxKeys = 8
	// maxProblems is the most that are worth listing.
	maxProblems = 100
)

// Entry accepts the containers that match all of its patterns. An empty pattern matches anything.
type Entry struct {
	Namespace string `yaml:"namespace"`
	Pod       string `yaml:"pod"`
	Container string `yaml:"container"`
	Image     string `yaml:"image"`
	Reason    string `yaml:"reason"`

	line int
}

// Ledger lists what may run undeclared, and why.
type Ledger struct {
	Accepted []Entry `yaml:"accepted"`

	file string
}

// ReadLedger refuses a misspelt key, which would otherwise accept more than was meant.
func ReadLedger(file string, from io.Reader) (Ledger, error) {
	text, err := io.ReadAll(io.LimitReader(from, MaxLedgerBytes+1))
	if err != nil {
		return Ledger{}, err
	}
	if len(text) > MaxLedgerBytes {
		return Ledger{}, fmt.Errorf("%s: a ledger has at most 1 MiB; use patterns", file)
	}
	// The decoder below names any fault of syntax.
	var root yaml.Node
	_ = yaml.Unmarshal(text, &root)
	if line := oversizedMap(&root); line > 0 {
		return Ledger{}, fmt.Errorf("%s:%d: this has more keys than any part of a ledger; start each entry with \"- \"", file, line)
	}
	ledger := Ledger{file: file}
	var places struct{ Accepted []yaml.Node }
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&ledger); err != nil && !errors.Is(err, io.EOF) {
		if all, ok := errors.AsType[*yaml.TypeError](err); ok {
			all.Errors = all.Errors[:min(len(all.Errors), maxProblems)]
		}
		return Ledger{}, fmt.Errorf("%s: %w\nA ledger is \"accepted:\" and a list of namespace, pod, container, image and reason", file, err)
	}
	if err := decoder.Decode(&yaml.Node{}); !errors.Is(err, io.EOF) {
		return Ledger{}, fmt.Errorf("%s: a ledger is one YAML document; put all entries in one list", file)
	}
	if err := yaml.Unmarshal(text, &places); err != nil || len(places.Accepted) != len(ledger.Accepted) {
		return Ledger{}, errors.Join(fmt.Errorf("%s: an entry is empty; remove it", file), err)
	}

	var problems []error
	for i := range ledger.Accepted {
		entry := &ledger.Accepted[i]
		entry.line = places.Accepted[i].Line
		if err := entry.validate(); err != nil && len(problems) < maxProblems {
			problems = append(problems, fmt.Errorf("%s:%d: accepted[%d]: %w", file, entry.line, i, err))
		}
	}
	return ledger, errors.Join(problems...)
}

// oversizedMap is the line of the first map with too many keys, or 0.
func oversizedMap(node *yaml.Node) int {
	if node.Kind == yaml.MappingNode && len(node.Content) > 2*maxKeys {
		return node.Line
	}
	for _, child := range node.Content {
		if line := oversizedMap(child); line > 0 {
			return line
		}
	}
	return 0
}

func (e Entry) validate() error {
	if strings.TrimSpace(e.Reason) == "" {
		return errors.New("reason is missing; say why this may run undeclared")
	}
	if e.Namespace+e.Pod+e.Container+e.Image == "" {
		return errors.New("it would accept everything; give a namespace, pod, container or image")
	}
	for _, pattern := range []string{e.Namespace, e.Pod, e.Container, e.Image} {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q: %w; use * and ?, and close each [", pattern, err)
		}
	}
	return nil
}

// matches lets * stand for the slashes in an image's name too.
func matches(pattern, name string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", " "), strings.ReplaceAll(name, "/", " "))
	return pattern == "" || matched
}

func (e Entry) accepts(found container) bool {
	return matches(e.Namespace, found.pod.Namespace) && matches(e.Pod, found.pod.Name) && matches(e.Container, found.name) && matches(e.Image, found.image)
}
