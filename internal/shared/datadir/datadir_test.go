package datadir_test

import (
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/renameio/v2"

	"github.com/podstead/podstead/internal/shared/datadir"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCreateJudgesADirectoryByItsContents(t *testing.T) {
	for name, c := range map[string]struct{ file, content, refusal string }{
		"a new file system":          {"lost+found", "", ""},
		"an interrupted first start": {".format1234", "pods", ""},
		"ours":                       {"format", "podstead 1\n", ""},
		"someone else's":             {"PG_VERSION", "17\n", "not a Podstead data directory"},
		"someone else's format":      {"format", "1\n", "not a Podstead data directory"},
		"a newer release's":          {"format", "podstead 3\n", "use the newer Podstead"},
	} {
		t.Run(name, func(t *testing.T) {
			path := t.TempDir()
			check(t, os.WriteFile(filepath.Join(path, c.file), []byte(c.content), 0o600))
			_, err := datadir.Create(path)
			if c.refusal == "" {
				check(t, err)
				_, err = datadir.Open(path)
				check(t, err)
				return
			}
			if err == nil || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("got %v, want %q", err, c.refusal)
			}
			entries, _ := os.ReadDir(path)
			content, _ := os.ReadFile(filepath.Join(path, c.file))
			if len(entries) != 1 || string(content) != c.content {
				t.Errorf("the refused directory now holds %v, and %s holds %q", entries, c.file, content)
			}
		})
	}
}

func TestNewDirectoryIsPrivateEvenWithATrailingSlash(t *testing.T) {
	dir, err := datadir.Create(t.TempDir() + "/parent/data/")
	check(t, err)
	info, err := os.Stat(string(dir))
	check(t, err)
	if info.Mode().Perm() != 0o700 {
		t.Errorf("its mode is %s", info.Mode())
	}
}

func TestNewDiskMayBeMountedForVolumesBeforehand(t *testing.T) {
	holding := func(name string) string {
		path := t.TempDir()
		check(t, os.MkdirAll(filepath.Join(path, "volumes", name), 0o755))
		check(t, os.Chmod(filepath.Join(path, "volumes"), 0o755))
		return path
	}
	dir, err := datadir.Create(holding("lost+found"))
	check(t, err)
	info, err := os.Stat(dir.Volumes())
	check(t, err)
	if info.Mode().Perm() != 0o700 {
		t.Errorf("the volumes are behind the mode %s", info.Mode())
	}
	check(t, datadir.Restore(holding("lost+found"), nil, func(d datadir.Dir) error { return os.Mkdir(d.Etcd(), 0o700) }))
	if _, err := datadir.Create(holding("pvc-1")); err == nil {
		t.Error("a directory with someone's volumes was taken for a new one")
	}
}

func TestOpenCreatesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "typo")
	if _, err := datadir.Open(path); err == nil {
		t.Error("a missing directory was opened")
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the directory was created")
	}
}

func TestFixedSettingMayBeRepeatedOrLeftOutButNotChanged(t *testing.T) {
	dir, err := datadir.Create(t.TempDir())
	check(t, err)
	want := datadir.Settings{ServiceCIDR: netip.MustParsePrefix("10.50.0.0/24")}
	check(t, dir.SaveSettings(want))
	for _, asked := range []datadir.Settings{{}, want, {NodeName: "first"}} {
		if got, err := dir.Settings(asked); got != want || err != nil {
			t.Errorf("asking for %v: got %v, %v", asked, got, err)
		}
	}
	want.NodeName = "first"
	check(t, dir.SaveSettings(want))
	for flag, asked := range map[string]datadir.Settings{
		"--service-cidr": {ServiceCIDR: netip.MustParsePrefix("10.50.0.0/16")},
		"--node-name":    {NodeName: "second"},
	} {
		if _, err := dir.Settings(asked); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("changing %s: got %v", flag, err)
		}
	}
}

func TestLockHoldsUnderEverySpellingUntilReleased(t *testing.T) {
	t.Chdir(t.TempDir())
	dir, err := datadir.Create("data")
	check(t, err)
	check(t, os.Symlink("data", "link"))
	alias, err := datadir.Open("link")
	check(t, err)
	if alias != dir || !filepath.IsAbs(string(dir)) {
		t.Errorf("one directory is both %s and %s", dir, alias)
	}
	release, err := dir.Lock()
	check(t, err)
	if _, err := alias.Lock(); err == nil {
		t.Fatal("it was locked twice")
	}
	release()
	release, err = alias.Lock()
	check(t, err)
	release()
}

func TestLockWaitsForAHolderThatIsAboutToUnlock(t *testing.T) {
	dir, err := datadir.Create(t.TempDir())
	check(t, err)
	synctest.Test(t, func(t *testing.T) {
		release, err := dir.Lock()
		check(t, err)
		time.AfterFunc(time.Second, release)
		next, err := dir.Lock()
		check(t, err)
		next()
	})
}

func TestAWriteClearsAwayWhatAKilledOneLeft(t *testing.T) {
	dir := t.TempDir()
	path, bystander := filepath.Join(dir, "admin.pem"), filepath.Join(dir, ".admin.pem.swp")
	killed, err := renameio.NewPendingFile(path, renameio.WithTempDir(dir))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(killed.Close(), os.WriteFile(bystander, nil, 0o600), datadir.WriteFile(path, nil)); err != nil {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "*")); !slices.Equal(left, []string{bystander, path}) {
		t.Errorf("the directory has %v", left)
	}
}
