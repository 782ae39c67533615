package rotate

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// files are the keys that the container has as files, sorted.
func files(g *observe.GrantState) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g.Secret.Data)), func(key string) bool { return !g.Mounts(key) })
}

// The content is compared here and not in the container, where an argument would show in the audit log.
func readFiles(g *observe.GrantState) []plan.Program {
	argv := []string{"cat"}
	var want []byte
	for _, key := range files(g) {
		file := string(g.MountPath)
		if g.SubPath == "" {
			file = path.Join(file, key)
		}
		argv, want = append(argv, file), append(want, g.Secret.Data[key]...)
	}
	programs := []plan.Program{{Argv: argv, Expect: func(output []byte) bool { return bytes.Equal(output, want) }}}
	if !g.UsesEveryKey() {
		return programs
	}
	// Only a listing shows that a removed key is gone. ..data has the keys alone, without what is mounted among them.
	keys := sets.New(files(g)...)
	return append(programs, plan.Program{Argv: []string{"ls", "-A", path.Join(string(g.MountPath), "..data") + "/"}, Expect: func(output []byte) bool {
		return keys.Equal(sets.New(strings.Fields(string(output))...))
	}})
}

// A command that is run in a container gets the variables that the container started with.
func readVariables(g *observe.GrantState) plan.Program {
	return plan.Program{Argv: []string{"cat", "/proc/self/environ"}, Expect: func(output []byte) bool {
		set := sets.New(strings.Split(string(output), "\x00")...)
		for name, key := range g.Env {
			if !set.Has(name + "=" + string(g.Secret.Data[string(key)])) {
				return false
			}
		}
		return true
	}}
}
