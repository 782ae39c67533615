package faults

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

// postgres is a Workload of one instance, and the host's psql.
type postgres struct {
	program string
	pod     *corev1.Pod
}

func startPostgres(t *testing.T, ns *cluster.Namespace) *postgres {
	ns.Apply(`
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: postgres}
spec:
  image: %s
  memory: 256Mi
  cpu: 500m
  provides: {db: 5432}
  env: [{name: PGDATA, value: /data/pgdata}, {name: POSTGRES_PASSWORD, value: password}]
  hardening: {user: 999, group: 999, writablePaths: [/tmp, /var/run/postgresql]}
  probes:
    readiness: {tcpSocket: {port: 5432}, periodSeconds: 1, timeoutSeconds: 10}
  volumes: [{name: data, size: 320Mi, mountPath: /data}]
`, ns.Cluster.Image(t, "postgres:debian", images.Postgres))
	ns.AwaitWorkload("postgres")
	db := &postgres{filepath.Join(images.PostgresPrograms(t), "psql"), ns.AwaitPod("postgres-0", cluster.Ready)}
	ns.Eventually("a table", func(ctx context.Context) error {
		_, err := cluster.Output(db.psql(ctx, "CREATE TABLE IF NOT EXISTS numbers (n int PRIMARY KEY, padding text)"))
		return err
	})
	return db
}

func (db *postgres) psql(ctx context.Context, sql string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, db.program, "--no-psqlrc", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1", "--command", sql)
	cmd.Env = append(os.Environ(), "PGHOST="+db.pod.Status.PodIP, "PGUSER=postgres", "PGPASSWORD=password")
	return cmd
}

// keepWriting commits rising numbers, each on a new connection, so that the server must also fork and allocate.
// It never tries again: a write that fails, fails the test.
func (db *postgres) keepWriting(t *testing.T) (stop func() (written int)) {
	stopping, end := context.WithCancel(t.Context())
	done := make(chan struct{})
	var written int
	var slowest time.Duration
	go func() {
		defer close(done)
		for tick := time.Tick(20 * time.Millisecond); stopping.Err() == nil; <-tick {
			ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
			began := time.Now()
			_, err := cluster.Output(db.psql(ctx, fmt.Sprintf("INSERT INTO numbers VALUES (%d, repeat('x', 1000))", written+1)))
			if cancel(); err != nil {
				t.Errorf("write %d failed: %v", written+1, err)
				return
			}
			written, slowest = written+1, max(slowest, time.Since(began))
		}
	}()
	t.Cleanup(func() { <-done })
	return func() int {
		end()
		<-done
		t.Logf("%d writes, the slowest in %s", written, slowest.Round(time.Millisecond))
		if written < 10 {
			t.Error("that is too few to show anything")
		}
		return written
	}
}

func (db *postgres) expectRows(t *testing.T, ns *cluster.Namespace, written int) {
	var got string
	ns.Eventually("the database to answer", func(ctx context.Context) (err error) {
		got, err = cluster.Output(db.psql(ctx, fmt.Sprint("SELECT count(*) FROM numbers WHERE n <= ", written)))
		return err
	})
	if strings.TrimSpace(got) != fmt.Sprint(written) {
		t.Errorf("it has %s of the %d rows that it acknowledged", got, written)
	}
}
