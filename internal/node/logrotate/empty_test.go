package logrotate

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestEmptyLeavesOnlyAnEmptyLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	if err := Empty(path); err != nil {
		t.Errorf("a missing log: %v", err)
	}
	for _, suffix := range []string{"", ".1", ".next", ".new", ".tmp"} {
		if err := os.WriteFile(path+suffix, []byte("line\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := Empty(path); err != nil {
		t.Fatal(err)
	}
	left, _ := filepath.Glob(path + "*")
	if content, _ := os.ReadFile(path); len(content) > 0 || !slices.Equal(left, []string{path}) {
		t.Errorf("the log holds %q, and the files are %v", content, left)
	}
}
