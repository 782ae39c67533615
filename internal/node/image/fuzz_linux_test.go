package image

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

func FuzzANameInFullMeansTheSame(f *testing.F) {
	for _, name := range []string{"app", "localhost:5000/a/b:1", "[::1]:5/a", "A/b", "a/../b", "a:1@" + digest.FromString("").String()} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, written string) {
		named, err := parseName(written)
		if err != nil {
			return
		}
		if again, err := parseName(named.String()); err != nil || again.String() != named.String() {
			t.Errorf("%q is %s, which is %v (%v)", written, named, again, err)
		}
	})
}

// The members vary and the tar around them does not, or few inputs would get past its checksums.
func FuzzAnArchiveListsOnlyImagesThatMatchTheirDigests(f *testing.F) {
	config := `{"rootfs": {"type": "layers"}}`
	manifest := fmt.Sprintf(`{"schemaVersion": 2, "mediaType": %q, "config": {"mediaType": %q, "digest": %q, "size": %d}}`,
		ocispec.MediaTypeImageManifest, ocispec.MediaTypeImageConfig, digest.FromString(config), len(config))
	f.Add(manifest, "{}", `[{"Config": "link", "RepoTags": ["app:1"], "Layers": ["link"]}]`, "config.json", uint16(0))
	f.Add(manifest, `{"manifests": [{"digest": "DIGEST", "size": SIZE, "annotations": {"`+containerdName+`": "app:1"}}]}`, "[]", "link", uint16(0))
	f.Add(`{"manifests": [{"digest": "x"}]}`, `{"manifests": [{"digest": "DIGEST", "size": SIZE, "annotations": {"`+containerdName+`": "a:1"}}]}`, "null", "../..", uint16(1100))
	spool := must(os.Create(filepath.Join(f.TempDir(), "spool")))
	f.Fuzz(func(t *testing.T, manifest, index, saved, target string, cut uint16) {
		if target == "" || strings.ContainsRune(target, 0) {
			return
		}
		blob := func(content string) tarEntry {
			return regular("blobs/sha256/"+digest.FromString(content).Encoded(), []byte(content))
		}
		index = strings.NewReplacer("DIGEST", digest.FromString(manifest).String(), "SIZE", fmt.Sprint(len(manifest))).Replace(index)
		packed := packTar(blob(config), blob(manifest), regular("config.json", []byte(config)), link(tar.TypeSymlink, "link", target),
			regular("index.json", []byte(index)), regular("manifest.json", []byte(saved)))
		must(spool.Seek(0, 0))
		archive, err := spoolArchive(t.Context(), bytes.NewReader(packed[:max(len(packed)-int(cut), 0)]), spool)
		if err != nil {
			return
		}
		listed, err := listArchive(archive)
		if (err == nil) == (len(listed) == 0) {
			t.Errorf("it lists %d images, with the error %v", len(listed), err)
		}
		for _, image := range listed {
			fromManifest := image.manifest == digest.FromString(manifest) && json.Valid([]byte(manifest))
			if !fromManifest && image.manifest != digest.FromBytes(image.parts.config) {
				t.Errorf("%s has the digest %s, which is of nothing in the archive", image.name, image.manifest)
			}
		}
	})
}

// Each entry is a kind and two paths of three steps, from a few that can meet. The layer lies
// deep enough, and the one absolute path is such, that even an escape would stay among the test's files.
func FuzzALayerChangesNothingOutsideItself(f *testing.F) {
	const entrySize, mostEntries = 7, 5
	const file, directory, symlink, hardLink = 0, 1, 2, 3
	const none, a, b, up, kept, outside, whiteout, opaque = 0, 1, 2, 3, 4, 5, 6, 7
	f.Add([]byte{symlink, a, none, none, outside, none, none, file, a, kept, none, none, none, none})
	f.Add([]byte{symlink, a, none, none, up, none, none, directory, a, b, none, none, none, none, file, a, whiteout, none, none, none, none})
	f.Add([]byte{hardLink, a, none, none, up, kept, none, file, a, none, none, none, none, none})
	f.Add([]byte{symlink, a, none, none, outside, kept, none, hardLink, b, none, none, a, none, none})
	f.Add([]byte{symlink, b, none, none, outside, none, none, file, b, opaque, none, none, none, none, directory, b, none, none, none, none, none})
	root := f.TempDir()
	parent := filepath.Join(root, strings.Repeat("deep/", 6*mostEntries))
	layer := filepath.Join(parent, "layer")
	must(0, os.MkdirAll(parent, 0o755))
	must(0, os.WriteFile(filepath.Join(parent, "kept"), []byte("kept"), 0o600))
	filesOutside := func() (found []string) {
		must(0, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if path == layer {
				return fs.SkipDir
			}
			stat := must(entry.Info()).Sys().(*syscall.Stat_t)
			found = append(found, fmt.Sprint(path, stat.Mode, stat.Uid, stat.Nlink, stat.Size, must(syscall.Listxattr(path, nil))))
			return err
		}))
		return found
	}
	path := func(steps []byte) (text string) {
		for _, step := range steps {
			if name := []string{"", "a", "b", "..", "kept", parent, ".wh.kept", ".wh..wh..opq"}[step%8]; text == "" || name == "" {
				text += name
			} else {
				text += "/" + name
			}
		}
		return text
	}
	f.Fuzz(func(t *testing.T, plan []byte) {
		var entries []tarEntry
		for e := range slices.Chunk(plan[:min(len(plan)/entrySize, mostEntries)*entrySize], entrySize) {
			entry := link([]byte{tar.TypeReg, tar.TypeDir, tar.TypeSymlink, tar.TypeLink}[e[0]%4], path(e[1:4]), path(e[4:]))
			entry.Mode, entry.Uid = 0o777, 7
			entries = append(entries, entry)
		}
		check(t, os.RemoveAll(layer))
		check(t, os.Mkdir(layer, 0o755))
		before := filesOutside()
		_ = applyLayer(t.Context(), layer, bytes.NewReader(packTar(entries...)), nil) // A refusal must leave no trace either.
		if diff := cmp.Diff(before, filesOutside()); diff != "" {
			t.Errorf("(-before +after):\n%s", diff)
		}
	})
}
