package image

import (
	"errors"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/images"
)

// lockedOut refuses a request without the password "right", or one that begins so.
func lockedOut(w http.ResponseWriter, r *http.Request) bool {
	if _, password, _ := r.BasicAuth(); strings.HasPrefix(password, "right") {
		return false
	}
	w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
	w.WriteHeader(http.StatusUnauthorized)
	return true
}

// asFirstRelease leaves a store as 0.1.0 wrote it.
func asFirstRelease(t *testing.T, s *Store) *Store {
	check(t, os.RemoveAll(s.path("readers")))
	return must(Open(s.dir))
}

func TestNamingAPrivateLayerDoesNotGetIt(t *testing.T) {
	private, own := newRegistry(t, lockedOut), newRegistry(t, nil)
	base, top, decoy := fileLayer(t, "base"), fileLayer(t, "top"), fileLayer(t, "decoy")
	ref, right := private.push(t, "app:1", images.New(t, v1.Config{}, base, top)), pullSecret("mine", private.host, "right")
	// The hash of this text is the chain ID that top is stored under.
	chain := static.NewLayer([]byte(must(base.DiffID()).String()+" "+must(top.DiffID()).String()), types.OCIUncompressedLayer)

	for store, open := range map[string]func() *Store{
		"unpacked": func() *Store { return newStore(t) },
		"packed":   func() *Store { return must(OpenPacked(t.TempDir())) },
		"0.1.0":    func() *Store { return newStore(t) },
	} {
		s := open()
		must(s.Pull(t.Context(), ref, right))
		if store == "0.1.0" {
			s = asFirstRelease(t, s)
		}
		for _, c := range []struct {
			name   string
			layers []v1.Layer
		}{
			{"bottom", []v1.Layer{misdescribed{decoy, base}}},
			{"chain-id", []v1.Layer{chain}},
			{"above-a-real", []v1.Layer{base, misdescribed{decoy, top}}}, // Last, since it makes base public.
		} {
			name, image := c.name, images.New(t, v1.Config{}, c.layers...)
			borrowed := own.push(t, name+":1", image)
			for _, secrets := range [][]corev1.Secret{nil, pullSecret("theirs", own.host, "right")} {
				if _, err := s.Pull(t.Context(), borrowed, secrets); err == nil {
					t.Errorf("%s store: %s was pulled", store, name)
				}
			}
			if _, err := s.Import(t.Context(), images.OCIArchive(t, borrowed, image)); err == nil {
				t.Errorf("%s store: %s was imported", store, name)
			}
			if _, err := s.Get(borrowed, nil); !errors.Is(err, ErrNotFound) {
				t.Errorf("%s store: %s: %v", store, name, err)
			}
		}
		_, err := s.Get(ref, right)
		check(t, err)
	}
}

func TestSharedLayersAreFetchedOnlyToProveThem(t *testing.T) {
	var downloads atomic.Int32
	var broken atomic.Bool
	shared, last := fileLayer(t, "shared"), fileLayer(t, "last")
	count := func(w http.ResponseWriter, r *http.Request) bool {
		if asksFor(r, shared) {
			downloads.Add(1)
		}
		if asksFor(r, last) && broken.Load() {
			w.WriteHeader(http.StatusNotFound)
			return true
		}
		return false
	}
	public := newRegistry(t, count)
	private := newRegistry(t, func(w http.ResponseWriter, r *http.Request) bool { return lockedOut(w, r) || count(w, r) })
	mine := pullSecret("mine", private.host, "right")
	s := newStore(t)
	pull := func(what string, reg testRegistry, repo string, secrets []corev1.Secret, want int32) {
		t.Helper()
		must(s.Pull(t.Context(), reg.push(t, repo+":1", imageOf(t, "shared", repo)), secrets))
		if got := downloads.Swap(0); got != want {
			t.Errorf("%s: the layer was fetched %d times, want %d", what, got, want)
		}
	}

	broken.Store(true)
	_, err := s.Pull(t.Context(), private.push(t, "last:1", imageOf(t, "shared", "last")), mine)
	wantError(t, err, "404")
	broken.Store(false)
	pull("a failed pull and its retry", private, "last", mine, 1)
	pull("the same Secret, another repository", private, "second", mine, 0)
	pull("another login, the same image", private, "second", pullSecret("other", private.host, "right too"), 0)
	s = asFirstRelease(t, s)
	pull("a copy of the Secret, in a store of 0.1.0", private, "third", pullSecret("copy", private.host, "right"), 0)
	pull("the first public image with it", public, "first", nil, 1)
	pull("the next public image", public, "second", nil, 0)
	s = asFirstRelease(t, s)
	pull("a public layer of 0.1.0", private, "fourth", pullSecret("new", private.host, "right again"), 0)

	must(s.Collect(nil, time.Now().Add(time.Hour)))
	if left := s.count("readers"); left != 0 {
		t.Errorf("%d records outlive their layers", left)
	}
}
