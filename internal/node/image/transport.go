package image

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// guardedTransport refuses plain HTTP beyond loopback, which go-containerregistry
// would use for any private address, and ends a request whose server falls silent.
// A slow download may take as long as it likes.
type guardedTransport struct {
	next        http.RoundTripper
	idleTimeout time.Duration
	// plainHTTP is set for the host that is configured to use it.
	plainHTTP bool
}

func newTransport() guardedTransport {
	return guardedTransport{next: remote.DefaultTransport, idleTimeout: 2 * time.Minute}
}

func (t guardedTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != "https" && !t.plainHTTP && !isLoopback(req.URL.Host) {
		return nil, fmt.Errorf("plain HTTP is allowed only on loopback and to a host in hosts.toml itself, not to its storage or token server: serve %s over HTTPS", req.URL.Host)
	}
	ctx, cancel := context.WithCancelCause(req.Context())
	idleTimer := time.AfterFunc(t.idleTimeout, func() {
		cancel(fmt.Errorf("%s sent nothing for %s", req.URL.Host, t.idleTimeout))
	})
	defer idleTimer.Stop()
	resp, err := t.next.RoundTrip(req.WithContext(ctx))
	if err != nil {
		cancel(nil)
		return nil, err
	}
	resp.Body = watchedBody{body: resp.Body, idleTimer: idleTimer, idleTimeout: t.idleTimeout, cancel: cancel}
	return resp, nil
}

type watchedBody struct {
	body        io.ReadCloser
	idleTimer   *time.Timer
	idleTimeout time.Duration
	cancel      context.CancelCauseFunc
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.idleTimer.Reset(b.idleTimeout)
	defer b.idleTimer.Stop()
	return b.body.Read(p)
}

func (b watchedBody) Close() error {
	defer b.cancel(nil)
	return b.body.Close()
}

func isLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}
