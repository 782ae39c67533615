package mnttab

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// fakeSystem is a System whose programs only keep the table. Its umount refuses a point that has a mount below it.
func fakeSystem(t *testing.T, table string) System {
	t.Helper()
	dir := t.TempDir()
	s := System{Table: filepath.Join(dir, "mnttab"), Mount: filepath.Join(dir, "mount"), Unmount: filepath.Join(dir, "umount")}
	const start = "#!/bin/sh\ntable=${0%/*}/mnttab\n"
	for path, text := range map[string]string{
		s.Table: table,
		s.Mount: start + `[ "$1" = -F ] && chmod 1777 "$4" && printf '%s\t%s\t%s\trw\t0\n' "$3" "$4" "$2" >>"$table"`,
		s.Unmount: start + `if grep -qF "	$1/" "$table"; then echo "umount: $1 busy"; exit 1; fi
			grep -vF "	$1	" "$table" >"$table.new"; mv "$table.new" "$table"`,
	} {
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func TestMemoryIsMountedOnceAndUnmountedWithItsPodAlone(t *testing.T) {
	pod := filepath.Join(t.TempDir(), "a pod")
	memory := filepath.Join(pod, "memory")
	others := "rpool\t/\tzfs\trw\t0\nswap\t" + pod + "2/memory\ttmpfs\trw\t0\n" + memory + "/v\t/zones/z/root/v\tlofs\tro\t0\n"
	s := fakeSystem(t, others)
	wantTable := func(want string) {
		t.Helper()
		if got, err := os.ReadFile(s.Table); err != nil || string(got) != want {
			t.Fatal(err, cmp.Diff(want, string(got)))
		}
	}
	for _, dir := range []string{memory, memory, memory + "/inner"} {
		if err := s.MountMemory(dir); err != nil {
			t.Fatal(err)
		}
	}
	wantTable(others + "swap\t" + memory + "\ttmpfs\trw\t0\nswap\t" + memory + "/inner\ttmpfs\trw\t0\n")
	if info, err := os.Stat(memory); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the mount is %v, %v", info, err)
	}
	if err := s.UnmountBelow(pod); err != nil {
		t.Fatal(err)
	}
	wantTable(others)
}

func TestABusyMountIsReportedInTheProgramsWords(t *testing.T) {
	s := fakeSystem(t, "swap\t/pod/a/b\ttmpfs\trw\t0\nswap\t/pod/a\ttmpfs\trw\t0\n")
	if err := s.UnmountBelow("/pod"); err == nil || !strings.Contains(err.Error(), "/pod/a busy") {
		t.Errorf("the error is %v", err)
	}
}
