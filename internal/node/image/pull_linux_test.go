package image

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/containerd/platforms"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/compression"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/images"
)

func TestPulledLayersStackIntoTheImage(t *testing.T) {
	bottom := images.Layer(t,
		images.File{Path: "gone", Content: "1"}, images.File{Path: "opaque/old", Content: "1"},
		images.File{Path: "home/", Mode: 0o750, UID: 70, GID: 71}, images.File{Path: "changed", Content: "1"})
	whiteouts := images.Layer(t,
		images.File{Path: ".wh.gone"}, images.File{Path: "opaque/.wh..wh..opq"},
		images.File{Path: "opaque/new", Content: "2"}, images.File{Path: "changed", Content: "2"})
	zstd := must(tarball.LayerFromOpener(whiteouts.Uncompressed, tarball.WithCompression(compression.ZStd), tarball.WithMediaType(types.OCILayerZStd)))
	implied := rawLayer(regular("home/file", []byte("3")))
	ref := newRegistry(t, nil).push(t, "app:1", images.New(t, v1.Config{User: "70"}, bottom, zstd, implied, implied))

	img := must(newStore(t).Pull(t.Context(), ref, nil))
	if diff := cmp.Diff(map[string]string{"changed": "2", "opaque/new": "2", "home/file": "3"}, filesOf(t, img)); diff != "" {
		t.Error(diff)
	}
	home := must(os.Stat(filepath.Join(mounted(t, img), "home")))
	if owner := home.Sys().(*syscall.Stat_t); owner.Uid != 70 || owner.Gid != 71 || home.Mode().Perm() != 0o750 {
		t.Errorf("a directory that a layer only implies became %d:%d %v", owner.Uid, owner.Gid, home.Mode())
	}
	if img.Config.User != "70" {
		t.Errorf("user = %q", img.Config.User)
	}
}

func TestAnImageWithoutLayersIsEmpty(t *testing.T) {
	img := must(newStore(t).Pull(t.Context(), newRegistry(t, nil).push(t, "app:1", imageOf(t)), nil))
	if files := filesOf(t, img); len(files) != 0 || len(img.Layers) != 1 {
		t.Errorf("files %v in layers %v", files, img.Layers)
	}
}

func TestADigestOutlivesItsTag(t *testing.T) {
	s, reg, first := newStore(t), newRegistry(t, nil), imageOf(t, "a")
	ref := reg.push(t, "app:1", first)
	if _, err := s.Get(ref, nil); !errors.Is(err, ErrNotFound) {
		t.Fatalf("before the pull: %v", err)
	}
	old := must(s.Pull(t.Context(), ref, nil))
	digest := must(first.Digest()).String()
	if old.RepoDigest != reg.host+"/app@"+digest || old.ID != must(first.ConfigName()).String() {
		t.Errorf("got %+v", old)
	}
	current := must(s.Pull(t.Context(), reg.push(t, "app:1", imageOf(t, "b")), nil))

	for ref, want := range map[string]Image{ref: current, old.RepoDigest: old, reg.host + "/app:never-pushed@" + digest: old} {
		if diff := cmp.Diff(want, must(must(Open(s.dir)).Get(ref, nil))); diff != "" {
			t.Errorf("%s: %s", ref, diff)
		}
	}
	if diff := cmp.Diff(old, must(newStore(t).Pull(t.Context(), reg.host+"/app:other@"+digest, nil)), cmp.FilterPath(
		func(p cmp.Path) bool { return p.String() == "Layers" }, cmp.Ignore())); diff != "" {
		t.Errorf("pulled by digest: %s", diff)
	}
	if _, err := s.Get("Not A Name", nil); !errors.Is(err, ErrInvalidName) {
		t.Errorf("got %v, want ErrInvalidName", err)
	}
}

func indexOf(t *testing.T, architectures ...string) v1.ImageIndex {
	var index v1.ImageIndex = empty.Index
	for _, arch := range architectures {
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add: imageOf(t, arch), Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: arch}},
		})
	}
	return index
}

func TestAnIndexGivesThisMachinesImage(t *testing.T) {
	s, reg, index := newStore(t), newRegistry(t, nil), indexOf(t, "mips", runtime.GOARCH, "s390x")
	img := must(s.Pull(t.Context(), reg.push(t, "app:1", index), nil))
	if img.Config.Cmd[0] != runtime.GOARCH || !strings.HasSuffix(img.RepoDigest, must(index.Digest()).String()) {
		t.Errorf("got %+v", img)
	}
	_, err := s.Pull(t.Context(), reg.push(t, "app:2", indexOf(t, "mips", "s390x")), nil)
	wantError(t, err, "the index lists linux/mips, linux/s390x")
}

func TestTheNewestVariantThatRunsIsPreferred(t *testing.T) {
	var children []ocispec.Descriptor
	for _, variant := range []string{"v5", "v7", "v6"} {
		children = append(children, ocispec.Descriptor{Platform: &ocispec.Platform{OS: "linux", Architecture: "arm", Variant: variant}})
	}
	if got := runnable(children, platforms.Only(platforms.MustParse("linux/arm/v6"))); len(got) != 2 || got[0].Platform.Variant != "v6" {
		t.Errorf("got %v", got)
	}
}

func withConfig(image v1.Image, edit func(*v1.ConfigFile)) v1.Image {
	config := must(image.ConfigFile()).DeepCopy()
	edit(config)
	return must(mutate.ConfigFile(image, config))
}

// misdescribed claims another layer's diff ID.
type misdescribed struct {
	v1.Layer
	as v1.Layer
}

func (m misdescribed) DiffID() (v1.Hash, error) { return m.as.DiffID() }

func TestUnusableImagesLeaveNothing(t *testing.T) {
	outside := t.TempDir()
	victim := filepath.Join(outside, "victim")
	check(t, os.WriteFile(victim, []byte("safe"), 0o600))
	swapped := rawLayer(regular("file", []byte("good")))
	reg := newRegistry(t, func(w http.ResponseWriter, r *http.Request) bool {
		if asksFor(r, swapped) {
			_, _ = w.Write(packTar(regular("file", []byte("evil"))))
		}
		return asksFor(r, swapped)
	})
	of := func(l v1.Layer) v1.Image { return images.New(t, v1.Config{}, l) }
	for name, c := range map[string]struct {
		image v1.Image
		want  string
	}{
		"swapped-blob":  {of(swapped), "sha256"},
		"wrong-diff-id": {of(misdescribed{fileLayer(t, "a"), fileLayer(t, "b")}), "does not match its diff ID"},
		"dot-dot":       {of(rawLayer(regular("a/../../escaped", nil))), "outside the layer"},
		"hard-link":     {of(rawLayer(link(tar.TypeLink, "stolen", "../../../../../../../../.."+victim))), "no such file"},
		"other-machine": {withConfig(imageOf(t, "a"), func(c *v1.ConfigFile) { c.Architecture = "s390x" }), "built for linux/s390x"},
		"helm-chart":    {mutate.ConfigMediaType(imageOf(t, "a"), "application/vnd.cncf.helm.config.v1+json"), "not a container image"},
	} {
		t.Run(name, func(t *testing.T) {
			s, ref := newStore(t), reg.push(t, name+":1", c.image)
			_, err := s.Pull(t.Context(), ref, nil)
			wantError(t, err, c.want)
			if _, err := s.Get(ref, nil); !errors.Is(err, ErrNotFound) || s.count(layersDir)+s.count(workDir) != 0 {
				t.Errorf("Get: %v; %d layers, %d unfinished", err, s.count(layersDir), s.count(workDir))
			}
		})
	}

	t.Run("a symbolic link leads into the layer", func(t *testing.T) {
		layer := rawLayer(link(tar.TypeSymlink, "door", outside), regular("door/victim", []byte("evil")))
		img := must(newStore(t).Pull(t.Context(), reg.push(t, "symlink:1", of(layer)), nil))
		if got := must(os.ReadFile(filepath.Join(img.Layers[0], victim))); string(got) != "evil" {
			t.Errorf("the layer holds %q", got)
		}
	})
	if got := must(os.ReadFile(victim)); string(got) != "safe" {
		t.Errorf("a file outside the store became %q", got)
	}
}

func TestPrivateImagesNeedTheirCredentials(t *testing.T) {
	var public atomic.Bool
	reg := newRegistry(t, func(w http.ResponseWriter, r *http.Request) bool {
		if _, password, _ := r.BasicAuth(); password == "right" || public.Load() {
			return false
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.WriteHeader(http.StatusUnauthorized)
		return true
	})
	s, ref, right := newStore(t), reg.push(t, "app:1", imageOf(t, "a")), pullSecret("mine", reg.host, "right")

	hostConfig := t.TempDir()
	check(t, os.WriteFile(filepath.Join(hostConfig, "config.json"), right[0].Data[corev1.DockerConfigJsonKey], 0o600))
	t.Setenv("DOCKER_CONFIG", hostConfig)
	_, err := s.Pull(t.Context(), ref, nil)
	wantError(t, err, "401")

	img := must(s.Pull(t.Context(), ref, append(pullSecret("stale", reg.host, "wrong"), right...)))
	for name, c := range map[string]struct {
		secrets []corev1.Secret
		found   bool
	}{
		"no secret":                {nil, false},
		"a refused secret":         {pullSecret("stale", reg.host, "wrong"), false},
		"another registry's":       {pullSecret("mine", "other.invalid", "right"), false},
		"a copy of the secret":     {pullSecret("copy", reg.host, "right"), true},
		"the same secret, rotated": {pullSecret("mine", reg.host, "newer"), true},
	} {
		for _, ref := range []string{ref, img.RepoDigest} {
			if _, err := s.Get(ref, c.secrets); c.found && err != nil || !c.found && !errors.Is(err, ErrNotFound) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}

	public.Store(true)
	must(s.Pull(t.Context(), ref, nil))
	must(s.Pull(t.Context(), ref, right))
	_, err = s.Get(ref, nil)
	check(t, err)

	right[0].Data[corev1.DockerConfigJsonKey] = []byte(`{"auths": {"x": {"auth": "hunter2"}}}`)
	_, err = s.Pull(t.Context(), ref, right)
	wantError(t, err, `pull secret "mine"`)
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestPlainHTTPIsOnlyForLoopback(t *testing.T) {
	for host, want := range map[string]bool{
		"localhost": true, "127.0.0.2:5000": true, "[::1]:5000": true,
		"192.168.1.5:5000": false, "registry.localhost:5000": false, "registry.invalid": false,
	} {
		var plain atomic.Bool
		s := newStore(t)
		s.transport.next = transportFunc(func(r *http.Request) (*http.Response, error) {
			plain.CompareAndSwap(false, r.URL.Scheme == "http")
			return nil, errors.New("this test has no network")
		})
		_, err := s.Pull(t.Context(), host+"/app:1", nil)
		wantError(t, err, "no network")
		if plain.Load() != want {
			t.Errorf("%s: tried plain HTTP: %t", host, plain.Load())
		}
	}
}

func TestConcurrentPullsFetchALayerOnce(t *testing.T) {
	const pulls = 6
	var configs, downloads atomic.Int32
	shared, everyoneWaits := fileLayer(t, "shared"), make(chan struct{})
	reg := newRegistry(t, func(_ http.ResponseWriter, r *http.Request) bool {
		if asksFor(r, shared) {
			downloads.Add(1)
			<-everyoneWaits
		} else if strings.Contains(r.URL.Path, "/blobs/") && configs.Add(1) == pulls {
			close(everyoneWaits)
		}
		return false
	})
	dir := t.TempDir()
	var refs []string
	var wg sync.WaitGroup
	for _, tag := range strings.Split("abcdef", "") {
		ref := reg.push(t, "app:"+tag, imageOf(t, "shared", tag))
		refs = append(refs, ref)
		wg.Go(func() {
			if _, err := must(Open(dir)).Pull(t.Context(), ref, nil); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if downloads.Load() != 1 {
		t.Errorf("the shared layer was fetched %d times", downloads.Load())
	}
	for _, ref := range refs {
		_, err := must(Open(dir)).Get(ref, nil)
		check(t, err)
	}
}

// stallOnce sends half of a layer, reports that, and falls silent. Later requests are served.
func stallOnce(layer v1.Layer, stalled chan<- struct{}) func(http.ResponseWriter, *http.Request) bool {
	var done atomic.Bool
	return func(w http.ResponseWriter, r *http.Request) bool {
		if !asksFor(r, layer) || done.Swap(true) {
			return false
		}
		_, _ = io.CopyN(w, must(layer.Compressed()), must(layer.Size())/2)
		w.(http.Flusher).Flush()
		close(stalled)
		<-r.Context().Done()
		return true
	}
}

func TestASilentRegistryFailsThePull(t *testing.T) {
	layer := rawLayer(regular("big", make([]byte, 1<<20)))
	ref := newRegistry(t, stallOnce(layer, make(chan struct{}))).push(t, "app:1", images.New(t, v1.Config{}, layer))
	s := newStore(t)
	s.transport.idleTimeout = time.Second
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err := s.Pull(ctx, ref, nil)
	wantError(t, err, "sent nothing for 1s")
}
