package files

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

const (
	// current links to the directory with the newest files. Programs watch it by this name.
	current = "..data"
	// hidden starts the names that are ours. The API server lets no file's path start so.
	hidden = ".."
)

// Write makes dir show the set, with all files changing at one moment. It calls prepare just before that.
func Write(dir string, set Set, prepare func() error) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()

	version, err := root.Readlink(current)
	if err != nil || !holds(root, version, set) {
		version = hidden + rand.Text()
		if err := publish(root, version, set, prepare); err != nil {
			return errors.Join(err, root.RemoveAll(version))
		}
	}
	return relink(root, version, set)
}

// holds compares content alone, since a pod's modes and owners never change.
func holds(root *os.Root, version string, set Set) bool {
	for name, file := range set {
		if data, err := root.ReadFile(path.Join(version, name)); err != nil || !bytes.Equal(data, file.Data) {
			return false
		}
	}
	stored := 0
	err := fs.WalkDir(root.FS(), version, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			stored++
		}
		return err
	})
	return err == nil && stored == len(set)
}

func publish(root *os.Root, version string, set Set, prepare func() error) error {
	if err := makeDirs(root, version); err != nil {
		return err
	}
	for name, file := range set {
		if err := writeFile(root, path.Join(version, name), file); err != nil {
			return err
		}
	}
	if err := prepare(); err != nil {
		return err
	}
	if err := root.Symlink(version, version+".link"); err != nil {
		return err
	}
	return root.Rename(version+".link", current)
}

func writeFile(root *os.Root, name string, file File) error {
	if err := makeDirs(root, path.Dir(name)); err != nil {
		return err
	}
	if err := root.WriteFile(name, file.Data, 0o600); err != nil {
		return err
	}
	if file.FsUser != nil {
		if err := root.Chown(name, int(*file.FsUser), -1); err != nil {
			return err
		}
	}
	return chmod(root, name, fs.FileMode(file.Mode).Perm())
}

// chmod is for files and directories. Root.Chmod passes AT_SYMLINK_NOFOLLOW, which not every illumos takes.
func chmod(root *os.Root, name string, mode fs.FileMode) error {
	// Should a pod have put a pipe there meanwhile, this does not wait for its writer.
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Chmod(mode), file.Close())
}

// makeDirs leaves what it makes open to the pod's users, whatever the umask.
func makeDirs(root *os.Root, dir string) error {
	if _, err := root.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeDirs(root, path.Dir(dir)); err != nil {
		return err
	}
	if err := root.Mkdir(dir, 0o700); err != nil {
		return err
	}
	return chmod(root, dir, 0o755)
}

// relink gives each of the set's top names a link, and removes older links and versions. Mount points stay.
func relink(root *os.Root, version string, set Set) error {
	wanted := map[string]bool{current: true, version: true}
	for name, file := range set {
		top, _, _ := strings.Cut(path.Clean(name), "/")
		wanted[top] = true
		err := root.Symlink(path.Join(current, top), top)
		if err == nil && file.FsUser != nil && top == name {
			err = root.Lchown(top, int(*file.FsUser), -1)
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	entries, err := fs.ReadDir(root.FS(), ".")
	for _, entry := range entries {
		if ours := entry.Type() == fs.ModeSymlink || strings.HasPrefix(entry.Name(), hidden); ours && !wanted[entry.Name()] {
			err = errors.Join(err, root.RemoveAll(entry.Name()))
		}
	}
	return err
}

// MakeMountPoints makes a directory in a volume's dir for each mount that a container has below that volume.
func MakeMountPoints(dir, volume string, pod *corev1.Pod) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for container := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		for _, outer := range container.VolumeMounts {
			if outer.Name != volume {
				continue
			}
			for _, inner := range container.VolumeMounts {
				if below, nested := strings.CutPrefix(path.Join("/", inner.MountPath), path.Join("/", outer.MountPath)+"/"); nested {
					err = errors.Join(err, makeDirs(root, below))
				}
			}
		}
	}
	return err
}
