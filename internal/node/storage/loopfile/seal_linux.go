package loopfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/message"
)

// A file's name, owner and mode prove nothing: a pod can give them to a file of its own, which a copy of the mounted
// volume then has in the place of ours. The kernel is not safe from a crafted filesystem, so a file needs one of these.
const (
	// markName is an attribute that takes CAP_SYS_ADMIN to set. `cp -a` keeps it, but tar and rsync do not unless asked.
	markName = "trusted.podstead.volume"
	// sealName holds the same secret beside the file and in the parent directory. A pod can see neither.
	sealName = "podstead-volume.seal"

	secretLength = 26
)

// sealing keeps two volumes from each making their parent's secret.
var sealing sync.Mutex

// vouchFor gives a file both proofs. One is enough, since a disk may be full or have no extended attributes.
func vouchFor(file *os.File) error {
	_ = unix.Fsetxattr(fd(file), markName, []byte("1"), unix.XATTR_CREATE)
	if err := seal(filepath.Dir(file.Name())); err != nil && !isMarked(file.Name()) {
		return err
	}
	return nil
}

func isMarked(path string) bool {
	_, err := unix.Lgetxattr(path, markName, nil)
	return err == nil
}

func seal(dir string) error {
	secret, err := secretOf(filepath.Dir(dir))
	if err != nil || readSeal(dir) == secret {
		return err
	}
	return writeSeal(dir, secret)
}

func isSealed(dir string) bool {
	secret, parent := readSeal(dir), filepath.Dir(dir)
	return secret != "" && parent != dir && secret == readSeal(parent)
}

// secretOf makes a parent directory's secret if it has none.
func secretOf(parent string) (string, error) {
	sealing.Lock()
	defer sealing.Unlock()
	if secret := readSeal(parent); secret != "" {
		return secret, nil
	}
	secret := rand.Text()[:secretLength]
	return secret, writeSeal(parent, secret)
}

// readSeal is empty for a seal that is missing or partial, and for a pod's link or pipe.
func readSeal(dir string) string {
	file, err := os.OpenFile(filepath.Join(dir, sealName), os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer release(file)
	secret := make([]byte, secretLength)
	if _, err := file.ReadAt(secret, 0); err != nil {
		return ""
	}
	return string(secret)
}

func writeSeal(dir, secret string) error {
	path := filepath.Join(dir, sealName)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, secret)
	return errors.Join(err, file.Sync(), file.Close(), datadir.Sync(dir))
}

// isOurs reports whether a file is one that no pod could have written.
func isOurs(path string) bool { return isMarked(path) || isSealed(filepath.Dir(path)) }

// notOurs says how to vouch for a file.
func notOurs(path string) error {
	dir := filepath.Dir(path)
	_, err := secretOf(filepath.Dir(dir))
	return errors.Join(err, fmt.Errorf(message.VolumeUntrusted+": if it is a volume that you trust, copy %s into %s; otherwise move it into a subdirectory",
		path, filepath.Join(filepath.Dir(dir), sealName), dir))
}

// contents names all that a directory holds but its seal.
func contents(dir string) ([]string, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer release(f)
	names, err := f.Readdirnames(0)
	return slices.DeleteFunc(names, func(name string) bool { return name == sealName }), err
}

// onlyFile is the path of a file that has a volume's name and nothing beside it, or is empty.
func onlyFile(dir string) string {
	// Most directories have neither name, and some are large.
	for _, name := range []string{FileName, unusedName} {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); err != nil {
			continue
		}
		if names, _ := contents(dir); len(names) == 1 {
			return path
		}
	}
	return ""
}

// Recognise reports whether a directory is a volume for certain, and if not, whether it looks like one.
func Recognise(dir string) (certain, alike bool) {
	dir, unlock := lock(dir)
	defer unlock()
	if isMounted(dir) || isSealed(dir) {
		return true, false
	}
	path := onlyFile(dir)
	if path != "" && isMarked(path) {
		return true, false
	}
	return false, path != ""
}
