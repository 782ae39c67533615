package zones

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/google/renameio/v2"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/runtime/zones/helper"
)

// socketDir holds the monitors' sockets, whose paths must be short.
const socketDir = "/var/run/podstead-zones"

// layout names the runtime's files. Later releases read them under running containers.
//
//	lock
//	bin/                      a copy of the node's program, mounted in each zone
//	pods/UID/sandbox.json     written before anything of the pod is on the host
//	pods/UID/etc/             the image's passwd and group
//	pods/UID/install/         the tar and the zonecfg script, while the zone is made
//	pods/UID/containers/ID/   container.json, and what the monitor writes
type layout string

func (l layout) lock() string             { return filepath.Join(string(l), "lock") }
func (l layout) bin() string              { return filepath.Join(string(l), "bin") }
func (l layout) program() string          { return filepath.Join(l.bin(), path.Base(helper.Path)) }
func (l layout) pods() string             { return filepath.Join(string(l), "pods") }
func (l layout) pod(uid types.UID) string { return filepath.Join(l.pods(), string(uid)) }

func (s *sandbox) recordPath() string    { return filepath.Join(s.dir, "sandbox.json") }
func (s *sandbox) installDir() string    { return filepath.Join(s.dir, "install") }
func (s *sandbox) containersDir() string { return filepath.Join(s.dir, "containers") }
func (c *container) recordPath() string  { return filepath.Join(c.dir, "container.json") }

// installProgram puts the running program where zones see it. Helpers that run keep the file
// that they started from, and new ones are of the node's own release.
func (l layout) installProgram() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	source, err := os.Open(self)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	if err := errors.Join(os.MkdirAll(l.bin(), 0o700), os.MkdirAll(socketDir, 0o700)); err != nil {
		return err
	}
	copied, err := renameio.NewPendingFile(l.program(), renameio.WithTempDir(string(l)), renameio.WithStaticPermissions(0o700))
	if err != nil {
		return err
	}
	defer func() { _ = copied.Cleanup() }()
	if _, err := io.Copy(copied, source); err != nil {
		return err
	}
	return copied.CloseAtomicallyReplace()
}

func save[T any](file string, record T) error {
	data, err := json.Marshal(record)
	if err == nil {
		err = renameio.WriteFile(file, data, 0o600, renameio.WithTempDir(filepath.Dir(file)))
	}
	return err
}

func restore[T any](file string, record *T) error {
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, record)
	}
	if err != nil {
		return fmt.Errorf("reading %s: %w", file, err)
	}
	return nil
}

func missing(err error) bool { return errors.Is(err, fs.ErrNotExist) }
