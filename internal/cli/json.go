package cli

import (
	"encoding/json"
	"io"
)

const jsonIndent = "  "

// writeJSON writes one line if it is given no indent.
func writeJSON(out io.Writer, value any, indent string) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(value)
}
