package tree

import (
	"io/fs"
	"path/filepath"
	"syscall"
	"time"
)

// blockSize is the unit of stat's count of blocks, on Linux and on illumos.
const blockSize = 512

// DiskUsage returns the bytes that a directory takes on its own filesystem.
// Kubernetes' function for this measures nothing on illumos.
func DiskUsage(dir string) (used int64) {
	Visit(dir, func(info fs.FileInfo) { used += Size(info) })
	return used
}

// Size is the bytes of disk that a file takes.
func Size(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Blocks * blockSize }

// ChangedAt is when a file was last written, made or moved. Unlike its modification time, no pod can set it.
func ChangedAt(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctim.Unix())
}

// Visit passes on each inode in a directory's own filesystem, once. What cannot be read, perhaps
// because it is not there yet, is left out: that is no ground for eviction.
func Visit(dir string, visit func(fs.FileInfo)) {
	var top *syscall.Stat_t
	linked := map[uint64]bool{}
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, _ error) error {
		if info == nil {
			return nil
		}
		stat := info.Sys().(*syscall.Stat_t)
		if top == nil {
			top = stat
		}
		switch {
		case stat.Dev != top.Dev && info.IsDir():
			return filepath.SkipDir
		case stat.Dev != top.Dev || linked[stat.Ino]:
			return nil
		case stat.Nlink > 1 && !info.IsDir():
			linked[stat.Ino] = true
		}
		visit(info)
		return nil
	})
}
