package databases

import (
	"strings"

	"github.com/podstead/podstead/test/framework/images"
)

// postgres is the single instance in postgres.yaml. Only its backups are tested here.
type postgres struct{ postgresql }

func (*postgres) prepare(f *fixture) {
	f.Apply("%s", f.read("secretclass.yaml"))
	f.Apply("%s", f.read("postgres-backup", "scripts.yaml"))
	f.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: postgres-exporter}, stringData: {dsn: "postgresql://app:app@127.0.0.1/postgres?sslmode=disable"}}`)
	f.setPassword("postgres-admin", "first")
}

func (*postgres) manifest(f *fixture) string {
	return strings.NewReplacer(
		"docker.io/library/postgres:17", f.Cluster.Image(f.t, "postgres:debian", images.Postgres),
		"quay.io/prometheuscommunity/postgres-exporter:v0.17.1", f.Cluster.Image(f.t, "postgres-exporter:debian", images.PostgresExporter),
		"localhost/postgres-backup:17", f.newImage(),
	).Replace(f.read("postgres.yaml"))
}

func (*postgres) changePasswords(f *fixture) (expect func(*fixture)) {
	f.setPassword("postgres-admin", "later"+awkward)
	return func(f *fixture) { check(f.t, f.db.(*postgres).logIn(f, "postgres", "later"+awkward)) }
}
