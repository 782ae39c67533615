// Package loopfile keeps a volume in a preallocated file, which bounds its size and holds its space.
//
// The file lies in the volume's directory, and its filesystem is mounted over that directory. So the directory
// is all there is to move or copy: it shows the volume's files while mounted, and that file otherwise.
//
//	DIR/podstead-volume.img      the filesystem
//	DIR/podstead-volume.unused   the same, until it is first mounted
//	DIR/podstead-volume.seal     a copy of the secret in DIR/../podstead-volume.seal
//	DIR.podstead-staging/        a volume being made, or files that have been copied into one
//
// Only a new file in the staging directory is ever formatted. One process at a time may use a directory.
package loopfile

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/podstead/podstead/internal/node/keylock"
	"github.com/podstead/podstead/internal/shared/message"
)

const (
	// FileName is the name of a volume's file in its directory.
	FileName = message.VolumeFile
	// StagingSuffix ends the name of a directory that holds the only copy of nothing, and is deleted unseen.
	// So it is a name that nobody would choose for their own.
	StagingSuffix = ".podstead-staging"

	unusedName = "podstead-volume.unused"
)

var (
	// ErrNoFile means that a directory holds no volume's file.
	ErrNoFile = fmt.Errorf(message.VolumeMissing, FileName)
	// ErrGrowsAtNextMount means that the file has grown, and that Prepare will grow its filesystem.
	ErrGrowsAtNextMount = errors.New("this host does not let ext4 grow while it is mounted, which takes CAP_SYS_RESOURCE")
)

// busy holds the directories that are being worked on, since the provisioner and the pods' workers share them.
var busy keylock.Set

// lock returns the directory's real path, once nothing else works on it.
func lock(dir string) (resolved string, unlock func()) {
	if path, err := filepath.EvalSymlinks(dir); err == nil {
		dir = path
	} else if parent, err := filepath.EvalSymlinks(filepath.Dir(dir)); err == nil {
		dir = filepath.Join(parent, filepath.Base(dir))
	}
	return dir, busy.Lock(dir)
}
