package host

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podstead/podstead/internal/testenv/cluster"
	"github.com/podstead/podstead/internal/testenv/isolate"
)

// footprint lists, by kind, all that software can leave on a host apart from its files.
type footprint map[string][]string

func takeFootprint(t *testing.T) footprint {
	t.Helper()
	lines := func(program string, args ...string) []string {
		out, err := cluster.Output(exec.Command(isolate.Need(t, program), args...))
		check(t, err)
		return strings.Split(out, "\n")
	}
	links, err := filepath.Glob("/sys/class/net/*")
	check(t, err)
	return footprint{
		"processes": processes(t),
		"mounts":    lines("cat", "/proc/self/mounts"),
		"links":     links,
		"routes":    lines("ip", "-4", "route", "show", "table", "all"),
		"rules":     lines("nft", "list", "ruleset"),
		"cgroups":   cgroups(t),
	}
}

func expectFootprint(t *testing.T, want footprint) {
	t.Helper()
	if diff := cmp.Diff(want, takeFootprint(t)); diff != "" {
		t.Errorf("the host is not as it was (-before +after):\n%s", diff)
	}
}

// processes returns the command line of each live process.
func processes(t *testing.T) (commands []string) {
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

func cgroups(t *testing.T) (dirs []string) {
	t.Helper()
	check(t, filepath.WalkDir("/sys/fs/cgroup", func(path string, entry fs.DirEntry, err error) error {
		// On cgroup v2 without systemd, the node must move its neighbours into this leaf, where they stay.
		if err == nil && entry.IsDir() && entry.Name() != "podstead-host" {
			dirs = append(dirs, path)
		}
		return err
	}))
	return dirs
}
