package loopfile

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/test/framework/isolate"
)

// withoutXFS puts a mkfs.xfs that fails first on the path.
func withoutXFS(t *testing.T) {
	bin := t.TempDir()
	check(t, os.Symlink("/bin/false", filepath.Join(bin, "mkfs.xfs")))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
}

func TestAVolumeIsEmptyOpenAndOfItsSize(t *testing.T) {
	disk := newDisk(t, "24G")
	try := func(kind int64, sizes ...int64) {
		for _, size := range sizes {
			dir := filepath.Join(disk, fmt.Sprint(size))
			check(t, errors.Join(Create(t.Context(), dir, size), Mount(t.Context(), dir)))
			info, err := os.Stat(dir)
			check(t, err)
			if stat := statfs(t, dir); names(t, dir) != "" || info.Mode().Perm() != 0o777 || stat.Type != kind {
				t.Errorf("a volume of %d has the type %x, the mode %v and %q", size, stat.Type, info.Mode(), names(t, dir))
			}
			if attribute("/sys/fs/ext4", mountedDevice(dir), "journal_task") == "<none>" {
				t.Errorf("a volume of %d has no journal", size)
			}
			wantRoom(t, dir, size)
			wantNoHoles(t, disk)
			check(t, Remove(dir))
		}
	}
	try(unix.EXT4_SUPER_MAGIC, 1, mib, 4*mib, 5*mib, 10*mib, 100e6, 118*mib, 119*mib, 120*mib, xfsFrom-1)
	try(unix.XFS_SUPER_MAGIC, xfsFrom, 500e6, gib, 20*gib)
	withoutXFS(t)
	try(unix.EXT4_SUPER_MAGIC, xfsFrom, gib, 20*gib)
	if left := names(t, disk); left != "lost+found" {
		t.Errorf("the disk still holds %s", left)
	}
}

func TestTheSpaceIsThereOnAFullDiskEvenAfterATrim(t *testing.T) {
	eachFormat(t, func(t *testing.T, size int64) {
		disk := newDisk(t, "600M")
		dir := newVolume(t, disk, size)
		_ = exec.Command(isolate.Need(t, "fstrim"), dir).Run() // It should be refused.
		if attribute("/sys/block", mountedDevice(dir), "loop/dio") != "1" {
			t.Error("the device does not use direct I/O")
		}
		wantNoHoles(t, disk)
		takeAll(t, disk, 0)
		if written, err := fill(filepath.Join(dir, "fill")); !errors.Is(err, unix.ENOSPC) || written < size || written > size+size/10 {
			t.Errorf("%d bytes went into a volume of %d, and then: %v", written, size, err)
		}
		if number, _ := strconv.Atoi(strings.TrimPrefix(mountedDevice(dir), "loop")); number < firstDevice {
			t.Errorf("loop%d can no longer discard, and is one that other programs are given", number)
		}
	})
}

func TestVolumesThatAreMadeAtOnceLeaveHeadroom(t *testing.T) {
	disk := newDisk(t, "400M")
	var making sync.WaitGroup
	errs := make([]error, 16)
	for i := range errs {
		making.Go(func() {
			dir := filepath.Join(disk, fmt.Sprint(i))
			if errs[i] = Create(t.Context(), dir, 24*mib); errs[i] == nil {
				errs[i] = Mount(t.Context(), dir)
			}
		})
	}
	making.Wait()
	made := 0
	for _, err := range errs {
		if err == nil {
			made++
		} else {
			wantError(t, err, "free some space")
		}
	}
	// A host starts with eight loop devices.
	room := headroom(int64(statfs(t, disk).Blocks) * blockSize)
	if left := free(t, disk); made <= 8 || left < room || left > room+ext4FileSize(24*mib) {
		t.Errorf("%d volumes leave %d MiB, and the headroom is %d", made, left/mib, room/mib)
	}
	if entries := strings.Fields(names(t, disk)); len(entries) != made+1 {
		t.Errorf("after %d volumes the disk holds %s", made, entries)
	}
	wantError(t, Create(t.Context(), filepath.Join(disk, "huge"), MaxSize), "free some space")
}

func TestASmallVolumeGrowsLarge(t *testing.T) {
	eachFormat(t, func(t *testing.T, size int64) {
		disk := newDisk(t, "24G")
		dir := newVolume(t, disk, size)
		open, err := os.Open(dir)
		check(t, err)
		if err := Grow(t.Context(), dir, size+mib); err != nil && (size >= xfsFrom || !errors.Is(err, ErrGrowsAtNextMount)) {
			t.Errorf("growing while in use: %v", err)
		}
		check(t, open.Close())
		for _, larger := range []int64{size + mib, size + 103*mib, 20 * gib} {
			growAnyhow(t, dir, larger)
			wantRoom(t, dir, larger)
			wantNoHoles(t, disk)
		}
		if stat := statfs(t, dir); stat.Files < 1e6 || names(t, dir) != "row" {
			t.Errorf("it has %d inodes, and holds %s", stat.Files, names(t, dir))
		}
		before := free(t, disk)
		wantError(t, Grow(t.Context(), dir, 23*gib), "free some space")
		check(t, Grow(t.Context(), dir, size))
		if after := free(t, disk); after != before {
			t.Errorf("a refused and a smaller size took %d bytes", before-after)
		}
		check(t, errors.Join(UnmountAll(disk), Mount(t.Context(), dir)))
		wantRow(t, dir)
		wantRoom(t, dir, 20*gib)
	})
}

func TestASparseCopyRunsBesideItsOriginalOnceItHasItsSpace(t *testing.T) {
	eachFormat(t, func(t *testing.T, size int64) {
		disk := newDisk(t, "1G")
		dir, twin := newVolume(t, disk, size), filepath.Join(disk, "twin")
		check(t, UnmountAll(disk))
		command(t, "cp", "-a", "--sparse=always", dir, twin)
		check(t, Mount(t.Context(), dir))

		giveBack := takeAll(t, disk, size/2)
		wantError(t, Mount(t.Context(), twin), "is sparse")
		giveBack()
		giveBack = takeAll(t, disk, headroom(gib)+size)
		wantError(t, Create(t.Context(), filepath.Join(disk, "new"), 4*mib), "free some space")
		giveBack()

		if certain, _ := Recognise(twin); !certain {
			t.Error("the copy is not recognised")
		}
		check(t, Mount(t.Context(), twin))
		wantRow(t, twin)
		wantNoHoles(t, disk)
	})
}

func TestACopyMadeWhileMountedBecomesAVolume(t *testing.T) {
	disk := newDisk(t, "300M")
	dir, twin := newVolume(t, disk, 16*mib), filepath.Join(disk, "twin")
	check(t, errors.Join(os.Chown(dir, 999, 998), os.Chmod(dir, 0o700), os.WriteFile(filepath.Join(dir, "big"), []byte(strings.Repeat("x", 8*mib)), 0o600)))
	command(t, "cp", "-a", dir, twin)
	if err := Mount(t.Context(), twin); !errors.Is(err, ErrNoFile) {
		t.Errorf("mounting: %v", err)
	}
	wantError(t, Prepare(t.Context(), twin, mib), "No space left")
	t.Run("while it is still being written", func(t *testing.T) {
		bin := t.TempDir()
		script := fmt.Sprintf("#!/bin/sh\n%s \"$@\" && sleep 0.02 && echo more >>\"$3/big\"\n", isolate.Need(t, "cp"))
		check(t, os.WriteFile(filepath.Join(bin, "cp"), []byte(script), 0o700))
		t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
		wantError(t, Prepare(t.Context(), twin, 16*mib), "still writing")
	})
	if got := names(t, twin) + ", " + names(t, disk); got != "big row, lost+found twin volume" {
		t.Fatalf("a failure left %s", got)
	}
	check(t, Prepare(t.Context(), twin, 16*mib))
	wantRow(t, twin)
	if got := command(t, "stat", "-c", "%u:%g %a", twin) + names(t, twin) + ", " + names(t, disk); got != "999:998 700\nbig row, lost+found twin volume" {
		t.Errorf("got %s", got)
	}
}

func TestWhatMayBeDataIsNeitherFormattedNorServed(t *testing.T) {
	for want, damage := range map[string]func(file string) error{
		"is missing":           os.Remove,
		"finish copying":       func(file string) error { return os.Truncate(file, 5*mib) },
		"neither ext4 nor XFS": func(file string) error { return os.WriteFile(file, []byte("a header was lost"), 0o600) },
		"and other files":      func(file string) error { return os.WriteFile(file+"-or-this", nil, 0o600) },
		"finish restoring":     func(file string) error { return os.Rename(file, filepath.Dir(file)+"/."+FileName+".x7Ab2c") },
		"symbolic links":       func(file string) error { return errors.Join(os.Remove(file), os.Symlink("/dev/null", file)) },
	} {
		disk := newDisk(t, "100M")
		dir := newVolume(t, disk, 4*mib)
		check(t, errors.Join(UnmountAll(disk), damage(filepath.Join(dir, FileName))))
		sums := func() string { return command(t, "find", dir, "-type", "f", "-exec", "cksum", "{}", "+") }
		before := sums()
		check(t, errors.Join(Create(t.Context(), dir, 4*mib), RemoveUnused(dir)))
		wantError(t, Prepare(t.Context(), dir, 4*mib), want)
		if after := sums(); after != before || isMounted(dir) {
			t.Errorf("%s: the files were %s and are %s", want, before, after)
		}
	}
}

func TestAFileThatAnotherNamespaceHasMountedKeepsItsDevice(t *testing.T) {
	eachFormat(t, func(t *testing.T, size int64) {
		disk := newDisk(t, "600M")
		dir := newVolume(t, disk, size)
		first := mountedDevice(dir)
		other := exec.Command("sleep", "600")
		other.SysProcAttr = &unix.SysProcAttr{Unshareflags: unix.CLONE_NEWNS}
		check(t, other.Start())
		t.Cleanup(func() { _, _ = other.Process.Kill(), other.Wait() })

		check(t, errors.Join(UnmountAll(disk), Mount(t.Context(), dir)))
		check(t, os.WriteFile(fmt.Sprintf("/proc/%d/root%s/theirs", other.Process.Pid, dir), nil, 0o600))
		if now := mountedDevice(dir); now != first || names(t, dir) != "row theirs" {
			t.Errorf("it was on %s, is on %s, and holds %s", first, now, names(t, dir))
		}
	})
}

func TestOtherDisks(t *testing.T) {
	for kind, want := range map[string]string{"tmpfs": "", "overlay": "", "ramfs": "free some space"} {
		t.Run(kind, func(t *testing.T) {
			disk, options := t.TempDir(), map[string]string{"tmpfs": "size=64m"}[kind]
			if kind == "overlay" {
				layers := t.TempDir()
				check(t, unix.Mount("tmpfs", layers, "tmpfs", 0, "size=64m"))
				t.Cleanup(func() { check(t, unix.Unmount(layers, unix.MNT_DETACH)) })
				command(t, "mkdir", layers+"/l", layers+"/u", layers+"/w")
				options = fmt.Sprintf("lowerdir=%s/l,upperdir=%[1]s/u,workdir=%[1]s/w", layers)
			}
			check(t, unix.Mount(kind, disk, kind, unix.MS_NOSUID|unix.MS_NODEV, options))
			t.Cleanup(func() { check(t, errors.Join(UnmountAll(disk), unix.Unmount(disk, unix.MNT_DETACH))) })
			if want != "" {
				wantError(t, Create(t.Context(), filepath.Join(disk, "volume"), mib), want)
				return
			}
			dir := newVolume(t, disk, mib)
			growAnyhow(t, dir, 8*mib)
			wantRoom(t, dir, 8*mib)
			if flags := statfs(t, dir).Flags; flags&(unix.ST_NOSUID|unix.ST_NODEV|unix.ST_NOEXEC) != unix.ST_NOSUID|unix.ST_NODEV {
				t.Errorf("the mount has the flags %b", flags)
			}
		})
	}
}

func TestADevThatDoesNotFollowTheKernel(t *testing.T) {
	disk := newDisk(t, "100M")
	check(t, unix.Mount("tmpfs", "/dev", "tmpfs", 0, ""))
	t.Cleanup(func() { check(t, errors.Join(UnmountAll(disk), unix.Unmount("/dev", unix.MNT_DETACH))) })
	check(t, unix.Mknod("/dev/null", unix.S_IFCHR|0o666, int(unix.Mkdev(1, 3))))
	wantError(t, Create(t.Context(), filepath.Join(disk, "volume"), mib), "modprobe loop")
	check(t, unix.Mknod("/dev/loop-control", unix.S_IFCHR|0o600, int(unix.Mkdev(10, 237))))
	wantRow(t, newVolume(t, disk, mib))
}
