package tree

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	volumefs "k8s.io/kubernetes/pkg/volume/util/fs"
)

func TestUsageIsWhatTheKubeletMeasures(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	file, err := os.Create(in("file"))
	if err != nil {
		t.Fatal(err)
	}
	_, err = file.Write(make([]byte, 1<<20))
	// Until it is synced, a file's count of blocks may yet change.
	if err := errors.Join(err, file.Truncate(1<<30), file.Sync(), file.Close(),
		os.Mkdir(in("sub"), 0o700), os.Link(in("file"), in("sub/again")), os.Symlink("/usr", in("link"))); err != nil {
		t.Fatal(err)
	}
	want, err := volumefs.DiskUsage(dir)
	if got := DiskUsage(dir); err != nil || got != want.Bytes {
		t.Errorf("got %d, want %d, %v", got, want.Bytes, err)
	}
	if got := DiskUsage(in("absent")); got != 0 {
		t.Errorf("a missing directory takes %d", got)
	}
}
