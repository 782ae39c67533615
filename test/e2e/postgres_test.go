package e2e

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

const (
	adminPassword    = "only-main-knows-this"
	exporterPassword = "only-the-exporter-knows-this"
)

func TestPostgresAndItsExporter(t *testing.T) {
	ns, _ := begin(t)
	applySecret(ns, "postgres-admin", "password", adminPassword)
	applySecret(ns, "postgres-exporter", "dsn", exporterDSN("exporter"))
	applyExample(t, ns, "secretclass.yaml")
	deleteClassLater(t, ns, "internal")
	deleteClassLater(t, ns, "per-instance")
	applyExample(t, ns, "postgres.yaml", "size: 2Gi", "size: 512Mi",
		"docker.io/library/postgres:17", ns.Cluster.Image(t, "postgres:debian", images.Postgres),
		"quay.io/prometheuscommunity/postgres-exporter:v0.17.1", ns.Cluster.Image(t, "postgres-exporter:debian", images.PostgresExporter))
	ns.AwaitWorkload("postgres")
	pod := ns.AwaitPod("postgres-0", cluster.Ready)
	db := findDatabase(t, ns, "postgres", "internal")
	ns.Eventually("the Service to lead to the database", db.connect)

	session := db.openSession(t)
	for _, role := range []string{"exporter", "successor"} {
		session("CREATE ROLE " + role + " LOGIN PASSWORD '" + exporterPassword + "' IN ROLE pg_monitor")
	}
	session("CREATE TABLE notes AS SELECT 'written before the pod was deleted' AS note")
	awaitMetric(ns, pod, "pg_up 1")
	expectContainersApart(t, ns, pod)

	backend := session("SELECT pg_backend_pid()")
	stop := keepTrying(t, "a new connection through the Service", db.connect)
	rotateExporter(t, ns, pod, session)
	renewCertificate(t, ns, db)
	stop()
	expect(t, "the session's backend", session("SELECT pg_backend_pid()"), backend)
	expectUndisturbed(t, ns, pod)
	expect(t, "the exporter's restarts", cluster.ContainerStatus(ns.AwaitPod(pod.Name, cluster.Ready), "exporter").RestartCount, 1)

	applyExample(t, ns, "secretclass.yaml")
	ns.Delete(pod.Name, &corev1.Pod{})
	pod = ns.AwaitPod(pod.Name, cluster.Ready)
	ns.Eventually("the Service to lead to the new pod", db.connect)
	expect(t, "the row", db.openSession(t)("SELECT note FROM notes"), "written before the pod was deleted")
	awaitMetric(ns, pod, "pg_up 1")
	if logs := ns.Logs(pod.Name, "main"); !strings.Contains(logs, "database system was shut down at") {
		t.Errorf("the deleted pod's database was not shut down cleanly:\n%s", logs)
	}
}

// applyExample applies a file of examples/, given pairs of an image and its replacement.
func applyExample(t *testing.T, ns *cluster.Namespace, name string, swaps ...string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(cluster.SourceDir(t), "examples", name))
	check(t, err)
	ns.Apply("%s", strings.NewReplacer(swaps...).Replace(string(text)))
}

func applySecret(ns *cluster.Namespace, name, key, value string) {
	ns.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {%s: %q}}`, name, key, value)
}

func exporterDSN(role string) string {
	return "postgresql://" + role + ":" + exporterPassword + "@127.0.0.1/postgres?sslmode=disable"
}

func expectContainersApart(t *testing.T, ns *cluster.Namespace, pod *corev1.Pod) {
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
}

// rotateExporter moves the exporter to another role, and then takes the old one away.
func rotateExporter(t *testing.T, ns *cluster.Namespace, pod *corev1.Pod, session func(string) string) {
	old, changed := cluster.ContainerStatus(pod, "exporter").ContainerID, time.Now()
	applySecret(ns, "postgres-exporter", "dsn", exporterDSN("successor"))
	ns.AwaitPod(pod.Name, func(pod *corev1.Pod) error {
		if status := cluster.ContainerStatus(pod, "exporter"); status.ContainerID == old || status.State.Running == nil {
			return errors.New("its exporter has not restarted")
		}
		return nil
	})
	t.Logf("the exporter ran again %s after its Secret changed", time.Since(changed).Round(time.Millisecond))
	expect(t, "the exporter's variable", ns.Exec(pod.Name, "exporter", "sh", "-c", `echo "$DATA_SOURCE_NAME"`), exporterDSN("successor"))
	session("DROP ROLE exporter")
	awaitMetric(ns, pod, "pg_up 1")
}

// renewCertificate shortens the class's certificates, and sees the first of them served and then renewed.
func renewCertificate(t *testing.T, ns *cluster.Namespace, db database) {
	served, err := db.certificate(t.Context())
	check(t, err)
	changeAutoTLS(t, ns, "internal", `{"maxLifetime": "1m"}`)
	for _, what := range []string{"a short-lived certificate", "its renewal"} {
		var next *x509.Certificate
		ns.Eventually("PostgreSQL to serve "+what, func(ctx context.Context) (err error) {
			if next, err = db.certificate(ctx); err == nil && next.Equal(served) {
				return fmt.Errorf("it serves the one that expires at %s", served.NotAfter)
			}
			return err
		})
		if served = next; time.Until(served.NotAfter) > time.Minute {
			t.Errorf("%s lasts until %s, which is longer than the class allows", what, served.NotAfter)
		}
	}
	check(t, db.connect(t.Context()))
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
