package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
)

// marker starts or ends a YAML document.
var marker = regexp.MustCompile(`^(---|\.\.\.)(\s|#|$)`)

// split cuts a file into documents, so that they can be parsed in parallel. It stops once there are more than most.
func split(text []byte, most int) []*source {
	// YAML takes each of these as one line break.
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	if values, ok := splitJSON(text, most); ok {
		return values
	}
	var parts []*source
	start, startLine, offset, number := 0, 1, 0, 1
	for line := range bytes.Lines(text) {
		if len(parts) > most {
			return parts
		}
		if (line[0] == '-' || line[0] == '.') && marker.Match(line) {
			parts = append(parts, &source{text: text[start:offset], line: startLine})
			start, startLine = offset+len("---"), number
		}
		offset, number = offset+len(line), number+1
	}
	return append(parts, &source{text: text[start:], line: startLine})
}

// splitJSON takes values that follow each other with nothing between, as jq writes them.
func splitJSON(text []byte, most int) (values []*source, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	line, counted := 1, 0
	for len(values) <= most {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return values, errors.Is(err, io.EOF)
		}
		start := int(decoder.InputOffset()) - len(value)
		line, counted = line+countLines(text[counted:start]), start
		values = append(values, &source{text: value, line: line, isJSON: true})
	}
	return values, true
}

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }
