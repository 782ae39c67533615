package images

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/podstead/podstead/test/framework/isolate"
)

// Etcd returns Debian's etcd and etcdctl on top of busybox.
func Etcd(t testing.TB) v1.Image {
	t.Helper()
	return Busybox(t, Installed(t, packaged(t, "etcd"), packaged(t, "etcdctl")), backupTools(t))
}

// Redis returns Debian's Redis, which is also Sentinel, on top of busybox. The shell is Debian's, as in the official image.
func Redis(t testing.TB) v1.Image {
	t.Helper()
	return Busybox(t, Installed(t, packaged(t, "redis-server"), packaged(t, "redis-cli"), packaged(t, "redis-check-rdb"), packaged(t, "flock"), packaged(t, "sh")), backupTools(t))
}

// Patroni returns Debian's Patroni and PostgreSQL on top of busybox, with the user postgres (999).
func Patroni(t testing.TB) v1.Image {
	t.Helper()
	bin := PostgresPrograms(t)
	home := filepath.Dir(bin)
	paths := []string{
		packaged(t, "patroni"), packaged(t, "patronictl"), packaged(t, "python3"), "/usr/lib/locale/C.utf8",
		strings.Replace(home, "/lib/", "/share/", 1), home + "/lib/plpgsql.so", home + "/lib/dict_snowball.so", home + "/lib/libpqwalreceiver.so",
	}
	for _, program := range []string{"postgres", "initdb", "psql", "pg_ctl", "pg_isready", "pg_basebackup", "pg_controldata", "pg_rewind", "pg_waldump", "pg_verifybackup"} {
		paths = append(paths, filepath.Join(bin, program))
	}
	python, err := filepath.EvalSymlinks("/usr/bin/python3")
	check(t, err)
	library, err := filepath.Glob("/usr/lib/" + filepath.Base(python) + "/*")
	check(t, err)
	for _, path := range library {
		if name := filepath.Base(path); name != "test" && !strings.HasPrefix(name, "config-") {
			paths = append(paths, path)
		}
	}
	for _, module := range []string{"patroni", "cdiff", "click", "dateutil", "pkg_resources", "prettytable", "psutil", "psycopg2", "six", "urllib3", "wcwidth", "yaml"} {
		found, err := filepath.Glob("/usr/lib/python3/dist-packages/" + module + "*")
		check(t, err)
		paths = append(paths, found...)
	}
	files := installedFiles(t, paths...)
	for i, file := range files {
		// Byte code holds its source's time, which is zero in a layer. If they differed, each start would compile it all.
		if strings.HasSuffix(file.Path, ".pyc") {
			files[i].Content = file.Content[:8] + "\x00\x00\x00\x00" + file.Content[12:]
		}
	}
	return New(t, v1.Config{Env: []string{"PATH=" + bin + ":/usr/bin:/bin"}}, BusyboxLayer(t), Layer(t, files...), backupTools(t),
		Layer(t, File{Path: "/etc/passwd", Content: "root:x:0:0::/root:/bin/sh\npostgres:x:999:999::/var/lib/postgresql:/bin/sh\n"}))
}

// PostgresBackup is Postgres with what its example's Jobs need.
func PostgresBackup(t testing.TB) v1.Image {
	t.Helper()
	bin := PostgresPrograms(t)
	image, err := mutate.AppendLayers(Postgres(t), Installed(t, bin+"/pg_dumpall", bin+"/pg_dump", bin+"/vacuumdb"), backupTools(t))
	check(t, err)
	return image
}

// backupTools are restic, and Debian's own builds of the utilities that the examples' backups rest on.
func backupTools(t testing.TB) v1.Layer {
	t.Helper()
	var paths []string
	for _, program := range []string{"restic", "bash", "timeout", "tar", "awk", "sync"} {
		paths = append(paths, packaged(t, program))
	}
	return Installed(t, paths...)
}

// packaged is the path of a program from Debian, whatever else PATH has of that name.
func packaged(t testing.TB, program string) string {
	t.Helper()
	path := "/usr/bin/" + program
	if _, err := os.Stat(path); err != nil {
		isolate.Skip(t, program+" is not installed; `make test-databases` installs it")
	}
	return path
}
