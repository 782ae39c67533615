// Package smalldisk makes disks that a test in a private host can fill.
package smalldisk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/test/framework/isolate"
)

// A Disk is an ext4 file system in a file. Its loop device goes with the mount.
type Disk struct{ Dir string }

// Mount makes a disk of so many MiB at dir, which must not exist.
func Mount(t testing.TB, dir string, mebibytes int) Disk {
	t.Helper()
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	// By default some blocks are kept for root, and so for `up`.
	run(t, isolate.Need(t, "mke2fs"), "-q", "-t", "ext4", "-b", "4096", "-m", "0", "-N", "32768", dir+".img", fmt.Sprint(mebibytes, "M"))
	run(t, "mount", "-o", "loop", dir+".img", dir)
	t.Cleanup(func() { _ = unix.Unmount(dir, unix.MNT_DETACH) })
	if err := os.WriteFile(filepath.Join(dir, "filler"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	return Disk{dir}
}

func run(t testing.TB, program string, args ...string) {
	t.Helper()
	if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", program, err, out)
	}
}

// CutPower loses all that was not synced, and mounts the disk again. Nothing on it may be open.
func (d Disk) CutPower(t testing.TB) {
	t.Helper()
	const shutdown, noLogFlush = 0x8004587d, 2
	root, err := os.Open(d.Dir)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(unix.IoctlSetPointerInt(int(root.Fd()), shutdown, noLogFlush), root.Close(), unix.Unmount(d.Dir, 0)); err != nil {
		t.Fatal(err)
	}
	run(t, "mount", "-o", "loop", d.Dir+".img", d.Dir)
}

// A Resource is something that a disk runs out of.
type Resource int

// The resources.
const (
	Blocks Resource = iota
	Inodes
)

// Fill takes all of a resource, and goes on taking what others free, until it is told to give it back.
// Names take blocks, so Inodes comes before Blocks.
func (d Disk) Fill(t testing.TB, resource Resource) (free func()) {
	t.Helper()
	return d.fill(t, resource, true)
}

// FillOnce is Fill, but leaves alone what others free.
func (d Disk) FillOnce(t testing.TB, resource Resource) (free func()) {
	t.Helper()
	return d.fill(t, resource, false)
}

func (d Disk) fill(t testing.TB, resource Resource, keepTaking bool) (free func()) {
	t.Helper()
	filler, err := os.OpenFile(filepath.Join(d.Dir, "filler"), os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	var size int64
	var files []string
	take := func() {
		for resource == Inodes {
			name := fmt.Sprint(filler.Name(), len(files))
			if os.WriteFile(name, nil, 0o600) != nil {
				return
			}
			files = append(files, name)
		}
		for step := int64(16 << 20); step >= 4096; step /= 16 {
			for unix.Fallocate(int(filler.Fd()), 0, size, step) == nil {
				size += step
			}
		}
	}
	take()
	ctx, cancel := context.WithCancel(t.Context())
	var greedy sync.WaitGroup
	greedy.Go(func() {
		for ; keepTaking && ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
			take()
		}
	})
	free = sync.OnceFunc(func() {
		cancel()
		greedy.Wait()
		var err error
		if resource == Blocks {
			err = errors.Join(filler.Truncate(0), filler.Sync())
		}
		err = errors.Join(err, filler.Close())
		for _, name := range files {
			err = errors.Join(err, os.Remove(name))
		}
		if err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(free)
	return free
}
