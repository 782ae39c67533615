package datadir_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podstead/podstead/internal/shared/datadir"
)

var identity = map[string][]byte{"settings.json": []byte("{}"), "pki/ca.key": []byte("key")}

func TestRestoredDirectoryIsRefusedUntilItIsWhole(t *testing.T) {
	path := t.TempDir()
	check(t, os.Mkdir(filepath.Join(path, "lost+found"), 0o700))
	check(t, datadir.Restore(path, identity, func(dir datadir.Dir) error {
		if _, err := datadir.Create(path); err == nil || !strings.Contains(err.Error(), "restore that has not finished") {
			t.Errorf("a start in mid-restore: got %v", err)
		}
		return os.Mkdir(dir.Etcd(), 0o700)
	}))
	dir, err := datadir.Open(path)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir.PKI(), ".admin.pem123"), []byte("half a renewal"), 0o600))
	got, err := dir.Identity()
	check(t, err)
	if diff := cmp.Diff(identity, got); diff != "" {
		t.Error(diff)
	}
	if err := datadir.Restore(path, nil, nil); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("restoring over it: got %v", err)
	}
}

func TestFailedRestoreLeavesThingsAsTheyWere(t *testing.T) {
	full := errors.New("no space left")
	parent := t.TempDir()
	for _, path := range []string{parent, filepath.Join(parent, "absent")} {
		err := datadir.Restore(path, identity, func(dir datadir.Dir) error {
			return errors.Join(full, os.MkdirAll(filepath.Join(dir.Etcd(), "member"), 0o700), os.Mkdir(dir.Run(), 0o700))
		})
		left, readErr := os.ReadDir(parent)
		if !errors.Is(err, full) || readErr != nil || len(left) > 0 {
			t.Errorf("restoring to %s: got %v, and %v is left (%v)", path, err, left, readErr)
		}
	}
}
