package loopfile

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/test/framework/isolate"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(victimVar); dir != "" {
		churn(dir)
	}
	isolate.Main(m)
}

// sizes has a volume of each format.
var sizes = map[string]int64{"ext4": 16 * mib, "xfs": xfsFrom}

func eachFormat(t *testing.T, body func(t *testing.T, size int64)) {
	isolate.Need(t, "mkfs.xfs")
	for name, size := range sizes {
		t.Run(name, func(t *testing.T) { body(t, size) })
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want %q", err, text)
	}
}

func command(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := exec.Command(isolate.Need(t, name), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v: %s", name, args, err, out)
	}
	return string(out)
}

// newDisk mounts an ext4 disk of the test's own, which is the file DIR.img. It takes only the space that is written.
func newDisk(t *testing.T, size string) (dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "a b,c:d")
	command(t, "mkfs.ext4", "-q", "-m", "0", "-b", "4096", "-E", "lazy_journal_init=1", dir+".img", size)
	mountDisk(t, dir)
	return dir
}

func mountDisk(t *testing.T, dir string) {
	t.Helper()
	check(t, os.Mkdir(dir, 0o700))
	command(t, "mount", "-o", "loop,noinit_itable", dir+".img", dir)
	t.Cleanup(func() { check(t, unix.Unmount(dir, unix.MNT_DETACH)) })
}

// newVolume returns a mounted volume that holds a file.
func newVolume(t *testing.T, disk string, size int64) (dir string) {
	t.Helper()
	dir = filepath.Join(disk, "volume")
	check(t, Create(t.Context(), dir, size))
	check(t, Mount(t.Context(), dir))
	check(t, os.WriteFile(filepath.Join(dir, "row"), []byte("kept"), 0o600))
	return dir
}

func wantRow(t *testing.T, dir string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(dir, "row")); string(got) != "kept" || !isMounted(dir) {
		t.Fatalf("the volume holds %q (%v); mounted: %t", got, err, isMounted(dir))
	}
}

func statfs(t *testing.T, dir string) (stat unix.Statfs_t) {
	t.Helper()
	check(t, unix.Statfs(dir, &stat))
	return stat
}

func free(t *testing.T, dir string) int64 { return int64(statfs(t, dir).Bavail) * blockSize }

// wantRoom expects an all but empty volume to hold that many bytes, and not many more.
func wantRoom(t *testing.T, dir string, size int64) {
	t.Helper()
	if total := int64(statfs(t, dir).Blocks) * blockSize; total < size || total > size+size/10+3*mib/2 {
		t.Errorf("a volume of %d KiB says that it has %d", size>>10, total>>10)
	}
	file, err := os.Create(filepath.Join(dir, "fill"))
	check(t, err)
	if err := unix.Fallocate(fd(file), 0, 0, size); err != nil {
		t.Errorf("a volume of %d KiB does not hold as much: %v", size>>10, err)
	}
	check(t, errors.Join(file.Truncate(0), file.Close(), os.Remove(file.Name())))
}

// fill writes until a write fails.
func fill(path string) (written int64, err error) {
	file, err := os.Create(path)
	for block := []byte(strings.Repeat("x", 64<<10)); err == nil; {
		var n int
		n, err = file.Write(block)
		written += int64(n)
	}
	if failure := errors.Join(file.Sync(), file.Close()); failure != nil {
		return written, fmt.Errorf("what was accepted could not be written: %w", failure)
	}
	return written, err
}

// takeAll allocates what a disk has free, but for that many bytes.
func takeAll(t *testing.T, disk string, but int64) (giveBack func()) {
	t.Helper()
	file, err := os.Create(filepath.Join(disk, "filler"))
	check(t, err)
	if err := unix.Fallocate(fd(file), 0, 0, free(t, disk)-but); !errors.Is(err, unix.ENOSPC) {
		check(t, err)
	}
	check(t, file.Close())
	return func() { check(t, errors.Join(os.Remove(file.Name()), syncFilesystem(disk))) }
}

func wantNoHoles(t *testing.T, disk string) {
	t.Helper()
	if d, err := measure(disk); err != nil || d.owed != 0 {
		t.Errorf("the files have %d bytes of holes (%v)", d.owed, err)
	}
}

func names(t *testing.T, dir string) string {
	t.Helper()
	all, err := contents(dir)
	check(t, err)
	slices.Sort(all)
	return strings.Join(all, " ")
}

// growAnyhow takes the step that a host needs if it cannot grow ext4 while that is mounted.
func growAnyhow(t *testing.T, dir string, size int64) {
	t.Helper()
	err := Grow(t.Context(), dir, size)
	if errors.Is(err, ErrGrowsAtNextMount) {
		check(t, Prepare(t.Context(), dir, size))
		err = Grow(t.Context(), dir, size)
	}
	check(t, err)
}
