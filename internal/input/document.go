package input

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "sigs.k8s.io/json"
)

// A Document is one object as it was written. It is safe for concurrent use while Object is unchanged.
type Document struct {
	File   string
	Object *unstructured.Unstructured

	source *source
	// path leads from the source to an item of a list.
	path string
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
	_, line := d.find(path)
	return line
}

func (d Document) find(path string) (*yamlv3.Node, int) {
	node, err := d.source.tree()
	if err != nil {
		return &yamlv3.Node{}, d.source.line
	}
	line := node.Line
	for rest := strings.TrimSuffix(d.path+"."+path, "."); rest != ""; {
		label, child, after := descend(node, rest)
		if child == nil {
			break
		}
		node, line, rest = child, label.Line, after
	}
	return node, d.source.line + max(line, 1) - 1
}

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
	if !d.source.mayRepeatKeys {
		return nil
	}
	var problems []Problem
	var visit func(node *yamlv3.Node, path string)
	visit = func(node *yamlv3.Node, path string) {
		first := map[string]int{}
		for i, child := range node.Content {
			if node.Kind == yamlv3.SequenceNode {
				visit(child, fmt.Sprintf("%s[%d]", path, i))
			} else if i%2 == 1 {
				key := node.Content[i-1]
				at := strings.TrimPrefix(path+"."+key.Value, ".")
				if line, seen := first[key.Value]; seen && key.Value != "<<" {
					problems = append(problems, Problem{RepeatedField, at, fmt.Sprintf(
						"is also set on line %d, which would be lost; keep one, or put --- between two objects", d.source.line+line-1)})
				}
				first[key.Value] = key.Line
				visit(child, at)
			}
		}
	}
	root, _ := d.find("")
	visit(root, "")
	return problems
}
