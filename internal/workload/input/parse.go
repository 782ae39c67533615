package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	yamlv3 "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/internal/shared/parallel"
)

// source is the text of one YAML document or JSON value.
//
// Its values come from the parser that kubectl uses, so that `no` and 0640 mean what they will
// mean when applied. That parser knows no positions, so a second one runs when they are needed.
type source struct {
	file   string
	line   int
	text   []byte
	isJSON bool
	// unasked is set for a file found in a directory, which need not be Kubernetes' at all.
	unasked bool
	// mayRepeatKeys is set if strict parsing failed, as it also does when a key overrides a merged one.
	mayRepeatKeys bool

	once    sync.Once
	root    yamlv3.Node
	rootErr error
}

func (s *source) tree() (*yamlv3.Node, error) {
	s.once.Do(func() { s.rootErr = yamlv3.Unmarshal(s.text, &s.root) })
	if len(s.root.Content) == 0 {
		return &s.root, s.rootErr
	}
	return s.root.Content[0], s.rootErr
}

func parseAll(sources []*source) ([]Document, error) {
	type parsed struct {
		documents []Document
		err       error
	}
	var documents []Document
	for _, result := range parallel.Map(sources, func(s *source) (result parsed) {
		result.documents, result.err = s.parse()
		return result
	}) {
		if result.err != nil {
			return nil, result.err
		}
		documents = append(documents, result.documents...)
	}
	return documents, nil
}

func (s *source) parse() ([]Document, error) {
	encoded := s.text
	if !s.isJSON {
		err := s.checkNothingFollows()
		if err != nil {
			return nil, s.syntaxError(err)
		}
		if encoded, err = yaml.YAMLToJSONStrict(s.text); err != nil {
			s.mayRepeatKeys = true
			if encoded, err = yaml.YAMLToJSON(s.text); err != nil {
				return nil, s.syntaxError(err)
			}
		}
	}
	var value any
	repeated, err := kubejson.UnmarshalStrict(encoded, &value, kubejson.DisallowDuplicateFields)
	if err != nil {
		return nil, s.syntaxError(err)
	}
	s.mayRepeatKeys = s.mayRepeatKeys || len(repeated) > 0
	whole := &place{source: s}
	if path, err := checkShape(value, 0); err != nil {
		_, line := whole.down(path).find()
		return nil, fmt.Errorf("%s:%d: %w", s.file, line, err)
	}
	return s.documents(value, whole)
}

// blockAtMargin starts a document that can only end where the text does.
var blockAtMargin = regexp.MustCompile(`\A(?:[ \t]*(?:#.*)?\n)*(?:\w+:|-)\s`)

// unicodeBreaks end a line for YAML, but not for what cuts a file into documents.
var unicodeBreaks = []rune{'\u0085', '\u2028', '\u2029'}

// checkNothingFollows refuses text after the end of the document, which parsing alone passes over.
func (s *source) checkNothingFollows() error {
	if blockAtMargin.Match(s.text) && !slices.ContainsFunc(unicodeBreaks, func(r rune) bool { return bytes.ContainsRune(s.text, r) }) {
		return nil
	}
	decoder := yamlv3.NewDecoder(bytes.NewReader(s.text))
	for first := true; ; first = false {
		if err := decoder.Decode(&yamlv3.Node{}); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		} else if !first {
			return errors.New("kubectl would miss the next document; put its --- on a line of its own, between plain line breaks")
		}
	}
}

// documents finds the objects in the value that is at this place.
func (s *source) documents(value any, at *place) ([]Document, error) {
	document := Document{File: s.file, at: at}
	fields, _ := value.(map[string]any)
	document.Object = &unstructured.Unstructured{Object: fields}
	kind := document.Object.GetKind()

	items, isList := value.([]any)
	if inner, has := fields["items"]; has && strings.HasSuffix(kind, "List") {
		items, isList = inner.([]any)
		isList, at = isList || inner == nil, at.down(".items")
	}
	switch {
	case len(items) > MaxDocuments:
		return nil, fmt.Errorf("%s: %w", s.file, errTooManyDocuments)
	case isList:
		var all []Document
		for i, item := range items {
			// The API server leaves the kind off the items of a NodeList and its like.
			if item, ok := item.(map[string]any); ok && item["kind"] == nil && kind != "" {
				item["apiVersion"], item["kind"] = fields["apiVersion"], strings.TrimSuffix(kind, "List")
			}
			found, err := s.documents(item, at.down(fmt.Sprintf("[%d]", i)))
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		return all, nil
	case value == nil, s.unasked && kind == "" && fields["spec"] == nil:
		return nil, nil
	case fields == nil:
		return nil, document.Errorf("", "this is not a Kubernetes object; give YAML or JSON with apiVersion and kind")
	case kind == "":
		return nil, document.Errorf("", "this object has no kind; add one, such as kind: Workload")
	case document.Object.GetAPIVersion() == "":
		return nil, document.Errorf("", "this %s has no apiVersion; add one (a Workload's is podstead.dev/v1alpha1)", kind)
	}
	return []Document{document}, nil
}

var (
	parserLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	tabIndent  = regexp.MustCompile(`(?m)^ *\t`)
	// lookAlike is what word processors and web pages put in place of spaces and quotes.
	lookAlike = regexp.MustCompile(`[\x{a0}\x{200b}\x{2018}\x{2019}\x{201c}\x{201d}]`)
)

// syntaxError counts the parser's line from the start of the file, and names the usual causes.
func (s *source) syntaxError(err error) error {
	line, message := s.line, err.Error()
	if match := parserLine.FindStringSubmatch(message); match != nil {
		if within, err := strconv.Atoi(match[1]); err == nil {
			line += within - 1
		}
		message = message[len(match[0]):]
	}
	causes := []string{fmt.Sprintf("%.300s", message)}
	lineAt := func(offset int) int { return s.line + countLines(s.text[:offset]) }
	if at := tabIndent.FindIndex(s.text); at != nil && !bytes.HasPrefix(bytes.TrimSpace(s.text), []byte("{")) {
		causes = append(causes, fmt.Sprintf("line %d is indented with a tab, so use spaces", lineAt(at[0])))
	}
	if at := lookAlike.FindIndex(s.text); at != nil {
		causes = append(causes, fmt.Sprintf("line %d has %+q, which only looks like a space or a quote", lineAt(at[0]), s.text[at[0]:at[1]]))
	}
	if bytes.Contains(s.text, []byte("```")) {
		causes = append(causes, "remove the ``` lines, which belong to Markdown")
	}
	if bytes.Contains(s.text, []byte("{{")) {
		causes = append(causes, "if this is a Helm template, pipe `helm template` to -f -")
	}
	return fmt.Errorf("%s:%d: not valid YAML or JSON: %s", s.file, line, strings.Join(causes, "; "))
}
