package credentials_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/transport"

	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/standalone/credentials"
)

func TestARenewalReachesNewRequestsAndEndsNoOthers(t *testing.T) {
	transport.CertCallbackRefreshDuration = 10 * time.Millisecond // as `up` shortens it
	k := credentials.NewManager(t.TempDir())
	k.LeafLifetime = time.Hour
	leaves := append(leafAt("127.0.0.1"), credentials.Leaf{Name: "client", Signer: credentials.Cluster, Request: pki.Request{
		CommonName: "client", Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}})
	check(t, k.Refresh(leaves, time.Now().Add(-50*time.Minute)))

	finish, release := context.WithCancel(t.Context())
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Serial", r.TLS.PeerCertificates[0].SerialNumber.String())
		if r.URL.Path == "/slow" {
			w.(http.Flusher).Flush()
			<-finish.Done()
			_, _ = io.WriteString(w, "whole")
		}
	}))
	serving, err := tls.LoadX509KeyPair(k.LeafFile("api"), k.LeafFile("api"))
	check(t, err)
	server.EnableHTTP2, server.TLS = true, &tls.Config{Certificates: []tls.Certificate{serving}, ClientAuth: tls.RequireAnyClientCert}
	server.StartTLS()
	t.Cleanup(server.Close)
	defer release()

	config, err := clientcmd.NewDefaultClientConfig(*k.Kubeconfig(server.URL, "client"), nil).ClientConfig()
	check(t, err)
	client, err := rest.HTTPClientFor(config)
	check(t, err)
	slow, err := client.Get(server.URL + "/slow")
	check(t, err)
	defer func() { check(t, slow.Body.Close()) }()

	check(t, k.Refresh(leaves, time.Now()))
	check(t, wait.PollUntilContextTimeout(t.Context(), 10*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		response, err := client.Get(server.URL)
		if err != nil {
			return false, err
		}
		return response.Header.Get("Serial") != slow.Header.Get("Serial"), response.Body.Close()
	}))
	release()
	if body, err := io.ReadAll(slow.Body); err != nil || string(body) != "whole" {
		t.Errorf("the request that was under way got %q and %v", body, err)
	}
}
