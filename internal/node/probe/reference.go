package probe

import (
	"fmt"
	"net/url"
	"strings"
)

// checkReference refuses a path or Location, as written, that Go would turn into a request for
// another resource. Go keeps a path's escapes unless some other byte of it needs escaping. Then
// it decodes them all, and an escaped slash or dot segment becomes a real one.
func checkReference(raw string) error {
	// What does not parse is not decoded: a path goes out with each % escaped, and a Location is not followed.
	reference, _ := url.Parse(raw)
	if reference == nil || reference.RawPath == reference.EscapedPath() {
		return nil
	}
	for segment := range strings.SplitSeq(reference.RawPath, "/") {
		decoded, _ := url.PathUnescape(segment) // Parse has checked the escapes.
		if decoded != segment && (decoded == "." || decoded == ".." || strings.Contains(decoded, "/")) {
			return fmt.Errorf("%q mixes an escaped slash or dot segment with unescaped characters, and would be read as %q: percent-encode all of the path",
				reference.RawPath, reference.EscapedPath())
		}
	}
	return nil
}
