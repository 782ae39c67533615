package image

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
)

const maxRedirects = 10

var redirectStatuses = []int{http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect}

// redirectTransport follows a registry to storage at a private address, which
// go-containerregistry refuses, and leaves all other redirects to it. Such storage still has to
// show a trusted certificate, so a registry cannot aim the node at whatever else is on its network.
type redirectTransport struct {
	next http.RoundTripper
	// registry is a host, with or without a port.
	registry string
}

func (t redirectTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	for {
		if err := checkRedirect(t.registry, req); err != nil {
			return nil, err
		}
		resp, err := t.next.RoundTrip(req)
		if err != nil || !slices.Contains(redirectStatuses, resp.StatusCode) || req.Method != http.MethodGet && req.Method != http.MethodHead {
			return resp, err
		}
		to, invalid := resp.Location()
		if invalid != nil || !isPrivateStorage(t.registry, to) {
			return resp, nil
		}
		_ = resp.Body.Close()
		req = req.Clone(req.Context())
		req.URL, req.Host, req.Response = to, "", resp
		req.Header.Del("Authorization")
	}
}

// isPrivateStorage is false for link-local addresses, which so stay refused.
func isPrivateStorage(registry string, to *url.URL) bool {
	address, err := netip.ParseAddr(to.Hostname())
	return err == nil && (address.IsPrivate() || address.IsLoopback()) && to.Hostname() != (&url.URL{Host: registry}).Hostname()
}

// checkRedirect applies to every redirect, whoever follows it. The library sets no limit on their number.
func checkRedirect(registry string, req *http.Request) error {
	hops := 0
	for r := req; r != nil && r.Response != nil; r = r.Response.Request {
		hops++
	}
	switch {
	case hops > maxRedirects:
		return fmt.Errorf("stopped after %d redirects", maxRedirects)
	case hops > 0 && isLoopback(req.URL.Host) && !isLoopback(registry):
		return fmt.Errorf("%s redirects to %s, and only a registry on loopback may redirect there", registry, req.URL.Host)
	}
	return nil
}
