package image

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/opencontainers/go-digest"

	"github.com/podstead/podstead/test/framework/images"
)

func TestCollectRemovesOnlyWhatNobodyNeeds(t *testing.T) {
	s, reg := newStore(t), newRegistry(t, nil)
	pull := func(tag string) Image {
		return must(s.Pull(t.Context(), reg.push(t, "app:"+tag, imageOf(t, "base", tag)), nil))
	}
	load := func(file string) Image {
		must(s.Import(t.Context(), images.DockerArchive(t, "local:1", imageOf(t, file))))
		return must(s.Get("local:1", nil))
	}
	running, idle, wanted, replaced, imported := pull("running"), pull("idle"), pull("wanted"), load("old"), load("new")
	for _, img := range []Image{running, idle, wanted, replaced, imported} {
		check(t, os.Chtimes(s.configPath(digest.Digest(img.ID)), time.Time{}, time.Now().Add(-48*time.Hour)))
	}
	must(s.Get(wanted.RepoDigest, nil))

	yesterday := time.Now().Add(-24 * time.Hour)
	if diff := cmp.Diff([]string{idle.ID}, must(s.Collect([]string{running.ID, replaced.ID}, yesterday))); diff != "" {
		t.Fatal(diff)
	}
	if _, err := s.Get(reg.host+"/app:idle", nil); !errors.Is(err, ErrNotFound) || s.count(layersDir) != 5 {
		t.Errorf("Get: %v; %d layers", err, s.count(layersDir))
	}
	if removed := must(s.Collect(nil, yesterday)); len(removed) != 0 {
		t.Errorf("images that ran a moment ago were removed: %v", removed)
	}
	if diff := cmp.Diff(map[string]string{"base": "base", "running": "running"}, filesOf(t, must(s.Get(running.RepoDigest, nil)))); diff != "" {
		t.Error(diff)
	}

	must(s.Collect(nil, time.Now().Add(time.Hour)))
	if diff := cmp.Diff(imported, must(s.Get("local:1", nil))); diff != "" {
		t.Error(diff)
	}
	for sub, want := range map[string]int{repositoriesDir: 1, configsDir: 1, layersDir: 1, locksDir: 0, trashDir: 0} {
		if got := s.count(sub); got != want {
			t.Errorf("%s holds %d, want %d", sub, got, want)
		}
	}
}

func TestAnotherProcessKilledMidLayer(t *testing.T) {
	if dir := os.Getenv("PULL_INTO"); dir != "" {
		must(must(Open(dir)).Pull(t.Context(), os.Getenv("PULL"), nil))
		return
	}
	big, stalled := rawLayer(regular("big", make([]byte, 1<<20))), make(chan struct{})
	ref := newRegistry(t, stallOnce(big, stalled)).push(t, "app:1", images.New(t, v1.Config{}, fileLayer(t, "base"), big))
	s := newStore(t)
	puller := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^"+t.Name()+"$")
	puller.Env = append(os.Environ(), "PULL_INTO="+s.dir, "PULL="+ref)
	check(t, puller.Start())
	for deadline := time.Now().Add(time.Minute); len(must(filepath.Glob(s.path(workDir, "*", "big")))) == 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the second layer was never begun")
		}
	}

	must(s.Collect(nil, time.Now()))
	if s.count(layersDir) != 1 || s.count(workDir) != 1 {
		t.Fatal("Collect took the layers of a pull under way")
	}
	must(s.Import(t.Context(), images.DockerArchive(t, "local:1", imageOf(t, "local"))))

	check(t, puller.Process.Kill())
	wantError(t, puller.Wait(), "killed")
	if _, err := s.Get(ref, nil); !errors.Is(err, ErrNotFound) {
		t.Fatalf("after the kill: %v", err)
	}
	if got := len(filesOf(t, must(s.Pull(t.Context(), ref, nil)))["big"]); got != 1<<20 {
		t.Errorf("the file has %d bytes", got)
	}
	must(s.Collect(nil, time.Time{}))
	if s.count(workDir) != 0 {
		t.Error("the half layer was not collected")
	}
}
