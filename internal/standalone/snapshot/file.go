package snapshot

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"filippo.io/age"
	"github.com/google/renameio/v2"

	"github.com/podstead/podstead/internal/shared/datadir"
)

// Read decodes the snapshot in a file. One that is encrypted needs an identity.
func Read(path string, reader Release, identities ...age.Identity) (*Snapshot, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var s *Snapshot
	content, err := decrypted(file, identities)
	if err == nil {
		s, err = Decode(content, reader)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be restored: %w", path, err)
	}
	return s, nil
}

// Write makes a file for its owner alone, in one step. All that it replaces is an earlier snapshot or an empty file.
// With recipients, nothing reaches the disk unencrypted.
func (s *Snapshot) Write(path string, recipients ...age.Recipient) error {
	if err := replaceable(path, len(recipients) > 0); err != nil {
		return err
	}
	dir := filepath.Dir(path)
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(dir), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	defer func() { _ = pending.Cleanup() }()
	if err := s.encodeFor(pending, recipients); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	if err := pending.CloseAtomicallyReplace(); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return datadir.Sync(dir)
}

func replaceable(path string, encrypting bool) error {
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
	start, err := io.ReadAll(io.LimitReader(file, 64))
	switch encrypted := isEncryptedSnapshot(string(start)); {
	case err != nil:
		return err
	case encrypted && !encrypting:
		return fmt.Errorf("%s is an encrypted snapshot, and this one would not be: give --recipient, or another name", path)
	case !encrypted && !strings.HasPrefix(magic, string(start[:min(len(start), len(magic))])):
		return fmt.Errorf("%s exists and is not a Podstead snapshot: give another name, or remove it", path)
	}
	return nil
}
