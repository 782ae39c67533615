package loopfile

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestAPodsFileInACopyIsNeverMounted(t *testing.T) {
	disk := newDisk(t, "200M")
	dir := newVolume(t, disk, 16*mib)
	// A pod that runs as root can make its volume look just like the directory beneath.
	check(t, errors.Join(os.Remove(dir+"/row"), os.Chmod(dir, 0o700), os.Symlink("../"+sealName, filepath.Join(dir, sealName))))
	command(t, "mkfs.ext4", "-q", "-b", "4096", filepath.Join(dir, FileName), "4M")
	for _, name := range []string{FileName, unusedName} {
		twin := filepath.Join(disk, "with "+name)
		command(t, "cp", "-a", dir, twin)
		check(t, unix.Rename(filepath.Join(twin, FileName), filepath.Join(twin, name)))
		if certain, alike := Recognise(twin); certain || !alike {
			t.Errorf("%s: certain %t, alike %t", name, certain, alike)
		}
		check(t, RemoveUnused(twin))
		wantError(t, Prepare(t.Context(), twin, 16*mib), "may have been written by a pod")
		wantError(t, Grow(t.Context(), twin, 16*mib), "may have been written by a pod")

		check(t, os.Remove(filepath.Join(twin, sealName)))
		command(t, "cp", filepath.Join(disk, sealName), twin)
		check(t, Mount(t.Context(), twin))
	}
}

func TestACopyWithoutExtendedAttributesIsMounted(t *testing.T) {
	from, to, archive := newDisk(t, "100M"), newDisk(t, "100M"), filepath.Join(t.TempDir(), "tar")
	newVolume(t, from, 4*mib)
	check(t, UnmountAll(from))
	command(t, "tar", "-cSf", archive, "-C", from, ".")
	command(t, "tar", "-xf", archive, "-C", to)
	dir := filepath.Join(to, "volume")
	if certain, _ := Recognise(dir); !certain || isMarked(filepath.Join(dir, FileName)) {
		t.Errorf("it is marked, or not recognised (%t)", certain)
	}
	check(t, Prepare(t.Context(), dir, 4*mib))
	wantRow(t, dir)

	t.Log("A pod never sees the seal, even in a volume that starts empty after its file was lost.")
	check(t, errors.Join(UnmountAll(to), os.Remove(filepath.Join(dir, FileName)), os.Chmod(dir, 0o777), Prepare(t.Context(), dir, 4*mib)))
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("it holds %v (%v)", entries, err)
	}
}

func TestADirectoryThatKeepsAVolumesFileAmongItsOwnStaysOne(t *testing.T) {
	disk := newDisk(t, "100M")
	dir, plain := newVolume(t, disk, mib), filepath.Join(disk, "plain")
	check(t, errors.Join(UnmountAll(disk), os.MkdirAll(plain+"/pgdata", 0o700)))
	command(t, "cp", "-a", filepath.Join(dir, FileName), plain)
	if certain, alike := Recognise(plain); certain || alike {
		t.Errorf("certain %t, alike %t", certain, alike)
	}
}

func TestAUsersStagingDirectoryIsLeftAlone(t *testing.T) {
	dir := newVolume(t, newDisk(t, "100M"), mib)
	check(t, os.Mkdir(dir+".staging", 0o700))
	check(t, errors.Join(Prepare(t.Context(), dir, mib), Remove(dir)))
	check(t, os.Remove(dir+".staging"))
}

func TestAVolumeMountsWhileAnotherIsGivenSpace(t *testing.T) {
	disk := newDisk(t, "100M")
	dir := newVolume(t, disk, 16*mib)
	check(t, errors.Join(Grow(t.Context(), dir, 16*mib), UnmountAll(disk)))
	allocating.Lock()
	defer allocating.Unlock()
	done := make(chan error, 1)
	go func() { done <- Grow(t.Context(), dir, 16*mib) }()
	select {
	case err := <-done:
		check(t, err)
	case <-time.After(30 * time.Second):
		t.Error("it waits")
	}
}

func TestOnlyFeaturesThatMkfsKnowsAreTurnedOff(t *testing.T) {
	got := withoutNewFeatures("[-i sparse=0|1,nrext64=0|1,\n exchange=0|1] [-n ftype=0|1]")
	if !slices.Equal(got, []string{"-i", "nrext64=0", "-i", "exchange=0"}) {
		t.Errorf("got %q", got)
	}
}
