// Package standalone tests how the built podstead command starts, stops and refuses.
package standalone

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/podstead/podstead/test/framework/cluster"
)

const (
	readyLine = "Podstead is ready"
	nobody    = 65534
)

func TestMain(m *testing.M) { cluster.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A user runs podstead with a home and an environment of its own.
type user struct {
	uid       uint32
	home, dir string
	env       []string
}

func newUser(t *testing.T, uid uint32) *user {
	t.Helper()
	// The private host's /run, unlike its temporary directory, is open to every user.
	home, err := os.MkdirTemp("/run", "home")
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(home)) })
	check(t, os.Chown(home, int(uid), int(uid)))
	dir := filepath.Join(home, strings.Repeat("long, with: ", 10), "data")
	return &user{uid, home, dir, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "PODSTEAD_DATA_DIR=" + dir}}
}

// write makes a file and returns its path, which may be given relative to the user's home.
func (u *user) write(t *testing.T, path, content string) string {
	t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(u.home, path)
	}
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func (u *user) kubeconfig() string { return filepath.Join(u.dir, "kubeconfig") }

func (u *user) config(t *testing.T) *rest.Config {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", u.kubeconfig())
	check(t, err)
	return config
}

func client(t *testing.T, config *rest.Config) kubernetes.Interface {
	t.Helper()
	clientset, err := kubernetes.NewForConfig(config)
	check(t, err)
	return clientset
}

type process struct {
	cmd            *exec.Cmd
	stdout, stderr output
	ended          context.Context
}

// output is the file that a stream goes to.
type output struct{ *os.File }

func (o output) String() string {
	content, _ := os.ReadFile(o.Name())
	return string(content)
}

func (u *user) start(t *testing.T, args ...string) *process {
	t.Helper()
	// By descriptor, since the checkout may be in a directory that only root can enter.
	binary, err := os.Open(cluster.Binary(t))
	check(t, err)
	p := &process{cmd: exec.Command("/proc/self/fd/3", args...)}
	for _, stream := range []*output{&p.stdout, &p.stderr} {
		stream.File, err = os.CreateTemp(u.home, "output")
		check(t, err)
	}
	p.cmd.ExtraFiles, p.cmd.Stdout, p.cmd.Stderr = []*os.File{binary}, p.stdout.File, p.stderr.File
	p.cmd.Dir, p.cmd.Env = u.home, u.env
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: u.uid, Gid: u.uid}}
	check(t, p.cmd.Start())
	for _, file := range []*os.File{binary, p.stdout.File, p.stderr.File} {
		check(t, file.Close())
	}
	ended, end := context.WithCancel(context.Background())
	p.ended = ended
	go func() {
		_ = p.cmd.Wait() // The outcome is in ProcessState.
		end()
	}()
	t.Cleanup(func() {
		_ = p.cmd.Process.Kill() // It may have ended.
		<-ended.Done()
	})
	return p
}

// startAlone starts a control plane without a node, on a free port.
func (u *user) startAlone(t *testing.T, flags ...string) *process {
	t.Helper()
	return u.start(t, append([]string{"up", "--no-node", "--api-port=0"}, flags...)...)
}

// await waits for a condition for as long as the process runs.
func (p *process) await(t *testing.T, what string, done func() bool) {
	t.Helper()
	err := wait.PollUntilContextTimeout(p.ended, 20*time.Millisecond, cluster.Timeout, true, func(context.Context) (bool, error) { return done(), nil })
	if err != nil {
		t.Fatalf("waiting for %s: %v\n%s", what, err, p.stderr)
	}
}

func (p *process) ready(t *testing.T) {
	t.Helper()
	p.await(t, "the ready line", func() bool { return strings.HasPrefix(p.stdout.String(), readyLine) })
}

func (p *process) exitCode(t *testing.T) int {
	t.Helper()
	select {
	case <-p.ended.Done():
	case <-time.After(cluster.Timeout):
		t.Fatalf("podstead %s still runs\n%s%s", p.cmd.Args[1:], p.stdout, p.stderr)
	}
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) succeeds(t *testing.T) string {
	t.Helper()
	if code := p.exitCode(t); code != 0 {
		t.Fatalf("podstead %s exited with %d\n%s", p.cmd.Args[1:], code, p.stderr)
	}
	return p.stdout.String()
}

func (p *process) fails(t *testing.T, words ...string) {
	t.Helper()
	if code := p.exitCode(t); code != 1 || strings.Contains(p.stdout.String(), readyLine) {
		t.Errorf("podstead %s exited with %d, want 1\n%s%s", p.cmd.Args[1:], code, p.stdout, p.stderr)
	}
	for _, word := range words {
		if !strings.Contains(p.stderr.String(), word) {
			t.Errorf("podstead %s does not mention %q:\n%s", p.cmd.Args[1:], word, p.stderr)
		}
	}
}

func (p *process) stop(t *testing.T, signal os.Signal) {
	t.Helper()
	check(t, p.cmd.Process.Signal(signal))
	p.succeeds(t)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
