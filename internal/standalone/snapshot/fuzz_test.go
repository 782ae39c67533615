package snapshot

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func FuzzASnapshotIsReadAsWrittenOrRefused(f *testing.F) {
	f.Add("pki/ca.crt", []byte("\x00\xff"), fmt.Sprint(magic, Format))
	f.Add("pki/../../ca.key", []byte(nil), fmt.Sprint(magic, Format))
	f.Add("settings.json", []byte("{}"), fmt.Sprint(magic, Format, "\n4611686018427387903 sha256:"))
	f.Fuzz(func(t *testing.T, name string, content []byte, firstLine string) {
		if !utf8.ValidString(name) {
			return
		}
		want := sample()
		want.Files[name], want.Objects[name] = append([]byte{}, content...), content
		_, rest, _ := bytes.Cut(encode(t, want), []byte("\n"))
		got, err := Decode(bytes.NewReader(append([]byte(firstLine+"\n"), rest...)), current)
		if err != nil {
			return
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || !filepath.IsLocal(name) {
			t.Errorf("with the file %q (-written +read):\n%s", name, diff)
		}
	})
}
