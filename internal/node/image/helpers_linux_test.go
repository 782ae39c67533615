package image

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apitypes "k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/test/framework/images"
	"github.com/podstead/podstead/test/framework/isolate"
)

func TestMain(m *testing.M) { isolate.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one with %q", err, text)
	}
}

func newStore(t *testing.T) *Store { return must(Open(t.TempDir())) }

func (s *Store) count(sub string) int { return len(must(os.ReadDir(s.path(sub)))) }

func fileLayer(t *testing.T, name string) v1.Layer {
	return images.Layer(t, images.File{Path: name, Content: name})
}

// imageOf has one layer for each name, with one file of that name.
func imageOf(t *testing.T, names ...string) v1.Image {
	var layers []v1.Layer
	for _, name := range names {
		layers = append(layers, fileLayer(t, name))
	}
	return images.New(t, v1.Config{Cmd: names}, layers...)
}

type tarEntry struct {
	tar.Header
	content []byte
}

func packTar(entries ...tarEntry) []byte {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for _, e := range entries {
		e.Size = int64(len(e.content))
		must(0, w.WriteHeader(&e.Header))
		must(w.Write(e.content))
	}
	must(0, w.Close())
	return packed.Bytes()
}

func regular(name string, content []byte) tarEntry {
	return tarEntry{tar.Header{Name: name, Mode: 0o644}, content}
}

func link(kind byte, name, target string) tarEntry {
	return tarEntry{Header: tar.Header{Typeflag: kind, Name: name, Linkname: target}}
}

// rawLayer is uncompressed and has exactly these entries.
func rawLayer(entries ...tarEntry) v1.Layer {
	return static.NewLayer(packTar(entries...), types.OCIUncompressedLayer)
}

// testRegistry is pushed to directly, and pulled from through a handler of the test's.
type testRegistry struct{ pushHost, host string }

func newRegistry(t *testing.T, intercept func(w http.ResponseWriter, r *http.Request) (handled bool)) testRegistry {
	upstream := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	back := httptest.NewServer(upstream)
	t.Cleanup(back.Close)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept == nil || !intercept(w, r) {
			upstream.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(front.Close)
	return testRegistry{back.Listener.Addr().String(), front.Listener.Addr().String()}
}

func (r testRegistry) push(t *testing.T, repoTag string, image remote.Taggable) string {
	t.Helper()
	check(t, remote.Push(must(name.ParseReference(r.pushHost+"/"+repoTag)), image))
	return r.host + "/" + repoTag
}

func asksFor(r *http.Request, layer v1.Layer) bool {
	return strings.HasSuffix(r.URL.Path, "/blobs/"+must(layer.Digest()).String())
}

func pullSecret(uid, host, password string) []corev1.Secret {
	config := must(json.Marshal(map[string]any{"auths": map[string]any{host: map[string]string{"username": "user", "password": password}}}))
	return []corev1.Secret{{
		ObjectMeta: metav1.ObjectMeta{Name: uid, UID: apitypes.UID(uid)},
		Type:       corev1.SecretTypeDockerConfigJson,
		Data:       map[string][]byte{corev1.DockerConfigJsonKey: config},
	}}
}

// mounted stacks an image's layers as a runtime would.
func mounted(t *testing.T, img Image) string {
	t.Helper()
	lower := slices.Concat([]string{t.TempDir()}, img.Layers)
	slices.Reverse(lower)
	root := t.TempDir()
	check(t, unix.Mount("overlay", root, "overlay", unix.MS_RDONLY, fmt.Sprint("lowerdir=", strings.Join(lower, ":"))))
	t.Cleanup(func() { check(t, unix.Unmount(root, unix.MNT_DETACH)) })
	return root
}

func filesOf(t *testing.T, img Image) map[string]string {
	t.Helper()
	root, files := mounted(t, img), map[string]string{}
	check(t, fs.WalkDir(os.DirFS(root), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[path] = string(must(os.ReadFile(filepath.Join(root, path))))
		}
		return err
	}))
	return files
}
