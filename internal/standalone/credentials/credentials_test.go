package credentials_test

import (
	"bytes"
	"crypto/x509"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/standalone/credentials"
)

var epoch = time.Date(2030, time.March, 1, 0, 0, 0, 0, time.UTC)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, file string) []byte {
	t.Helper()
	content, err := os.ReadFile(file)
	check(t, err)
	return content
}

func leafAt(address string) []credentials.Leaf {
	return []credentials.Leaf{{Name: "api", Signer: credentials.Cluster, Request: pki.Request{
		IPs: []net.IP{net.ParseIP(address)}, Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}}}
}

// verify checks the leaf on disk as a client that trusts rootPEM would.
func verify(t *testing.T, k *credentials.Manager, rootPEM []byte, address string, now time.Time) error {
	t.Helper()
	content := read(t, k.LeafFile("api"))
	leaf, err := pki.ParseCredential(content, content)
	check(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(rootPEM)
	_, err = leaf.Certificate.Verify(x509.VerifyOptions{Roots: roots, DNSName: address, CurrentTime: now})
	return err
}

func started(t *testing.T) (k *credentials.Manager, dir string) {
	t.Helper()
	dir = t.TempDir()
	k = credentials.NewManager(dir)
	check(t, k.Refresh(leafAt("10.0.0.1"), epoch))
	return k, dir
}

func TestStartReissuesLeavesAndKeepsKeys(t *testing.T) {
	k, dir := started(t)
	root, tokens, leaf := read(t, k.AuthorityFile(credentials.Cluster)), read(t, k.ServiceAccountKeyFile()), read(t, k.LeafFile("api"))
	check(t, k.Refresh(leafAt("10.0.0.1"), epoch.AddDate(0, 7, 0)))
	if !bytes.Equal(leaf, read(t, k.LeafFile("api"))) {
		t.Error("a fresh leaf was replaced while running")
	}
	check(t, credentials.NewManager(dir).Refresh(leafAt("10.0.0.1"), epoch))
	if bytes.Equal(leaf, read(t, k.LeafFile("api"))) {
		t.Error("a start kept the old leaf")
	}
	if !bytes.Equal(tokens, read(t, k.ServiceAccountKeyFile())) {
		t.Error("a start changed the key of service account tokens")
	}
	check(t, verify(t, k, root, "10.0.0.1", epoch))
	if verify(t, k, read(t, k.AuthorityFile(credentials.FrontProxy)), "10.0.0.1", epoch) == nil {
		t.Error("the front proxy's authority vouches for the cluster's certificates")
	}
}

func TestCertificatesStayValidThroughDecadesOfRunning(t *testing.T) {
	k, _ := started(t)
	for now := epoch; now.Year() < epoch.Year()+22; now = now.AddDate(0, 3, 0) {
		trusted := read(t, k.AuthorityFile(credentials.Cluster))
		check(t, verify(t, k, trusted, "10.0.0.1", now))
		check(t, k.Refresh(leafAt("10.0.0.1"), now))
		check(t, verify(t, k, trusted, "10.0.0.1", now))
	}
}

func TestRefreshFollowsTheAddressAndJumpsOfTheClock(t *testing.T) {
	k, _ := started(t)
	for _, now := range []time.Time{epoch, epoch.AddDate(3, 0, 0), epoch.AddDate(1, 0, 0), epoch.AddDate(30, 0, 0)} {
		check(t, k.Refresh(leafAt("10.0.0.2"), now))
		check(t, verify(t, k, read(t, k.AuthorityFile(credentials.Cluster)), "10.0.0.2", now))
	}
}

func TestClockThatIsBehindIsNamedAndChangesNothing(t *testing.T) {
	unused := filepath.Join(t.TempDir(), "pki")
	if err := credentials.NewManager(unused).Refresh(nil, time.Unix(0, 0)); !errors.As(err, new(*pki.ClockError)) {
		t.Errorf("a first start in 1970: got %v, want a ClockError", err)
	}
	if _, err := os.Stat(unused); err == nil {
		t.Error("credentials were made in 1970")
	}

	k, dir := started(t)
	rootFile, before := k.AuthorityFile(credentials.Cluster), epoch.AddDate(-3, 0, 0)
	root := read(t, rootFile)
	err := credentials.NewManager(dir).Refresh(leafAt("10.0.0.1"), before)
	if !errors.As(err, new(*pki.ClockError)) || !strings.Contains(err.Error(), "2027-03-01") {
		t.Errorf("a start three years early: got %v, want a ClockError with the date", err)
	}
	check(t, verify(t, k, root, "10.0.0.1", epoch))

	// It was the first start's clock that was wrong, and the user follows the advice.
	check(t, errors.Join(os.Remove(rootFile), os.Remove(k.AuthorityFile(credentials.FrontProxy))))
	check(t, k.Refresh(leafAt("10.0.0.1"), before))
	check(t, verify(t, k, read(t, rootFile), "10.0.0.1", before))
}

func TestDamagedKeyIsReportedAndNotReplaced(t *testing.T) {
	for _, name := range []string{"ca.key", "ca.crt", "service-account.key"} {
		_, dir := started(t)
		file := filepath.Join(dir, name)
		check(t, os.WriteFile(file, []byte("damaged"), 0o600))
		if err := credentials.NewManager(dir).Refresh(nil, epoch); err == nil || !strings.Contains(err.Error(), file) {
			t.Errorf("got %v, want an error that names %s", err, file)
		}
		if string(read(t, file)) != "damaged" {
			t.Errorf("%s was overwritten", name)
		}
	}
}

func TestExportFollowsRenewalAndKeepsTheUsersNamespace(t *testing.T) {
	k, dir := started(t)
	file := filepath.Join(dir, "kubeconfig")
	check(t, k.Export(file, "https://10.0.0.1:1", "api"))
	config, err := clientcmd.LoadFromFile(file)
	check(t, err)
	config.Contexts[config.CurrentContext].Namespace = "mine"
	check(t, clientcmd.WriteToFile(*config, file))

	check(t, k.Refresh(leafAt("10.0.0.1"), epoch.AddDate(0, 9, 0)))
	check(t, k.Export(file, "https://10.0.0.1:2", "api"))
	loader, err := clientcmd.NewClientConfigFromBytes(read(t, file))
	check(t, err)
	rest, err := loader.ClientConfig()
	check(t, err)
	if namespace, _, _ := loader.Namespace(); namespace != "mine" || rest.Host != "https://10.0.0.1:2" {
		t.Errorf("it points at the namespace %q of %s", namespace, rest.Host)
	}
	if !bytes.Equal(append(rest.CertData, rest.KeyData...), read(t, k.LeafFile("api"))) {
		t.Error("it does not hold the renewed certificate")
	}
}
