package snapshot

import (
	"bytes"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var current = Release{Podstead: "v0.3.1", Kubernetes: "v1.37.2", DataDirFormat: 1}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sample() *Snapshot {
	return &Snapshot{
		Taken: time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC), Release: current, VolumesDir: "/var/lib/podstead/volumes",
		Files:    map[string][]byte{"pki/ca.key": []byte("key"), "settings.json": []byte("{}")},
		Revision: 42, Objects: map[string][]byte{"/registry/secrets/default/a": {0, 255}},
	}
}

func encode(t *testing.T, s *Snapshot) []byte {
	t.Helper()
	var file bytes.Buffer
	check(t, s.Encode(&file))
	return file.Bytes()
}

// People keep snapshots for years, so this file is never made anew.
func TestFirstFormatStaysReadable(t *testing.T) {
	body, err := base64.StdEncoding.DecodeString(`
H4sIAAAAAAACAzWOy2rDQAxF/0VrZ17uC0MXhdJ1FyWL7mRbCRNPPGUkG0Lwv0cTUtDq3IfuFQQnmqGD4MLLzrU753986JzT+4UGCiVCJuiu8JdHFsJRzasz
rfEqT0tPZSYhrtSb9tUExSMKfsbylcsZBTq/NbDmtJyJlarTrlhsir3977QPWbOHmGqb/puiHdBMdNEEhv2zikwicT6yOXGuq6l177DVmWvkWNFTaCD3Jxrk
XmILHSNLuVimoZCwHemASxKLGv/4ftP4dgP1embbBgEAAA==`)
	check(t, err)
	got, err := Decode(strings.NewReader("podstead snapshot 1\n214 sha256:33002ce3679583b05847d18a0b0ade3a06a35489de383cde9d73eae4772c9c7b\n"+string(body)), current)
	check(t, err)
	if diff := cmp.Diff(sample(), got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryTruncationAndEveryChangedByteIsRefused(t *testing.T) {
	file := encode(t, sample())
	for i := range file {
		if _, err := Decode(bytes.NewReader(file[:i]), current); !errors.Is(err, errTruncated) {
			t.Errorf("the first %d bytes: got %v", i, err)
		}
		changed := slices.Clone(file)
		changed[i] ^= 1
		if _, err := Decode(bytes.NewReader(changed), current); err == nil {
			t.Errorf("a change in byte %d went unnoticed", i)
		}
	}
	if _, err := Decode(bytes.NewReader(append(file, 0)), current); !errors.Is(err, errDamaged) {
		t.Errorf("with a byte appended: got %v", err)
	}
}

func TestFileIsJudgedByWhatWroteIt(t *testing.T) {
	changed := func(change func(*Snapshot)) string {
		s := sample()
		change(s)
		return string(encode(t, s))
	}
	for name, c := range map[string]struct{ file, refusal string }{
		"a manifest":              {"apiVersion: v1\nkind: List\nitems: []\n", "not a Podstead snapshot"},
		"a format file":           {"podstead 1\n", "not a Podstead snapshot"},
		"a newer format":          {"podstead snapshot 2\nanything", "newer Podstead"},
		"a newer data directory":  {changed(func(s *Snapshot) { s.Release.DataDirFormat++ }), "newer Podstead"},
		"a newer Kubernetes":      {changed(func(s *Snapshot) { s.Release.Kubernetes = "v1.38.0" }), "v1.38.0"},
		"a newer Podstead":        {changed(func(s *Snapshot) { s.Release.Podstead = "v0.10.0" }), "v0.10.0"},
		"a newer patch":           {changed(func(s *Snapshot) { s.Release.Podstead, s.Release.Kubernetes = "v0.3.9", "v1.37.9" }), ""},
		"an older release":        {changed(func(s *Snapshot) { s.Release.Podstead, s.Release.Kubernetes = "v0.1.0", "v1.36.0" }), ""},
		"a development build":     {changed(func(s *Snapshot) { s.Release.Podstead = "(devel)" }), ""},
		"a file out of its place": {changed(func(s *Snapshot) { s.Files["pki/../format"] = nil }), "no key or setting"},
	} {
		_, err := Decode(strings.NewReader(c.file), current)
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got %v, want %q", name, err, c.refusal)
		}
	}
}

func TestWriteIsPrivateAndReplacesOnlyASnapshot(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("earlier", encode(t, &Snapshot{}), 0o644))
	check(t, os.WriteFile("empty", nil, 0o644))
	for _, name := range []string{"new", "earlier", "empty"} {
		check(t, sample().Write(name))
		got, err := Read(name, current)
		check(t, err)
		info, err := os.Stat(name)
		check(t, err)
		if diff := cmp.Diff(sample(), got); diff != "" || info.Mode() != 0o600 {
			t.Errorf("%s has mode %s\n%s", name, info.Mode(), diff)
		}
	}
	check(t, os.WriteFile("workload.yaml", []byte("kind: Workload\n"), 0o644))
	check(t, os.Symlink("new", "link"))
	for _, name := range []string{"workload.yaml", "link", ".", "missing/new"} {
		if err := sample().Write(name); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("writing %s: got %v", name, err)
		}
	}
	left, err := filepath.Glob("*")
	check(t, err)
	if kept, _ := os.ReadFile("workload.yaml"); string(kept) != "kind: Workload\n" || len(left) != 5 {
		t.Errorf("the directory holds %v, and workload.yaml %q", left, kept)
	}
}

func TestRevisionGrowsWithEachRestoreWhateverTheClock(t *testing.T) {
	s := sample()
	const busyDay = 24 * 60 * 60 * 10_000
	first, second := s.RestoredRevision(s.Taken), s.RestoredRevision(s.Taken.Add(24*time.Hour))
	if first <= s.Revision+busyDay || second <= first+busyDay {
		t.Errorf("from %d, restores a day apart start at %d and %d", s.Revision, first, second)
	}
	s.Revision = second
	if third := s.RestoredRevision(time.Unix(0, 0)); third <= second+busyDay {
		t.Errorf("from %d, a host without a clock starts at %d", second, third)
	}
}
