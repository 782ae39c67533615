package image

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/shared/imageinfo"
	"github.com/podstead/podstead/test/framework/images"
)

func nobody() (map[string][]string, error) { return nil, nil }

func TestRemoveTakesANameAndThenWhatOnlyItsImageNeeds(t *testing.T) {
	s, reg := newStore(t), newRegistry(t, nil)
	pull := func(name string, layers ...string) Image {
		return must(s.Pull(t.Context(), reg.push(t, name, imageOf(t, layers...)), nil))
	}
	old := pull("app:1", "base", "old")
	one := pull("app:1", "base", "one")
	pull("app:latest", "base", "one")
	pull("other:1", "base", "one")
	remove := func(name, wantNames, wantListed string, wantLayers int) {
		t.Helper()
		short := strings.NewReplacer(old.RepoDigest, "app@old", reg.host+"/", "")
		removed, err := s.Remove(t.Context(), imageinfo.Removal{Name: name}, nobody)
		check(t, err)
		var listed []string
		for _, image := range must(s.List(t.Context(), nobody)) {
			listed = append(listed, image.Name)
		}
		got := []string{short.Replace(strings.Join(removed.Names, " ")), short.Replace(strings.Join(listed, " "))}
		if !slices.Equal(got, []string{wantNames, wantListed}) || s.count(layersDir) != wantLayers || s.count(trashDir) != 0 {
			t.Errorf("%s: removed and left %q, with %d layers", name, got, s.count(layersDir))
		}
	}
	for name, want := range map[string]string{reg.host + "/app:2": "/app:latest", one.ID[7:18]: "image list", "": "image list", "sha256:": "image list"} {
		_, err := s.Remove(t.Context(), imageinfo.Removal{Name: name}, nobody)
		wantError(t, err, want)
	}
	remove(reg.host+"/app", "app:latest", "app:1 app@old other:1", 3)
	remove(one.ID[7:19], "app:1 other:1", "app@old", 2)
	filesOf(t, must(s.Get(old.RepoDigest, nil)))
	remove(old.RepoDigest, "app@old", "", 0)
}

func TestRemoveWaitsForAPullAndForAStart(t *testing.T) {
	asked, proceed, slow := make(chan struct{}), make(chan struct{}), fileLayer(t, "slow")
	s, reg := newStore(t), newRegistry(t, func(_ http.ResponseWriter, r *http.Request) bool {
		if asksFor(r, slow) {
			close(asked)
			<-proceed
		}
		return false
	})
	base, larger := reg.push(t, "base:1", imageOf(t, "base")), reg.push(t, "larger:1", imageOf(t, "base", "slow"))
	stale := must(s.Pull(t.Context(), base, nil))
	pulled := make(chan Image)
	go func() { pulled <- must(s.Pull(context.Background(), larger, nil)) }()
	<-asked
	must(s.Remove(t.Context(), imageinfo.Removal{Name: base, Waiting: func() { close(proceed) }}, nobody))
	img := <-pulled
	if files := filesOf(t, img); len(files) != 2 {
		t.Errorf("the pull lost a layer: %v", files)
	}
	if _, err := s.Hold(t.Context(), []Image{stale}); !errors.Is(err, ErrNotFound) {
		t.Errorf("holding a removed image: %v", err)
	}

	started, release := make(chan struct{}), must(s.Hold(t.Context(), []Image{img}))
	_, err := s.Remove(t.Context(), imageinfo.Removal{Name: larger, Force: true, Waiting: func() { close(started); release() }}, func() (map[string][]string, error) {
		select {
		case <-started:
			return map[string][]string{img.ID: {"shop/db-0"}}, nil
		default:
			return nil, nil
		}
	})
	wantError(t, err, "in use by pod shop/db-0")
}

func TestRemoveFreesAFullDisk(t *testing.T) {
	dir, reg := t.TempDir(), newRegistry(t, nil)
	check(t, unix.Mount("tmpfs", dir, "tmpfs", 0, "size=1m"))
	t.Cleanup(func() { check(t, unix.Unmount(dir, unix.MNT_DETACH)) })
	s := must(Open(dir))
	kept := reg.push(t, "app:1", imageOf(t, "a"))
	large := reg.push(t, "app:2", images.New(t, v1.Config{}, rawLayer(regular("large", bytes.Repeat([]byte("x"), 100<<10)))))
	must(s.Pull(t.Context(), kept, nil))
	must(s.Pull(t.Context(), large, nil))
	if err := os.WriteFile(filepath.Join(dir, "filler"), make([]byte, 1<<20), 0o600); !errors.Is(err, unix.ENOSPC) {
		t.Fatalf("filling the disk: %v", err)
	}
	_, err := s.Remove(t.Context(), imageinfo.Removal{Name: large}, nobody)
	check(t, err)
	if listed := must(s.List(t.Context(), nobody)); len(listed) != 1 || listed[0].Name != kept || s.count(layersDir) != 1 {
		t.Errorf("%d layers are left, and %v", s.count(layersDir), listed)
	}
}
