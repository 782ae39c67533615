package store

import (
	"errors"
	"os"

	"go.etcd.io/etcd/client/pkg/v3/fileutil"
)

// reserveBytes is how far the database can grow on a full disk, at least.
const reserveBytes = 16 << 20

// A reserve sets disk space aside for the database, as etcd does only for its log. Otherwise the first write
// after the disk fills ends the process, and with it the API that could delete whatever filled it.
type reserve struct {
	path string
	// made is the file as it was when that last worked.
	made os.FileInfo
}

// keep does nothing until the file has grown or been replaced. If it fails, the next call tries again.
func (r *reserve) keep() {
	info, err := os.Stat(r.path)
	if err != nil || os.SameFile(info, r.made) && info.Size() == r.made.Size() {
		return
	}
	file, err := os.OpenFile(r.path, os.O_WRONLY, 0)
	if err == nil && errors.Join(fileutil.Preallocate(file, info.Size()+reserveBytes, false), file.Close()) == nil {
		r.made = info
	}
}
