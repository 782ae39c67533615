package cluster

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/test/framework/isolate"
)

// readyLine starts the line that `up` prints once every part works.
const readyLine = "Podstead is ready"

// Standalone is a data directory and the `podstead up` that runs on it.
type Standalone struct {
	*Cluster
	// Program, if set, is what Up runs instead of Binary.
	Program string
	// Process is the latest `up`.
	Process *Process
}

// Private runs body in a private host of its own, with a standalone that is not yet up.
func Private(t *testing.T, body func(*testing.T, *Standalone)) {
	t.Helper()
	Binary(t) // Only this outer run's result is cached.
	isolate.Test(t, func(t *testing.T) { body(t, NewStandalone(t)) })
}

// NewStandalone prepares a standalone without starting it. A host has room for one that is up.
func NewStandalone(t testing.TB) *Standalone {
	t.Helper()
	for _, program := range []string{"runc", "conmon", "nft"} {
		isolate.Need(t, program)
	}
	c := newCluster(t)
	// Spaces, commas and colons are what break mount options and generated configuration.
	c.DataDir = filepath.Join(c.dir, "data, as of 12:00")
	return &Standalone{Cluster: c}
}

// Launch starts `podstead up` with further flags, and does not wait for it.
func (s *Standalone) Launch(t testing.TB, flags ...string) {
	t.Helper()
	up := exec.Command(cmp.Or(s.Program, Binary(t)), append([]string{"up", "--data-dir", s.DataDir}, flags...)...)
	s.Process = s.Start(t, up, filepath.Join(s.DataDir, "logs", "podstead.log"))
}

// IsReady reports whether the latest `up` has said that it is ready.
func (s *Standalone) IsReady() bool { return strings.Contains(s.Process.Log(), readyLine) }

// Up is Launch, and returns once `up` says that it is ready.
func (s *Standalone) Up(t testing.TB, flags ...string) {
	t.Helper()
	// A restart does not queue: the length of an outage is the test's to decide.
	if s.Process == nil {
		defer queueForStart(t)()
	}
	s.Launch(t, flags...)
	s.AwaitReady(t)
}

// AwaitReady is the part of Up that follows Launch.
func (s *Standalone) AwaitReady(t testing.TB) {
	t.Helper()
	s.awaitStart(t, "podstead up", func(context.Context) error {
		if !s.IsReady() {
			return errors.New("it has not printed " + readyLine)
		}
		return nil
	})
	// KUBECONFIG is a list, so it cannot name a path with a colon.
	kubeconfig, err := os.ReadFile(filepath.Join(s.DataDir, "kubeconfig"))
	check(t, err)
	s.Kubeconfig = s.write(t, "kubeconfig", string(kubeconfig))
	check(t, s.connect())
}

// queueForStart has a package's standalones start one at a time, whichever private host each is in. A start takes
// seconds of CPU: together they would all be late, and in turn one starts while the tests of the others wait.
func queueForStart(t testing.TB) (done func()) {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	lock := flock.New(self, flock.SetFlag(os.O_RDONLY))
	check(t, lock.Lock())
	return func() { check(t, lock.Unlock()) }
}

// Stop ends `up` as Ctrl-C does, and expects a clean exit. Pods keep running.
func (s *Standalone) Stop(t testing.TB) {
	t.Helper()
	if code := s.Process.Signal(t, syscall.SIGINT); code != 0 {
		t.Fatalf("podstead up exited with %d when asked to stop\n%s", code, s.Process.tail(""))
	}
}

// Kill ends `up` as kill -9 does.
func (s *Standalone) Kill(t testing.TB) {
	t.Helper()
	s.Process.Signal(t, syscall.SIGKILL)
}

// Down runs `podstead down`. Stop or Kill comes first.
func (s *Standalone) Down(t testing.TB) {
	t.Helper()
	s.Run(t, Binary(t), "down", "--data-dir", s.DataDir)
}

// Issue has the standalone's authority sign a certificate for a day, and returns a file that holds it and its key.
func (s *Standalone) Issue(t testing.TB, request pki.Request) string {
	t.Helper()
	certificatePEM, err := os.ReadFile(filepath.Join(s.DataDir, "pki", "ca.crt"))
	check(t, err)
	keyPEM, err := os.ReadFile(filepath.Join(s.DataDir, "pki", "ca.key"))
	check(t, err)
	authority, err := pki.ParseAuthority(certificatePEM, keyPEM)
	check(t, err)
	request.Lifetime = 24 * time.Hour
	credential, err := authority.Issue(request, time.Now())
	check(t, err)
	keyPEM, err = pki.KeyPEM(credential.Key)
	check(t, err)
	return s.write(t, request.CommonName+".pem", string(credential.CertificatePEM())+string(keyPEM))
}

// UseOwnCertificate makes the test's clients independent of the lifetime of the standalone's kubeconfig.
func (s *Standalone) UseOwnCertificate(t testing.TB) {
	t.Helper()
	file := s.Issue(t, pki.Request{CommonName: "test", Organizations: []string{"system:masters"}, Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}})
	config, err := clientcmd.LoadFromFile(s.Kubeconfig)
	check(t, err)
	for _, user := range config.AuthInfos {
		user.ClientCertificateData, user.ClientKeyData, user.ClientCertificate, user.ClientKey = nil, nil, file, file
	}
	check(t, clientcmd.WriteToFile(*config, s.Kubeconfig))
	check(t, s.connect())
}
