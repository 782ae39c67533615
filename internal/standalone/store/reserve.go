package store

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// reserveBytes is set aside beyond the database's last page.
	reserveBytes = 32 << 20
	// leaveBytes is left for the small files that a start needs.
	leaveBytes = 2 << 20
	// extentBytes is for the file system's own blocks, which count as the file's.
	extentBytes = 256 << 10
)

// A reserve is disk space that is allocated to the database before it is needed, since etcd ends
// the process if it cannot write a page.
type reserve struct {
	path string
	// file and allocated are from the last call of extend.
	file      os.FileInfo
	allocated int64
}

// extend allocates what it can of reserveBytes beyond size, and returns where the allocation ends.
func (r *reserve) extend(size int64) (int64, error) {
	file, err := os.OpenFile(r.path, os.O_WRONLY, 0)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	// Defragmenting replaces the file.
	if !os.SameFile(info, r.file) {
		r.file, r.allocated = info, max(info.Sys().(*syscall.Stat_t).Blocks*512-extentBytes, 0)
	}
	free, err := freeBytes(file)
	if more := min(size+reserveBytes-r.allocated, free-leaveBytes); err == nil && more > 0 {
		err := unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_KEEP_SIZE, r.allocated, more)
		if err == nil || errors.Is(err, errors.ErrUnsupported) {
			r.allocated += more
		}
	}
	return r.allocated, err
}
