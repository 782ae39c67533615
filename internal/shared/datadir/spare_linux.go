package datadir

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

var spareInUse sync.Mutex

// swapInSpare replaces a file in one step, and takes no block or inode to do so: it writes over the
// spare file and exchanges the two. The old file is then the spare.
func swapInSpare(path string, content []byte) error {
	spareInUse.Lock()
	defer spareInUse.Unlock()
	old, err := os.Lstat(path)
	if err != nil {
		return err
	}
	// A link's other name, as in a backup, must not be written over later.
	if !old.Mode().IsRegular() || old.Sys().(*syscall.Stat_t).Nlink > 1 {
		return errors.New("it is a link")
	}
	// Such files are in the data directory, or one level down.
	dir := filepath.Dir(path)
	if _, err := os.Stat(filepath.Join(dir, formatFile)); err != nil {
		dir = filepath.Dir(dir)
	}
	spare, err := os.OpenFile(Dir(dir).spare(), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err = spare.Chmod(old.Mode()); err == nil {
		_, err = spare.Write(content)
	}
	if err := errors.Join(err, spare.Truncate(int64(len(content))), spare.Sync(), spare.Close()); err != nil {
		return err
	}
	if err := unix.Renameat2(unix.AT_FDCWD, spare.Name(), unix.AT_FDCWD, path, unix.RENAME_EXCHANGE); err != nil {
		return err
	}
	// After a power cut, the file that is written over next must not be back in its old place.
	return Sync(filepath.Dir(path))
}
