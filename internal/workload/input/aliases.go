package input

import (
	"bytes"
	"cmp"
	"fmt"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/podstead/podstead/internal/shared/parallel"
)

// checkAliases holds what was read to the limits again, as it will be with its aliases written out.
func checkAliases(sources []*source, read size) error {
	type measured struct {
		growth size
		err    error
	}
	for i, result := range parallel.Map(sources, func(s *source) (result measured) {
		result.growth, result.err = s.aliasGrowth()
		return result
	}) {
		if result.err != nil {
			return result.err
		}
		read = read.plus(result.growth)
		if err := read.check(); err != nil {
			return sources[i].aliasError(err)
		}
	}
	return nil
}

func (s *source) aliasError(err error) error {
	return fmt.Errorf("%s:%d: with its aliases written out, %w", s.file, s.line, err)
}

// aliasGrowth is about how much the aliases stand for. It takes no longer than parsing.
func (s *source) aliasGrowth() (growth size, err error) {
	if s.isJSON || !bytes.ContainsRune(s.text, '&') || !bytes.ContainsRune(s.text, '*') {
		return size{}, nil
	}
	// Not from the tree, which would be kept for as long as the documents are.
	var root yamlv3.Node
	if err := yamlv3.Unmarshal(s.text, &root); err != nil {
		return size{}, s.syntaxError(err)
	}
	type extent struct {
		size
		depth int
	}
	anchored, deepestAlias := map[*yamlv3.Node]extent{}, 0
	var measure func(*yamlv3.Node) extent
	measure = func(node *yamlv3.Node) extent {
		if node.Alias != nil {
			target := anchored[node.Alias]
			growth, deepestAlias = growth.plus(target.size), max(deepestAlias, target.depth)
			return target
		}
		whole := extent{size: size{bytes: len(node.Value) + len(", "), entries: len(node.Content)}}
		if node.Kind == yamlv3.MappingNode {
			whole.entries /= 2
		}
		for _, child := range node.Content {
			part := measure(child)
			whole = extent{whole.plus(part.size), max(whole.depth, part.depth+1)}
		}
		if node.Anchor != "" {
			anchored[node] = whole
		}
		return whole
	}
	measure(&root)
	if deepestAlias > MaxDepth {
		return size{}, s.aliasError(cmp.Or(growth.check(), errTooDeep))
	}
	return growth, nil
}
