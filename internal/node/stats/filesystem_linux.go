package stats

import "golang.org/x/sys/unix"

func statFilesystem(dir string) (Filesystem, error) {
	var fs unix.Statfs_t
	err := unix.Statfs(dir, &fs)
	return Filesystem{
		Bytes: int64(fs.Blocks) * fs.Frsize, AvailableBytes: int64(fs.Bavail) * fs.Frsize, FreeBytes: int64(fs.Bfree) * fs.Frsize,
		Inodes: int64(fs.Files), FreeInodes: int64(fs.Ffree),
	}, err
}
