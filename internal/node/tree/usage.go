package tree

import (
	"io/fs"
	"path/filepath"
	"syscall"
)

// blockSize is the unit of stat's count of blocks, on Linux and on illumos.
const blockSize = 512

// DiskUsage returns the bytes that a directory takes on its own filesystem. What cannot be measured,
// perhaps because it is not there yet, counts as empty: that is no ground for eviction.
// Kubernetes' function for this measures nothing on illumos.
func DiskUsage(dir string) (used int64) {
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
		used += stat.Blocks * blockSize
		return nil
	})
	return used
}
