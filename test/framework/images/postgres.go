package images

import (
	"path/filepath"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/podstead/podstead/test/framework/isolate"
)

const postgresEntrypoint = `#!/bin/sh
set -e
if [ ! -e "$PGDATA/PG_VERSION" ]; then
	echo "$POSTGRES_PASSWORD" >/tmp/password
	initdb --no-sync --auth=scram-sha-256 --pwfile=/tmp/password
	rm /tmp/password
	echo "host all all all scram-sha-256" >>"$PGDATA/pg_hba.conf"
fi
# Mounting with an fsGroup may loosen the directory beyond what the server accepts.
chmod 700 "$PGDATA"
exec postgres -c 'listen_addresses=*' -c jit=off "$@"
`

// PostgresPrograms returns the directory that holds Debian's postgres and psql.
func PostgresPrograms(t testing.TB) string {
	t.Helper()
	servers, err := filepath.Glob("/usr/lib/postgresql/*/bin/postgres")
	check(t, err)
	if len(servers) == 0 {
		isolate.Skip(t, "postgresql is not installed; `make test` installs it")
	}
	return filepath.Dir(servers[len(servers)-1])
}

// Postgres returns Debian's PostgreSQL in an image that is used like the official one:
// by user 999, with PGDATA and POSTGRES_PASSWORD, and with the server's flags as arguments.
func Postgres(t testing.TB) v1.Image {
	t.Helper()
	bin := PostgresPrograms(t)
	home := filepath.Dir(bin)
	return New(t,
		v1.Config{Entrypoint: []string{"/entrypoint"}, Env: []string{"PATH=" + bin + ":/usr/bin:/bin"}, StopSignal: "SIGINT"},
		BusyboxLayer(t),
		Installed(t, bin+"/postgres", bin+"/initdb", bin+"/pg_ctl", bin+"/pg_isready", bin+"/psql",
			home+"/lib/plpgsql.so", home+"/lib/dict_snowball.so", strings.Replace(home, "/lib/", "/share/", 1)),
		Layer(t,
			File{Path: "/entrypoint", Content: postgresEntrypoint, Mode: 0o755},
			File{Path: "/etc/passwd", Content: "root:x:0:0::/root:/bin/sh\npostgres:x:999:999::/var/lib/postgresql:/bin/sh\n"},
			File{Path: "/var/run", Link: "../run"},
			File{Path: "/run/postgresql/", UID: 999, GID: 999},
		))
}

// PostgresExporter returns Debian's prometheus-postgres-exporter on top of busybox.
func PostgresExporter(t testing.TB) v1.Image {
	t.Helper()
	exporter := isolate.Need(t, "prometheus-postgres-exporter")
	return New(t, v1.Config{Entrypoint: []string{exporter}, User: "nobody"}, BusyboxLayer(t), Installed(t, exporter))
}
