package host

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/test/framework/cluster"
)

// cover shows other content at path for the rest of the test, in the private host alone.
func cover(t *testing.T, path, content string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "cover")
	check(t, os.WriteFile(file, []byte(content), 0o644))
	check(t, unix.Mount(file, path, "", unix.MS_BIND, ""))
	t.Cleanup(func() { check(t, unix.Unmount(path, unix.MNT_DETACH)) })
}

func hideMemoryController(t *testing.T) {
	const v1, v2 = "/sys/fs/cgroup/memory", "/sys/fs/cgroup/cgroup.controllers"
	if _, err := os.Stat(v2); err == nil {
		cover(t, v2, "cpuset cpu io pids\n")
		return
	}
	check(t, unix.Unmount(v1, unix.MNT_DETACH))
	t.Cleanup(func() { check(t, unix.Mount("cgroup", v1, "cgroup", 0, "memory")) })
}

func TestAnUnfitHostIsToldWhyBeforeAnythingIsMade(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		var path string
		for name, c := range map[string]struct {
			spoil func(*testing.T)
			words []string
		}{
			"no memory controller": {hideMemoryController, []string{"memory cgroup controller", "cgroup_enable=memory", "/boot/firmware/cmdline.txt"}},
			"old kernel": {
				func(t *testing.T) { cover(t, "/proc/sys/kernel/osrelease", "5.10.0-28-amd64\n") },
				[]string{"Linux 5.13", "5.10.0", "newer kernel"},
			},
			"old nft": {
				func(t *testing.T) {
					dir := t.TempDir()
					check(t, os.WriteFile(filepath.Join(dir, "nft"), []byte("#!/bin/sh\necho 'nftables v0.9.8 (E.D.S.)'\n"), 0o755))
					path = dir + ":" + path
				},
				[]string{"v0.9.8", "install nftables 1.0.1"},
			},
			"no programs": {func(t *testing.T) { path = t.TempDir() }, []string{"install runc", "install conmon", "install nftables"}},
		} {
			t.Run(name, func(t *testing.T) {
				dir := filepath.Join(t.TempDir(), "data")
				path = os.Getenv("PATH")
				c.spoil(t)
				ctx, cancel := context.WithTimeout(t.Context(), cluster.Timeout)
				defer cancel()
				up := s.Command(ctx, cluster.Binary(t), "up", "--data-dir", dir)
				up.Env = append(up.Env, "PATH="+path)
				out, err := up.CombinedOutput()
				for _, word := range c.words {
					if err == nil || !strings.Contains(string(out), word) {
						t.Errorf("up ended with %v, and should have said %q:\n%s", err, word, out)
					}
				}
				if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
					t.Error("up made the data directory")
				}
			})
		}
	})
}
