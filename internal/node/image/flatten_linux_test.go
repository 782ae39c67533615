package image

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/podstead/podstead/test/framework/images"
)

func pullPacked(t *testing.T, layers ...v1.Layer) (Image, error) {
	return must(OpenPacked(t.TempDir())).Pull(t.Context(), newRegistry(t, nil).push(t, "app:1", images.New(t, v1.Config{}, layers...)), nil)
}

// rootOf describes each entry of a flattened image, and fails unless they come in an order that is safe to extract.
func rootOf(t *testing.T, layers ...v1.Layer) map[string]string {
	t.Helper()
	var flat bytes.Buffer
	check(t, must(pullPacked(t, layers...)).WriteRoot(&flat))
	entries := map[string]string{}
	for archive := tar.NewReader(&flat); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return entries
		}
		check(t, err)
		name := path.Clean(header.Name)
		if _, twice := entries[name]; twice || name != "." && !strings.HasPrefix(entries[path.Dir(name)], "dir") || header.Uname != "" {
			t.Errorf("%+v cannot safely follow %v", header, entries)
		}
		entries[name] = map[byte]string{
			tar.TypeDir:     fmt.Sprintf("dir %o %d", header.Mode, header.Uid),
			tar.TypeReg:     fmt.Sprintf("%s %o", must(io.ReadAll(archive)), header.Mode),
			tar.TypeSymlink: "-> " + header.Linkname,
			tar.TypeLink:    "= " + entries[header.Linkname],
		}[header.Typeflag]
	}
}

func TestPackedLayersFlattenIntoOneRoot(t *testing.T) {
	const plainDir = "dir 755 0"
	file := func(name, content string) tarEntry { return regular(name, []byte(content)) }
	dir := func(name string, mode int64, user int) tarEntry {
		return tarEntry{Header: tar.Header{Typeflag: tar.TypeDir, Name: name, Mode: mode, Uid: user, Uname: "someone"}}
	}
	for name, c := range map[string]struct {
		layers [][]tarEntry
		want   map[string]string
	}{
		"no layers": {nil, map[string]string{}},
		"the upper wins": {
			[][]tarEntry{{file("a", "1"), file("./b", "1"), file("c/d", "1")}, {file("/a", "2"), dir("b/", 0o700, 0), file("c", "2")}},
			map[string]string{"a": "2 644", "b": "dir 700 0", "c": "2 644"},
		},
		"a directory keeps its owner and its content": {
			[][]tarEntry{{dir("a/", 0o2750, 70), file("b/c", "1")}, {file("a/d", "2"), dir("b", 0o1777, 5)}},
			map[string]string{"a": "dir 2750 70", "a/d": "2 644", "b": "dir 1777 5", "b/c": "1 644"},
		},
		"whiteouts hide only what is below": {
			[][]tarEntry{
				{file("gone/a", "1"), file("opaque/old", "1"), file("again", "1")},
				{file(".wh.gone", ""), file("opaque/new", "2"), file("opaque/.wh..wh..opq", ""), file("again", "2"), file(".wh.again", ""), file("none/.wh.a", "")},
			},
			map[string]string{"opaque": plainDir, "opaque/new": "2 644", "again": "2 644"},
		},
		"a directory in place of a link spares the link's target": {
			[][]tarEntry{{file("usr/a", "1"), link(tar.TypeSymlink, "lib", "usr")}, {dir("lib", 0o755, 0), file("lib/.wh..wh..opq", "")}},
			map[string]string{"usr": plainDir, "usr/a": "1 644", "lib": plainDir},
		},
		"links lead no higher than the root": {
			[][]tarEntry{{link(tar.TypeSymlink, "a/up", "../../../etc"), link(tar.TypeSymlink, "a/top", "/etc")}, {file("a/up/b", "2"), file("a/top/c", "2")}},
			map[string]string{"a": plainDir, "a/up": "-> ../../../etc", "a/top": "-> /etc", "etc": plainDir, "etc/b": "2 644", "etc/c": "2 644"},
		},
		"hard links outlive their first name": {
			[][]tarEntry{{file("a", "1"), link(tar.TypeLink, "b", "a")}, {link(tar.TypeLink, "c", "/b"), file("a", "2")}},
			map[string]string{"a": "2 644", "b": "1 644", "c": "= 1 644"},
		},
		"devices are left out": {[][]tarEntry{{file("a", "1")}, {link(tar.TypeBlock, "a", "")}}, map[string]string{}},
	} {
		t.Run(name, func(t *testing.T) {
			var layers []v1.Layer
			for _, entries := range c.layers {
				layers = append(layers, rawLayer(entries...))
			}
			c.want["."] = plainDir
			if diff := cmp.Diff(c.want, rootOf(t, layers...)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAPackedImageThatMakesNoRootIsRefused(t *testing.T) {
	for want, layer := range map[string]v1.Layer{
		"outside the layer":          rawLayer(regular("a/../../b", nil)),
		"does not match its diff ID": misdescribed{fileLayer(t, "a"), fileLayer(t, "b")},
		"which is no file":           rawLayer(link(tar.TypeLink, "a", "../absent")),
		"a is not a directory":       rawLayer(regular("a", nil), regular("a/b", nil)),
		"in a circle":                rawLayer(link(tar.TypeSymlink, "a", "a"), regular("a/b", nil)),
		"directories deep":           rawLayer(regular(strings.Repeat("a/", 600)+"b", nil)),
	} {
		img, err := pullPacked(t, layer)
		if err == nil {
			err = img.WriteRoot(io.Discard)
		}
		wantError(t, err, want)
	}
}
