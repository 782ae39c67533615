package cluster

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/podstead/podstead/test/framework/isolate"
)

// Footprint lists, by kind, all that software can leave on a host apart from its files.
type Footprint map[string][]string

// TakeFootprint returns what the private host has now.
func TakeFootprint(t testing.TB) Footprint {
	t.Helper()
	lines := func(program string, args ...string) []string {
		out, err := Output(exec.Command(isolate.Need(t, program), args...))
		check(t, err)
		return strings.Split(out, "\n")
	}
	links, err := filepath.Glob("/sys/class/net/*")
	check(t, err)
	return Footprint{
		"processes": Processes(t),
		"mounts":    lines("cat", "/proc/self/mounts"),
		"links":     links,
		"routes":    lines("ip", "-4", "route", "show", "table", "all"),
		"rules":     lines("nft", "list", "ruleset"),
		"cgroups":   Cgroups(t),
	}
}

// ExpectFootprint fails the test if the host has more or less than want.
func ExpectFootprint(t testing.TB, want Footprint) {
	t.Helper()
	if diff := cmp.Diff(want, TakeFootprint(t)); diff != "" {
		t.Errorf("the host is not as it was (-before +after):\n%s", diff)
	}
}

// Processes returns the command line of each live process.
func Processes(t testing.TB) (commands []string) {
	t.Helper()
	files, err := filepath.Glob("/proc/[0-9]*/cmdline")
	check(t, err)
	for _, file := range files {
		// One that has just ended has no file, or an empty one.
		if command, _ := os.ReadFile(file); len(command) > 0 {
			commands = append(commands, strings.ReplaceAll(string(command), "\x00", " "))
		}
	}
	return commands
}

// Cgroups returns the directory of each cgroup, parents first.
func Cgroups(t testing.TB) (dirs []string) {
	t.Helper()
	check(t, filepath.WalkDir("/sys/fs/cgroup", func(path string, entry fs.DirEntry, err error) error {
		// On cgroup v2 without systemd, the node must move its neighbours into this leaf, where they stay.
		if err == nil && entry.IsDir() && entry.Name() != "podstead-host" {
			dirs = append(dirs, path)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // It has just been removed.
		}
		return err
	}))
	return dirs
}

// kube-proxy leaves a deleted Service's empty chains until some later change.
var proxyTable = regexp.MustCompile(`(?ms)^table ip kube-proxy \{.*?^\}`)

// Footprint adds the data directory's files to the host's footprint, apart from those that are meant to grow.
func (s *Standalone) Footprint(t testing.TB) Footprint {
	t.Helper()
	footprint := TakeFootprint(t)
	check(t, fs.WalkDir(os.DirFS(s.DataDir), ".", func(path string, _ fs.DirEntry, _ error) error {
		if path == "etcd" || path == "logs" || path == "node/images" {
			return fs.SkipDir
		}
		// The first volume makes this one, for good.
		if path != "volumes/podstead-volume.seal" {
			footprint["files"] = append(footprint["files"], path)
		}
		return nil
	}))
	footprint["rules"] = strings.FieldsFunc(proxyTable.ReplaceAllString(strings.Join(footprint["rules"], "\n"), ""), func(r rune) bool { return r == '\n' })
	// A bridge loses its carrier with its last pod, and its routes say so up to a second later.
	for i, route := range footprint["routes"] {
		footprint["routes"][i] = strings.TrimSpace(strings.ReplaceAll(route, " linkdown", ""))
	}
	for _, found := range footprint {
		slices.Sort(found) // A restart changes their order.
	}
	return footprint
}

// SettledFootprint returns a footprint that was the same a second earlier. A single one may have
// a child process or a temporary file that is about to go, and then no later one would equal it.
func (s *Standalone) SettledFootprint(t testing.TB) Footprint {
	t.Helper()
	settled, since := s.Footprint(t), time.Now()
	s.Eventually(t, "the host to settle", func(context.Context) error {
		began, current := time.Now(), s.Footprint(t)
		if diff := cmp.Diff(settled, current); diff != "" {
			settled, since = current, time.Now()
			return errors.New("(-before +after):\n" + diff)
		}
		if began.Sub(since) < time.Second {
			return errors.New("it has only just changed")
		}
		return nil
	})
	return settled
}

// AwaitFootprint waits until the standalone has left no more and no less than want.
func (s *Standalone) AwaitFootprint(t testing.TB, want Footprint) {
	t.Helper()
	s.Eventually(t, "the host to be as it was", func(context.Context) error {
		if diff := cmp.Diff(want, s.Footprint(t)); diff != "" {
			return errors.New("(-before +after):\n" + diff)
		}
		return nil
	})
}
