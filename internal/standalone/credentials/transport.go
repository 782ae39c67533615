package credentials

import (
	"bytes"
	"crypto/tls"
	"net/http"
	"os"
	"sync"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	certutil "k8s.io/client-go/util/cert"
)

// The scheduler and the controller manager take only a kubeconfig, and an auth provider is how one names a transport.
const providerName, leafKey, authorityKey = "podstead", "leaf", "authority"

// transports has a *renewingTransport for each leaf's file, so that its clients share a connection.
var transports sync.Map

func init() {
	utilruntime.Must(rest.RegisterAuthProviderPlugin(providerName,
		func(_ string, config map[string]string, _ rest.AuthProviderConfigPersister) (rest.AuthProvider, error) {
			shared, _ := transports.LoadOrStore(config[leafKey], &renewingTransport{leafFile: config[leafKey], authorityFile: config[authorityKey]})
			return shared.(*renewingTransport), nil
		}))
}

// AuthProvider makes a client in this process present a leaf, and follow its renewals.
func (k *Manager) AuthProvider(leaf string) *clientcmdapi.AuthProviderConfig {
	return &clientcmdapi.AuthProviderConfig{Name: providerName, Config: map[string]string{leafKey: k.LeafFile(leaf), authorityKey: k.AuthorityFile(Cluster)}}
}

// renewingTransport sends each request over a connection that presented the current certificate, and lets
// earlier requests finish where they are. Given the file itself, client-go would close their connections
// at each renewal, and a part that was starting would take that as fatal.
type renewingTransport struct {
	leafFile, authorityFile string

	mu      sync.Mutex
	leafPEM []byte
	current *http.Transport
}

func (t *renewingTransport) Login() error { return nil }

func (t *renewingTransport) WrapTransport(http.RoundTripper) http.RoundTripper { return t }

func (t *renewingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	t.mu.Lock()
	err := t.reload()
	current := t.current
	t.mu.Unlock()
	// The last certificate may well be valid while its file cannot be read.
	if current == nil {
		return nil, err
	}
	return current.RoundTrip(request)
}

// CancelRequest has nothing to do, as the request's context ends it. Without it, client-go logs each timeout.
func (t *renewingTransport) CancelRequest(*http.Request) {}

func (t *renewingTransport) reload() error {
	leafPEM, err := os.ReadFile(t.leafFile)
	if err != nil || t.current != nil && bytes.Equal(leafPEM, t.leafPEM) {
		return err
	}
	leaf, err := tls.X509KeyPair(leafPEM, leafPEM)
	if err != nil {
		return err
	}
	roots, err := certutil.NewPool(t.authorityFile)
	if err != nil {
		return err
	}
	// The old connection closes by itself once it has been idle for a while.
	t.leafPEM, t.current = leafPEM, utilnet.SetTransportDefaults(&http.Transport{
		TLSClientConfig:    &tls.Config{MinVersion: tls.VersionTLS12, Certificates: []tls.Certificate{leaf}, RootCAs: roots},
		DisableCompression: true,
	})
	return nil
}
