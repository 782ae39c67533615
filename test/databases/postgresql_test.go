package databases

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/images"
)

func TestPostgreSQL(t *testing.T) { run(t, installPostgreSQL(t)) }

func BenchmarkPostgreSQL(b *testing.B) { measure(b, installPostgreSQL(b)) }

func installPostgreSQL(t testing.TB) *fixture {
	return install(t, "postgresql", images.Patroni, &postgresql{})
}

// awkward ends each new password, to catch a script that does not quote it.
const awkward = ` '"\$x: #`

type postgresql struct{ psql, host, roots string }

func (*postgresql) prepare(f *fixture) {
	f.Apply("%s", f.read("secretclass.yaml"))
	f.setPassword("postgresql-superuser", "first-superuser")
	f.setPassword("postgresql-replication", "first-replication")
	f.setPassword("postgresql-api", "first-api")
}

func (p *postgresql) initialize(f *fixture) {
	leader := f.settle()
	p.psql, p.host, p.roots = filepath.Join(images.PostgresPrograms(f.t), "psql"), f.service()+"."+f.Name+".svc", filepath.Join(f.t.TempDir(), "ca.crt")
	var trust corev1.ConfigMap
	f.Eventually("the CA to be published", func(ctx context.Context) error { return f.Get(ctx, "internal-trust", &trust) })
	check(f.t, os.WriteFile(p.roots, []byte(trust.Data["ca.crt"]), 0o600))
	if f.workload().Spec.RestoreFrom == "" {
		f.sql(leader, "CREATE ROLE app LOGIN PASSWORD 'app'; CREATE TABLE writes (n int PRIMARY KEY); GRANT ALL ON writes TO app")
	}
}

// asSuperuser runs its argument in an instance of either example.
const asSuperuser = `PGPASSWORD=$POSTGRES_PASSWORD psql -Atc "$0"`

func (f *fixture) sql(instance, statement string) string {
	f.t.Helper()
	return f.Exec(instance, "main", "sh", "-c", asSuperuser, statement)
}

// lag stops the process that replays, since Patroni would undo pg_wal_replay_pause.
func (*postgresql) lag(f *fixture, follower string) (resume func()) {
	pid := f.sql(follower, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'startup'")
	f.Exec(follower, "main", "kill", "-STOP", pid)
	return func() { f.Exec(follower, "main", "kill", "-CONT", pid) }
}

func (*postgresql) changePasswords(f *fixture) (expect func(*fixture)) {
	for _, grant := range []string{"superuser", "replication", "api"} {
		f.setPassword("postgresql-"+grant, "later"+awkward)
	}
	return func(f *fixture) {
		for _, role := range []string{"postgres", "replicator"} {
			check(f.t, f.db.(*postgresql).logIn(f, role, "later"+awkward))
		}
	}
}

func (*postgresql) term(f *fixture, leader string) int {
	timeline, err := strconv.ParseInt(f.Exec(leader, "main", "psql", "-Atc", "SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8)"), 16, 0)
	check(f.t, err)
	return int(timeline)
}

// members are the leader, and the replicas that stream from it and that Patroni would promote.
func (*postgresql) members(ctx context.Context, f *fixture, leader string) ([]string, error) {
	var state corev1.ConfigMap
	if err := f.Get(ctx, f.name+"-sync", &state); err != nil {
		return nil, err
	}
	replicas, err := f.TryExec(ctx, leader, "main", "psql", "-Atc", "SELECT application_name FROM pg_stat_replication WHERE sync_state = 'sync'")
	unlisted := func(name string) bool {
		return !slices.Contains(strings.Split(state.Annotations["sync_standby"], ","), name)
	}
	return append(slices.DeleteFunc(strings.Fields(replicas), unlisted), leader), err
}

func (p *postgresql) rotate(f *fixture) {
	leader := f.settle()
	f.underWrites("new passwords", 0, func() {
		for role, grant := range map[string]string{"postgres": "superuser", "replicator": "replication"} {
			f.setPassword("postgresql-"+grant, "second-"+grant+awkward)
			for _, instance := range f.instances() {
				f.awaitFile(instance, "/"+grant+"/password", "second-"+grant+awkward)
			}
			check(f.t, p.logIn(f, role, "second-"+grant+awkward))
			if err := p.logIn(f, role, "first-"+grant); err == nil || !strings.Contains(err.Error(), "password authentication failed") {
				f.t.Errorf("the old password of %s was not refused: %v", role, err)
			}
		}
		f.setPassword("postgresql-api", "second-api"+awkward)
		for _, instance := range f.instances() {
			f.awaitFile(instance, "/api/password", "second-api"+awkward)
		}
		// A replica that is connected would never show that it has the wrong password.
		f.settle()
		f.Exec(leader, "main", "psql", "-c", "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_replication")
	})
}

func (*postgresql) identify(ctx context.Context, ip string) (string, bool, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+net.JoinHostPort(ip, "8008")+"/primary", nil)
	if err != nil {
		return "", false, err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", false, err
	}
	defer response.Body.Close()
	var state struct {
		Started string `json:"postmaster_start_time"`
	}
	err = json.NewDecoder(response.Body).Decode(&state)
	return state.Started, response.StatusCode == http.StatusOK, err
}

// usualRoute is a Service on the label that Patroni sets.
func (*postgresql) usualRoute(f *fixture) route { return inTurn(f.plainService(5432, "role: master")) }

func (p *postgresql) logIn(f *fixture, role, password string) error {
	open, err := p.dialAs(f.serviceIP, role, password)
	check(f.t, err)
	defer open.close()
	_, err = open.query(f.t.Context(), "SELECT 1")
	return err
}

func (p *postgresql) dial(_ context.Context, ip string) (session, error) {
	return p.dialAs(ip, "app", "app")
}

func (p *postgresql) dialAs(ip, role, password string) (s *psqlSession, err error) {
	s = &psqlSession{cmd: exec.Command(p.psql, "--no-psqlrc", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1")}
	s.cmd.Env = []string{
		"PGHOST=" + p.host, "PGHOSTADDR=" + ip, "PGDATABASE=postgres", "PGUSER=" + role, "PGPASSWORD=" + password,
		"PGSSLMODE=verify-full", "PGSSLROOTCERT=" + p.roots,
	}
	s.cmd.Stderr = &s.stderr
	if s.input, err = s.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	output, err := s.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.output = bufio.NewReader(output)
	return s, s.cmd.Start()
}

type psqlSession struct {
	cmd    *exec.Cmd
	input  io.Writer
	output *bufio.Reader
	stderr bytes.Buffer
}

// query is for a statement that prints one line.
func (s *psqlSession) query(ctx context.Context, sql string) (string, error) {
	defer context.AfterFunc(ctx, func() { _ = s.cmd.Process.Kill() })()
	_, _ = fmt.Fprintln(s.input, sql+";") // If psql has ended, the read says so.
	line, err := s.output.ReadString('\n')
	if err != nil {
		s.close()
		return "", errors.Join(err, ctx.Err(), errors.New(s.stderr.String()))
	}
	return strings.TrimSpace(line), nil
}

func (s *psqlSession) write(ctx context.Context, n int) error {
	_, err := s.query(ctx, fmt.Sprintf("INSERT INTO writes VALUES (%d)", n))
	return err
}

func (s *psqlSession) read(ctx context.Context) ([]string, error) {
	line, err := s.query(ctx, "SELECT string_agg(n::text, ' ') FROM writes")
	return strings.Fields(line), err
}

func (s *psqlSession) close() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
}
