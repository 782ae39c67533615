package isolate

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// Confine bounds the memory and the threads of a test that has a private host of its own, with all
// that it starts from now on.
func Confine(t testing.TB, memory, threads int64) {
	t.Helper()
	if owner := os.Getenv(ownerVar); owner == "" || owner == wholePackage {
		t.Fatal("only a test in a private host of its own can be confined")
	}
	limits := map[string]int64{"memory/confined/memory.limit_in_bytes": memory, "pids/confined/pids.max": threads}
	if unifiedCgroups() {
		limits = map[string]int64{"confined/memory.max": memory, "confined/pids.max": threads}
	}
	for file, limit := range limits {
		file = filepath.Join(cgroupRoot, file)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, strconv.AppendInt(nil, limit, 10), 0); err != nil {
			t.Fatal(err)
		}
		if err := join(filepath.Dir(file)); err != nil {
			t.Fatal(err)
		}
	}
}
