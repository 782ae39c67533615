package store

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/shared/datadir"
)

const (
	roomInodes = 64
	// kernelBytes is the most that ext4 counts as free and gives to nobody.
	kernelBytes = 16 << 20
)

// HasRoom reports whether the disk that holds path, or would hold it, is well short of full.
func HasRoom(path string) bool { return hasRoom(path, datadir.StoreRoom) }

// hasRoomToCopy reports whether a database with so many bytes in use can be defragmented in dir.
func hasRoomToCopy(dir string, bytes int64) bool { return hasRoom(dir, uint64(bytes)+reserveBytes) }

func hasRoom(path string, bytes uint64) bool {
	var disk unix.Statfs_t
	err := unix.Statfs(path, &disk)
	if parent := filepath.Dir(path); errors.Is(err, unix.ENOENT) && parent != path {
		return hasRoom(parent, bytes)
	}
	// Some file systems have no count of inodes.
	return err != nil || disk.Bavail*uint64(disk.Bsize) >= bytes && (disk.Files == 0 || disk.Ffree >= roomInodes)
}

// freeBytes includes the blocks that are kept for root, if this process may use them.
func freeBytes(file *os.File) (int64, error) {
	var disk unix.Statfs_t
	if err := unix.Fstatfs(int(file.Fd()), &disk); err != nil {
		return 0, err
	}
	free := int64(disk.Bavail * uint64(disk.Bsize))
	if os.Geteuid() == 0 {
		free = max(free, int64(disk.Bfree*uint64(disk.Bsize))-kernelBytes)
	}
	return free, nil
}
