package probe

import (
	"net/url"
	"slices"
	"strings"
	"testing"
)

func FuzzAPathThatPassesIsSentWithTheSegmentsItHad(f *testing.F) {
	for _, path := range []string{"/a/b", "/a%2Fb", "/a%2Fb c", "/é/%2e%2E/x", "/%41 b"} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, written string) {
		parsed, err := url.Parse(written)
		if err != nil || checkReference(written) != nil || !strings.HasPrefix(written, "/") || strings.HasPrefix(written, "//") || strings.ContainsAny(written, "?#") {
			return
		}
		same := func(a, b string) bool { return (a == ".") == (b == ".") && (a == "..") == (b == "..") }
		if sent := parsed.EscapedPath(); !slices.EqualFunc(strings.Split(written, "/"), strings.Split(sent, "/"), same) {
			t.Errorf("%q goes out as %q", written, sent)
		}
	})
}
