package input

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"

	yamlv3 "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kubejson "sigs.k8s.io/json"
)

// A Document is one object as it was written. It is safe for concurrent use while Object is unchanged.
type Document struct {
	File   string
	Object *unstructured.Unstructured

	at *place
}

// Is reports whether the object is of this kind and API group. The core group is "".
func (d Document) Is(group, kind string) bool {
	found := d.Object.GroupVersionKind()
	return found.Group == group && found.Kind == kind
}

// Decode fills a Go type, and passes over fields that it lacks.
func (d Document) Decode(into any) error {
	if err := decode(d.Object.Object, into); err != nil {
		return d.Errorf("", "%s %s: %w", d.Object.GetKind(), d.Object.GetName(), err)
	}
	return nil
}

// DecodeAll decodes the documents of one kind.
func DecodeAll[T any](documents []Document, group, kind string) ([]T, error) {
	var all []T
	for _, document := range documents {
		if document.Is(group, kind) {
			all = append(all, *new(T))
			if err := document.Decode(&all[len(all)-1]); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

// decode goes through JSON, whose errors name the field.
func decode(fields map[string]any, into any) error {
	encoded, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return kubejson.UnmarshalCaseSensitivePreserveInts(encoded, into)
}

// Errorf is an error that starts with the file and the line of a field.
func (d Document) Errorf(path, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", d.File, d.LineOf(path), fmt.Errorf(format, args...))
}

// Line is where the object starts.
func (d Document) Line() int { return d.LineOf("") }

// LineOf is the line of a field such as spec.sidecars[0].provides[db] or spec.volumes[data].size.
// For a field that was not written, it is that of the nearest one above it.
func (d Document) LineOf(path string) int {
	_, line := d.at.down(strings.TrimSuffix("."+path, ".")).find()
	return line
}

// textOf is a value as it was written.
func (d Document) textOf(path string) string {
	node, _ := d.at.down("." + path).find()
	return node.Value
}

// A place is a value in a source. It is looked for once, however many places are within it.
type place struct {
	source *source
	// within is nil for the whole source. Otherwise path leads from there to here.
	within *place
	path   string

	once sync.Once
	node *yamlv3.Node
	line int
}

func (p *place) down(path string) *place { return &place{source: p.source, within: p, path: path} }

// find gives the nearest node that was written, and its line in the file.
func (p *place) find() (*yamlv3.Node, int) {
	p.once.Do(func() {
		if p.within != nil {
			p.node, p.line = p.within.find()
		} else if root, err := p.source.tree(); err == nil {
			p.node, p.line = root, p.source.lineOf(root)
		} else {
			p.node, p.line = &yamlv3.Node{}, p.source.line
		}
		for rest := p.path; rest != ""; {
			label, child, after := descend(p.node, rest)
			if child == nil {
				break
			}
			p.node, p.line, rest = child, p.source.lineOf(label), after
		}
	})
	return p.node, p.line
}

func (s *source) lineOf(node *yamlv3.Node) int { return s.line + max(node.Line, 1) - 1 }

// descend takes one step along a path. The label is a key, or the item itself in a list.
func descend(node *yamlv3.Node, path string) (label, child *yamlv3.Node, rest string) {
	if node.Alias != nil {
		node = node.Alias
	}
	if node.Kind == yamlv3.SequenceNode {
		if index, rest, ok := cutIndex(path, len(node.Content)); ok {
			return node.Content[index], node.Content[index], rest
		}
		for _, item := range node.Content {
			if _, name, _ := descend(item, ".name"); name != nil {
				if rest, ok := cutKey(path, name.Value); ok {
					return item, item, rest
				}
			}
		}
		return nil, nil, ""
	}
	var merged []*yamlv3.Node
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		// A key may hold dots, so the longest one that fits is meant.
		if after, ok := cutKey(path, key.Value); ok && (child == nil || len(after) <= len(rest)) {
			label, child, rest = key, value, after
		} else if key.Value == "<<" {
			merged = append(append(merged, value.Content...), value)
		}
	}
	for _, other := range merged {
		if child == nil && other.Kind != yamlv3.SequenceNode && other.Kind != yamlv3.ScalarNode {
			label, child, rest = descend(other, path)
		}
	}
	return label, child, rest
}

// cutKey removes .key or [key] from the start of a path.
func cutKey(path, key string) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(path, "."+key); !ok {
		rest, ok = strings.CutPrefix(path, "["+key+"]")
	}
	return rest, ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// cutIndex removes an index below length from the start of a path.
func cutIndex(path string, length int) (index int, rest string, ok bool) {
	digits, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
	index, err := strconv.Atoi(digits)
	return index, rest, err == nil && index >= 0 && index < length
}

// repeatedKeys finds keys that are written twice, of which kubectl would silently keep the last.
func (d Document) repeatedKeys() []Problem {
	source := d.at.source
	if !source.mayRepeatKeys {
		return nil
	}
	var problems []Problem
	// A value that is overwritten has not been held to the limits, so the paths into it are.
	var visit func(node *yamlv3.Node, path *field.Path, depth int)
	visit = func(node *yamlv3.Node, path *field.Path, depth int) {
		first := map[string]*yamlv3.Node{}
		for i, child := range node.Content {
			if len(problems) > MaxProblems || depth > MaxDepth {
				return
			}
			if node.Kind == yamlv3.SequenceNode {
				visit(child, path.Index(i), depth+1)
			} else if i%2 == 1 {
				key := node.Content[i-1]
				at := path.Child(key.Value[:min(len(key.Value), MaxKeyBytes)])
				if earlier := first[key.Value]; earlier != nil && key.Value != "<<" {
					problems = append(problems, Problem{RepeatedField, at.String(), fmt.Sprintf(
						"is also set on line %d, which would be lost; keep one, or put --- between two objects", source.lineOf(earlier))})
				}
				first[key.Value] = key
				visit(child, at, depth+1)
			}
		}
	}
	root, _ := d.at.find()
	visit(root, nil, 0)
	return problems
}
