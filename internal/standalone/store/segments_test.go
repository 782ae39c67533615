package store

import (
	"os"
	"testing"
)

func TestASegmentThatEtcdHasJustMadeIsNotReplaced(t *testing.T) {
	s, name := segments{dir: t.TempDir()}, nextSegments[0]
	if err := change(s.path(name), func(open *os.File) error {
		err := s.makeBlank(name)
		held, _ := open.Stat()
		if named, _ := os.Stat(s.path(name)); !os.SameFile(held, named) {
			t.Error("etcd's file has lost its name")
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
}
