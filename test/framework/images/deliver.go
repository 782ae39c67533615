package images

import (
	"archive/tar"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// DockerArchive writes image as `docker save` would, and returns the file's path.
func DockerArchive(t testing.TB, ref string, image v1.Image) string {
	t.Helper()
	tag, err := name.NewTag(ref)
	check(t, err)
	path := filepath.Join(t.TempDir(), "docker.tar")
	check(t, tarball.WriteToFile(path, tag, image))
	return path
}

// OCIArchive writes image as a tar of an OCI layout, and returns the file's path.
func OCIArchive(t testing.TB, ref string, image v1.Image) string {
	t.Helper()
	dir := t.TempDir()
	index, err := layout.Write(dir, empty.Index)
	check(t, err)
	check(t, index.AppendImage(image, layout.WithAnnotations(map[string]string{"org.opencontainers.image.ref.name": ref})))
	file, err := os.Create(filepath.Join(t.TempDir(), "oci.tar"))
	check(t, err)
	archive := tar.NewWriter(file)
	check(t, archive.AddFS(os.DirFS(dir)))
	check(t, archive.Close())
	check(t, file.Close())
	return file.Name()
}

// Registry is an image registry on loopback, served over plain HTTP from memory.
type Registry struct {
	// Host is the start of its image references, such as 127.0.0.1:41234.
	Host string

	server *httptest.Server
	login  authn.Basic
}

// NewRegistry starts an open registry that ends with the test.
func NewRegistry(t testing.TB) *Registry {
	return NewPrivateRegistry(t, "", "")
}

// NewPrivateRegistry starts a registry that asks for a password, and ends with the test.
func NewPrivateRegistry(t testing.TB, user, password string) *Registry {
	r := serve(authn.Basic{Username: user, Password: password})
	t.Cleanup(r.Close)
	return r
}

// StartRegistry starts an open registry that outlives any one test.
func StartRegistry() *Registry { return serve(authn.Basic{}) }

func serve(login authn.Basic) *Registry {
	store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); login.Username != "" && (user != login.Username || password != login.Password) {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			http.Error(w, `{"errors": [{"code": "UNAUTHORIZED", "message": "authentication required"}]}`, http.StatusUnauthorized)
			return
		}
		store.ServeHTTP(w, r)
	}))
	return &Registry{Host: strings.TrimPrefix(server.URL, "http://"), server: server, login: login}
}

// Close stops the registry.
func (r *Registry) Close() { r.server.Close() }

// Push stores an image or an index under a name such as busybox:1, and returns the reference to pull.
func (r *Registry) Push(t testing.TB, repositoryAndTag string, content remote.Taggable) string {
	t.Helper()
	ref := r.Host + "/" + repositoryAndTag
	tag, err := name.NewTag(ref)
	check(t, err)
	check(t, remote.Push(tag, content, remote.WithAuth(&r.login)))
	return ref
}
