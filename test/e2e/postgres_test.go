package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/testenv/cluster"
	"github.com/podstead/podstead/internal/testenv/images"
)

const (
	adminPassword    = "only-main-knows-this"
	exporterPassword = "only-the-exporter-knows-this"
)

const postgresWorkload = `
apiVersion: v1
kind: Secret
metadata: {name: postgres-admin}
stringData: {password: ` + adminPassword + `}
---
apiVersion: v1
kind: Secret
metadata: {name: postgres-exporter}
stringData: {dsn: "postgresql://exporter:` + exporterPassword + `@127.0.0.1/postgres?sslmode=disable"}
---
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: postgres}
spec:
  image: %s
  memory: 2Gi
  cpu: 500m
  provides: {db: 5432}
  env:
    - {name: PGDATA, value: /var/lib/postgresql/data/pgdata}
  hardening:
    user: 999
    group: 999
    writablePaths: [/tmp, /var/run/postgresql]
  probes:
    readiness:
      exec: {command: [pg_isready, -h, 127.0.0.1]}
  grants:
    - name: password
      secret: postgres-admin
      env: {POSTGRES_PASSWORD: password}
      rotation: {tolerates: ignore}
  volumes:
    - {name: data, size: 20Gi, mountPath: /var/lib/postgresql/data}
  sidecars:
    - name: exporter
      image: %s
      memory: 64Mi
      cpu: 10m
      provides: {metrics: 9187}
      hardening: {user: 65534, group: 65534}
      grants:
        - name: dsn
          secret: postgres-exporter
          env: {DATA_SOURCE_NAME: dsn}
`

func TestPostgresAndItsExporter(t *testing.T) {
	ns, _ := begin(t)
	ns.Apply(postgresWorkload,
		ns.Cluster.Image(t, "postgres:debian", images.Postgres),
		ns.Cluster.Image(t, "postgres-exporter:debian", images.PostgresExporter))
	ns.AwaitWorkload("postgres")
	pod := ns.AwaitPod("postgres-0", cluster.Ready)
	psql(t, pod, "CREATE ROLE exporter LOGIN PASSWORD '"+exporterPassword+"' IN ROLE pg_monitor")
	psql(t, pod, "CREATE TABLE notes (note text); INSERT INTO notes VALUES ('written before the pod was deleted')")
	awaitMetric(ns, pod, "pg_up 1")

	for _, container := range []struct{ name, user, limit, own, other string }{
		{"main", "999", "2147483648", adminPassword, exporterPassword},
		{"exporter", "65534", "67108864", exporterPassword, adminPassword},
	} {
		shell := func(script string, args ...string) string {
			return ns.Exec(pod.Name, container.name, append([]string{"sh", "-c", script, "sh"}, args...)...)
		}
		expect(t, container.name+"'s user", shell("id -u"), container.user)
		expect(t, container.name+"'s memory limit", shell(readMemoryLimit), container.limit)
		if shell(findText, container.own) == "" {
			t.Errorf("%s cannot find its own grant", container.name)
		}
		expect(t, "where "+container.name+" finds the other's grant", shell(findText, container.other), "")
		expectHardened(t, ns, pod.Name, container.name)
	}

	ns.Delete(pod.Name, &corev1.Pod{})
	pod = ns.AwaitPod(pod.Name, cluster.Ready)
	expect(t, "the row", psql(t, pod, "SELECT note FROM notes"), "written before the pod was deleted")
	awaitMetric(ns, pod, "pg_up 1")
	if logs := ns.Logs(pod.Name, "main"); !strings.Contains(logs, "database system was shut down at") {
		t.Errorf("the deleted pod's database was not shut down cleanly:\n%s", logs)
	}
}

// psql runs SQL from the host, as the administrator.
func psql(t *testing.T, pod *corev1.Pod, sql string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), filepath.Join(images.PostgresPrograms(t), "psql"),
		"--no-psqlrc", "--tuples-only", "--host", pod.Status.PodIP, "--port", "5432", "--username", "postgres", "--command", sql)
	cmd.Env = append(os.Environ(), "PGPASSWORD="+adminPassword, "PGCONNECT_TIMEOUT=60")
	out, err := cluster.Output(cmd)
	check(t, err)
	return out
}

func awaitMetric(ns *cluster.Namespace, pod *corev1.Pod, line string) {
	ns.Eventually("the exporter to report "+line, func(ctx context.Context) error {
		metrics, err := cluster.Fetch(ctx, pod.Status.PodIP, 9187, "/metrics")
		if err == nil && !strings.Contains(metrics, "\n"+line+"\n") {
			return fmt.Errorf("it is not among %d lines of metrics", strings.Count(metrics, "\n"))
		}
		return err
	})
}
