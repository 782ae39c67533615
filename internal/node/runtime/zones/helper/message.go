package helper

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	// MessageVariable names a container's termination log in its environment. The usual path,
	// /dev/termination-log, cannot exist: nothing can be made in a zone's /dev.
	MessageVariable = "PODSTEAD_TERMINATION_LOG"

	messageDir = Home + "/messages"
	// maxMessage is as much of a termination log as Kubernetes reads.
	maxMessage = 4 << 10
)

// messageFile is one run's termination log, which cannot be mounted in a running zone.
type messageFile struct{ *os.File }

func newMessageFile(path string) (*messageFile, error) {
	if err := os.MkdirAll(messageDir, 0o711); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(messageDir, "")
	if err != nil {
		return nil, err
	}
	m := &messageFile{file}
	if err := errors.Join(file.Chmod(0o666), m.linkFrom(path)); err != nil {
		m.collect()
		return nil, err
	}
	return m, nil
}

func (m *messageFile) linkFrom(path string) error {
	if strings.HasPrefix(path, "/dev/") {
		return nil
	}
	if target, _ := os.Readlink(path); filepath.Dir(target) == messageDir {
		_ = os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	err := os.Symlink(m.Name(), path)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and a zone cannot hide it: choose a path that is free", path)
	}
	return err
}

// collect removes the file, if there is one, and returns its end.
func (m *messageFile) collect() []byte {
	if m == nil {
		return nil
	}
	_ = os.Remove(m.Name())
	info, err := m.Stat()
	if err != nil {
		return nil
	}
	message, _ := io.ReadAll(io.NewSectionReader(m, max(info.Size()-maxMessage, 0), maxMessage))
	return message
}
