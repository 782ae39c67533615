package e2e

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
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

// database is the administrator's way to PostgreSQL from the host: through
// the Service, with sslmode=verify-full against the published trust bundle.
type database struct {
	program, name, ip, rootsFile string
	roots                        *x509.CertPool
}

func findDatabase(t *testing.T, ns *cluster.Namespace, serviceName, class string) database {
	t.Helper()
	var service corev1.Service
	check(t, ns.Get(t.Context(), serviceName, &service))
	var bundle []byte
	ns.Eventually("the trust bundle", func(ctx context.Context) (err error) {
		bundle, err = publishedBundle(ctx, ns, class)
		return err
	})
	db := database{
		program: filepath.Join(images.PostgresPrograms(t), "psql"),
		name:    serviceName + "." + ns.Name + ".svc.cluster.local", ip: service.Spec.ClusterIP,
		rootsFile: filepath.Join(t.TempDir(), "ca.crt"), roots: x509.NewCertPool(),
	}
	db.roots.AppendCertsFromPEM(bundle)
	check(t, os.WriteFile(db.rootsFile, bundle, 0o600))
	return db
}

func (db database) psql(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, db.program, append([]string{"--no-psqlrc", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1"}, args...)...)
	cmd.Env = append(os.Environ(), "PGHOST="+db.name, "PGHOSTADDR="+db.ip, "PGPORT=5432", "PGUSER=postgres", "PGPASSWORD="+adminPassword,
		"PGSSLMODE=verify-full", "PGSSLROOTCERT="+db.rootsFile, "PGCONNECT_TIMEOUT=60")
	return cmd
}

// connect runs a query on a new connection.
func (db database) connect(ctx context.Context) error {
	_, err := cluster.Output(db.psql(ctx, "--command", "SELECT 1"))
	return err
}

// openSession starts a psql that lasts as long as the test. Each statement must print one line.
func (db database) openSession(t *testing.T) (query func(sql string) string) {
	t.Helper()
	cmd := db.psql(t.Context())
	input, err := cmd.StdinPipe()
	check(t, err)
	output, err := cmd.StdoutPipe()
	check(t, err)
	cmd.Stderr = t.Output()
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The end of the test has killed it.
	lines := bufio.NewReader(output)
	return func(sql string) string {
		t.Helper()
		defer time.AfterFunc(cluster.Timeout, func() { _ = cmd.Process.Kill() }).Stop()
		_, _ = fmt.Fprintln(input, sql+";") // If psql has ended, the read says so.
		line, err := lines.ReadString('\n')
		if err != nil {
			t.Fatalf("the session ended at %q: %v", sql, err)
		}
		return strings.TrimSpace(line)
	}
}

// certificate returns what the server shows to a new connection.
func (db database) certificate(ctx context.Context) (*x509.Certificate, error) {
	plain, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(db.ip, "5432"))
	if err != nil {
		return nil, err
	}
	conn := tls.Client(plain, &tls.Config{ServerName: db.name, RootCAs: db.roots})
	defer func() { _ = conn.Close() }()
	// The protocol's SSLRequest, which the server answers with one byte.
	if _, err := io.WriteString(plain, "\x00\x00\x00\x08\x04\xd2\x16\x2f"); err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(plain, make([]byte, 1)); err != nil {
		return nil, err
	}
	if err := conn.HandshakeContext(ctx); err != nil {
		return nil, err
	}
	return conn.ConnectionState().PeerCertificates[0], nil
}
