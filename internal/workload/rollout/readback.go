package rollout

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// files are the keys that the container has as files, sorted.
func (h *holding) files() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h.secret.Data)), func(key string) bool { return !h.Mounts(key) })
}

// The content is compared here and not in the container, where an argument would show in the audit log.
func (h *holding) readFiles() []Program {
	argv := []string{"cat"}
	var want []byte
	for _, key := range h.files() {
		file := string(h.MountPath)
		if h.SubPath == "" {
			file = path.Join(file, key)
		}
		argv, want = append(argv, file), append(want, h.secret.Data[key]...)
	}
	programs := []Program{{Argv: argv, Expect: func(output []byte) bool { return bytes.Equal(output, want) }}}
	if !h.UsesEveryKey() {
		return programs
	}
	// Only a listing shows that a removed key is gone. ..data has the keys alone, without what is mounted among them.
	keys := sets.New(h.files()...)
	return append(programs, Program{Argv: []string{"ls", "-A", path.Join(string(h.MountPath), "..data") + "/"}, Expect: func(output []byte) bool {
		return keys.Equal(sets.New(strings.Fields(string(output))...))
	}})
}

// A command that is run in a container gets the variables that the container started with.
func (h *holding) readVariables() Program {
	return Program{Argv: []string{"cat", "/proc/self/environ"}, Expect: func(output []byte) bool {
		set := sets.New(strings.Split(string(output), "\x00")...)
		for name, key := range h.Env {
			if !set.Has(name + "=" + string(h.secret.Data[string(key)])) {
				return false
			}
		}
		return true
	}}
}
