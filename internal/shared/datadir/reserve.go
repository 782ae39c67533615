package datadir

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
)

// StoreRoom is the free space that is enough for a new etcd store and its reserves.
const StoreRoom = 96 << 20

const (
	// The ballast is enough for the small files that a start makes.
	ballastFiles = 16
	ballastBytes = 64 << 10
	// spareBytes holds a certificate with its key, or a kubeconfig.
	spareBytes = 4 << 10
)

func (d Dir) spare() string   { return filepath.Join(d.Run(), "spare") }
func (d Dir) ballast() string { return filepath.Join(d.Run(), "ballast") }

// Reserve sets a little space aside for a full disk: the spare file with which WriteFile still
// works, and ballast to drop. If it fails, it keeps what it got.
func (d Dir) Reserve() error {
	if err := os.MkdirAll(d.ballast(), 0o700); err != nil {
		return err
	}
	err := occupy(d.spare(), spareBytes)
	for i := range ballastFiles {
		err = errors.Join(err, occupy(filepath.Join(d.ballast(), strconv.Itoa(i)), ballastBytes))
	}
	return err
}

func occupy(path string, size int) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil && info.Size() == 0 {
		_, err = file.Write(make([]byte, size))
	}
	return errors.Join(err, file.Close())
}

// DropBallast frees the ballast, and reports whether there was any.
func (d Dir) DropBallast() (dropped bool) {
	entries, _ := os.ReadDir(d.ballast())
	for _, entry := range entries {
		dropped = os.Remove(filepath.Join(d.ballast(), entry.Name())) == nil || dropped
	}
	return dropped
}
