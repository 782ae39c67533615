//go:build linux

package runc

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/types"
)

// layout names the runtime's files. Later releases read them under running containers.
//
//	identity.json                     the ID in the names of the bridge and cgroups
//	cgroup.json                       where the cgroups are
//	pods/UID/sandbox.json
//	pods/UID/containers/ID/           container.json, conmon's exit file, layer/
//	pods/UID/volumes/NAME/            the VOLUMEs that outlast a container's runs
//	run/                              a tmpfs, for secrets and what a reboot makes untrue
//	run/pods/UID/                     ready, hostname, shm/, and pins of net, ipc and uts
//	run/containers/ID/                the OCI bundle, monitor.json, conmon's sockets, images/ of volumes
//	run/runc/                         runc's own state
//
// A directory under pods/ is made before anything else of its sandbox or container, and
// removed last. Without its record, it marks something half-made.
type layout struct {
	root string
	// id tells this directory's bridge, table and cgroups from those of another.
	id string
	// unrecorded is the directory's identity, if the record lacks it.
	unrecorded *identity
}

func newLayout(dir string) (layout, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return layout{}, err
	}
	// runc refuses a root filesystem whose path has a symbolic link.
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return layout{}, err
	}
	var stat unix.Stat_t
	if err := unix.Stat(root, &stat); err != nil {
		return layout{}, fmt.Errorf("reading %s: %w", root, err)
	}
	l := layout{root: root}
	recorded, _, err := readRecord[identity](l.identityRecord())
	if err != nil {
		return layout{}, err
	}
	current := identify(identity{Path: root, Device: stat.Dev, Inode: stat.Ino}, recorded)
	if l.id = current.ID; current != recorded {
		l.unrecorded = &current
	}
	return l, nil
}

func (l layout) recordIdentity() error {
	if l.unrecorded == nil {
		return nil
	}
	return writeRecord(l.identityRecord(), l.unrecorded)
}

func (l layout) identityRecord() string   { return filepath.Join(l.root, "identity.json") }
func (l layout) cgroupRecord() string     { return filepath.Join(l.root, "cgroup.json") }
func (l layout) pods() string             { return filepath.Join(l.root, "pods") }
func (l layout) pod(uid types.UID) string { return filepath.Join(l.pods(), string(uid)) }
func (l layout) sandboxRecord(uid types.UID) string {
	return filepath.Join(l.pod(uid), "sandbox.json")
}
func (l layout) containers(uid types.UID) string { return filepath.Join(l.pod(uid), "containers") }
func (l layout) volumes(uid types.UID) string    { return filepath.Join(l.pod(uid), "volumes") }
func (l layout) run() string                     { return filepath.Join(l.root, "run") }
func (l layout) runcRoot() string                { return filepath.Join(l.run(), "runc") }
func (l layout) bundle(id string) string         { return filepath.Join(l.run(), "containers", id) }
func (l layout) podRun(uid types.UID, name string) string {
	return filepath.Join(l.run(), "pods", string(uid), name)
}

func (l layout) lock() (*os.File, error) {
	dir, err := os.Open(l.root)
	if err != nil {
		return nil, err
	}
	try := func() error { return unix.Flock(int(dir.Fd()), unix.LOCK_EX|unix.LOCK_NB) }
	// A child that a killed process had just forked shares its lock until it execs.
	err = try()
	for deadline := time.Now().Add(2 * time.Second); errors.Is(err, unix.EWOULDBLOCK) && time.Now().Before(deadline); err = try() {
		time.Sleep(10 * time.Millisecond)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s is in use by another node: %w", l.root, err), dir.Close())
	}
	return dir, nil
}

func (l layout) mountRun() error {
	if err := os.MkdirAll(l.run(), 0o700); err != nil {
		return err
	}
	if mounted, err := mountinfo.Mounted(l.run()); mounted || err != nil {
		return err
	}
	// What lies here came with a copy of the directory, and describes another's pods.
	if err := errors.Join(os.RemoveAll(l.run()), os.Mkdir(l.run(), 0o700)); err != nil {
		return err
	}
	return mount("tmpfs", l.run(), "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=0700")
}

func mount(source, target, fstype string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, fstype, flags, options); err != nil {
		return fmt.Errorf("mounting %s on %s: %w", source, target, err)
	}
	return nil
}

// unmount detaches whatever is mounted at or below a mount point, if anything is.
func unmount(target string) error {
	for {
		switch err := unix.Unmount(target, unix.MNT_DETACH|unix.UMOUNT_NOFOLLOW); {
		case errors.Is(err, unix.EINVAL), errors.Is(err, unix.ENOENT):
			return nil
		case err != nil:
			return fmt.Errorf("unmounting %s: %w", target, err)
		}
	}
}

func writeRecord[T any](path string, record T) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

// readRecord returns the zero value, and false, if there is no such file.
func readRecord[T any](path string) (record T, found bool, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return record, false, ignoreMissing(err)
	}
	if err := json.Unmarshal(data, &record); err != nil {
		return record, false, fmt.Errorf("reading %s: %w", path, err)
	}
	return record, true, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
