package image

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/distribution/reference"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

const (
	apiRoot = "/v2"
	// eitherScheme is HTTPS, or plain HTTP if that fails.
	eitherScheme = ""
)

// endpoint is a server that may have a registry's images: a mirror, or the registry itself.
type endpoint struct {
	// registry is as images' names have it.
	registry           string
	scheme, host, path string
	// An endpoint that resolves is trusted to say what a tag stands for.
	pulls, resolves bool
	header          http.Header
	tls             *tls.Config
	dialTimeout     time.Duration
	// configuredIn is the file that has its settings, or would.
	configuredIn string
}

func ownEndpoint(registry string) endpoint {
	e := endpoint{registry: registry, scheme: "https", host: registry, path: apiRoot, pulls: true, resolves: true}
	if isLoopback(registry) {
		e.scheme = eitherScheme
	}
	return e
}

func (e endpoint) String() string {
	if e.scheme == eitherScheme {
		return e.host
	}
	return e.scheme + "://" + e.host
}

// isMirror is true of any host but the registry's, even if it is configured as its server.
func (e endpoint) isMirror() bool {
	plain := func(host string) string {
		host = strings.TrimSuffix(strings.ToLower(host), ":443")
		if e.scheme != "https" {
			host = strings.TrimSuffix(host, ":80")
		}
		if slices.Contains([]string{"registry-1.docker.io", "index.docker.io"}, host) {
			return "docker.io"
		}
		return host
	}
	return plain(e.host) != plain(e.registry)
}

// locate returns what the endpoint calls a repository, and the path of its API above that.
// What follows /v2/ in its own path belongs to the name, which is what tokens are issued for.
func (e endpoint) locate(named reference.Named) (root, repository string) {
	if project, ok := strings.CutPrefix(e.path, apiRoot+"/"); ok {
		return apiRoot, project + "/" + reference.Path(named)
	}
	return e.path, reference.Path(named)
}

// endpointTransport turns go-containerregistry's requests into those that an endpoint is configured for.
// Wherever the endpoint sends the node on to gets none of its headers, nor its exceptions from TLS.
type endpointTransport struct {
	endpoint
	root, repository string
	own, elsewhere   http.RoundTripper
}

// newEndpointTransport takes the host as go-containerregistry spells it. Call done when the pull has ended.
func newEndpointTransport(e endpoint, named reference.Named, base guardedTransport) (t endpointTransport, done func()) {
	own, elsewhere, done := base, base, func() {}
	own.plainHTTP = e.scheme != "https"
	if e.tls != nil || e.dialTimeout > 0 {
		custom, trusting := remote.DefaultTransport.(*http.Transport).Clone(), remote.DefaultTransport.(*http.Transport).Clone()
		if e.tls != nil {
			custom.TLSClientConfig, trusting.TLSClientConfig = e.tls.Clone(), &tls.Config{RootCAs: e.tls.RootCAs}
		}
		if e.dialTimeout > 0 {
			custom.DialContext = (&net.Dialer{Timeout: e.dialTimeout}).DialContext
		}
		own.next, elsewhere.next = custom, trusting
		done = func() { custom.CloseIdleConnections(); trusting.CloseIdleConnections() }
	}
	t = endpointTransport{endpoint: e, own: own, elsewhere: elsewhere}
	t.root, t.repository = e.locate(named)
	return t, done
}

func (t endpointTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Host != t.host {
		resp, err := t.elsewhere.RoundTrip(req)
		return resp, t.advise(req.URL, err)
	}
	req = req.Clone(req.Context())
	for name, values := range t.header {
		// A login or token that the endpoint has asked for comes first.
		if name != "Authorization" || req.Header.Get(name) == "" {
			req.Header[name] = values
		}
	}
	// A token server may share the host, and a redirect is to be followed as it is.
	rest, _ := strings.CutPrefix(req.URL.Path, apiRoot)
	ping := rest == "/" && req.Response == nil
	content := strings.HasPrefix(rest, "/"+t.repository+"/") && req.Response == nil
	if ping || content {
		req.URL.Path = t.root + rest
		if t.scheme != eitherScheme {
			req.URL.Scheme = t.scheme
		}
	}
	if content && t.isMirror() {
		req.URL.RawQuery = url.Values{"ns": {t.registry}}.Encode()
	}
	resp, err := t.own.RoundTrip(req)
	// containerd never asks for the root, so a mirror that is only a proxy's rule or a tree of files may have none.
	if err == nil && ping && t.isMirror() && (resp.StatusCode == http.StatusNotFound || resp.StatusCode == http.StatusForbidden) {
		resp.StatusCode = http.StatusOK
	}
	return resp, t.advise(req.URL, err)
}

// advise adds the fix to a failure that the configuration can cure.
func (t endpointTransport) advise(to *url.URL, err error) error {
	_, unknownAuthority := errors.AsType[x509.UnknownAuthorityError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	alert, isOp := errors.AsType[*net.OpError](err)
	where := t.configuredIn
	if t.isMirror() {
		where = "its entry in " + where
	}
	switch {
	case unknownAuthority:
		return fmt.Errorf(`%w: to trust the authority of %s, add ca = "FILE" to %s`, err, to.Host, where)
	case to.Host != t.host || t.scheme == eitherScheme:
		return err
	case notTLS && t.isMirror():
		return fmt.Errorf("it does not speak TLS: serve it over HTTPS, or on a network that you trust write http:// in %s", where)
	case notTLS:
		return fmt.Errorf(`it does not speak TLS: serve it over HTTPS, or on a network that you trust put server = "http://%s" in %s`, t.host, where)
	case isOp && alert.Op == "remote error" && strings.Contains(alert.Error(), "certificate"):
		return fmt.Errorf(`%w: %s wants a client certificate that it trusts: set client = [["FILE.cert", "FILE.key"]] in %s`, err, t.host, where)
	case errors.Is(err, syscall.ECONNREFUSED) && to.Scheme == "https" && to.Port() == "" && !t.isMirror():
		return fmt.Errorf(`%w: if it serves only plain HTTP, on a network that you trust, put server = "http://%s" in %s`, err, t.host, where)
	}
	return err
}
