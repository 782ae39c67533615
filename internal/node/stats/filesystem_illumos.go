package stats

import "golang.org/x/sys/unix"

func statFilesystem(dir string) (Filesystem, error) {
	var fs unix.Statvfs_t
	err := unix.Statvfs(dir, &fs)
	return Filesystem{
		Bytes: int64(fs.Blocks) * int64(fs.Frsize), AvailableBytes: int64(fs.Bavail) * int64(fs.Frsize), FreeBytes: int64(fs.Bfree) * int64(fs.Frsize),
		Inodes: int64(fs.Files), FreeInodes: int64(fs.Ffree),
	}, err
}
