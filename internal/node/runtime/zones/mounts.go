package zones

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/runtime/zones/helper"
)

// reserved are the paths that the brand or the runtime mounts.
var reserved = []string{"/dev", "/proc", "/system", helper.Home}

// mount is one line of a zone's mount table.
type mount struct {
	HostPath string `json:"hostPath"`
	Path     string `json:"path"`
	ReadOnly bool   `json:"readOnly,omitempty"`
}

func mountOf(m runtime.Mount) mount {
	return mount{HostPath: m.HostPath, Path: path.Join("/", m.ContainerPath), ReadOnly: m.ReadOnly}
}

func within(name, dir string) bool { return strings.HasPrefix(name+"/", dir+"/") }

// mountTable merges the mounts of a pod's containers, parents before children.
func mountTable(given []runtime.Mount) ([]mount, error) {
	var table []mount
	for _, m := range given {
		if m.RecursiveReadOnly || cmp.Or(m.Propagation, corev1.MountPropagationNone) != corev1.MountPropagationNone {
			return nil, fmt.Errorf("the mount at %s: a zone has neither mountPropagation nor recursiveReadOnly", m.ContainerPath)
		}
		table = append(table, mountOf(m))
	}
	return normalizeMounts(table)
}

func normalizeMounts(table []mount) ([]mount, error) {
	slices.SortFunc(table, func(a, b mount) int { return cmp.Compare(a.Path, b.Path) })
	table = slices.Compact(table)
	for i, m := range table {
		if m.Path == "/" || slices.ContainsFunc(reserved, func(dir string) bool { return within(m.Path, dir) }) {
			return nil, fmt.Errorf("nothing can be mounted at %s in a zone: choose a path outside %s", m.Path, strings.Join(reserved, ", "))
		}
		if i > 0 && table[i-1].Path == m.Path {
			return nil, fmt.Errorf("a zone has one mount table, and %s is mounted in two ways", m.Path)
		}
	}
	return table, nil
}

// enclosing returns the innermost other mount of a tidy table that a path lies in.
func enclosing(table []mount, name string) (mount, bool) {
	for _, m := range slices.Backward(table) {
		if m.Path != name && within(name, m.Path) {
			return m, true
		}
	}
	return mount{}, false
}

// makeMountPoint makes a file or directory to mount on inside a volume, which a pod may have filled.
func makeMountPoint(volume mount, name string, isDir bool) error {
	root, err := os.OpenRoot(volume.HostPath)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	name = strings.TrimPrefix(name, volume.Path+"/")
	if isDir {
		return root.MkdirAll(name, 0o755)
	}
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}
