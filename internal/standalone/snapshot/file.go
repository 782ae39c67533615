package snapshot

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/podstead/podstead/internal/shared/datadir"
)

// Read decodes the snapshot in a file.
func Read(path string, reader Release) (*Snapshot, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	s, err := Decode(file, reader)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be restored: %w", path, err)
	}
	return s, nil
}

// Write makes a file for its owner alone, in one step. All that it replaces is an earlier snapshot or an empty file.
func (s *Snapshot) Write(path string) error {
	if err := replaceable(path); err != nil {
		return err
	}
	dir := filepath.Dir(path)
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(dir), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	defer func() { _ = pending.Cleanup() }()
	if err := s.Encode(pending); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	if err := pending.CloseAtomicallyReplace(); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return datadir.Sync(dir)
}

func replaceable(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is a directory, link or device: give the name of a file to write", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	if err == nil && !strings.HasPrefix(magic, string(start)) {
		return fmt.Errorf("%s exists and is not a Podstead snapshot: give another name, or remove it", path)
	}
	return err
}
