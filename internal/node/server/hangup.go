package server

import (
	"bufio"
	"context"
	"net"
	"net/http"
)

// untilHangUp makes the request's context end when the client goes away. net/http
// stops watching a connection once it is hijacked, so a silent command would run on
// for ever.
func untilHangUp(w http.ResponseWriter, r *http.Request) (http.ResponseWriter, *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	return watchedWriter{w, cancel}, r.WithContext(ctx)
}

type watchedWriter struct {
	http.ResponseWriter
	hungUp func()
}

func (w watchedWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	watched := watchedConn{conn, buffered.Reader, w.hungUp}
	return watched, bufio.NewReadWriter(bufio.NewReader(watched), buffered.Writer), nil
}

type watchedConn struct {
	net.Conn
	reader *bufio.Reader
	hungUp func()
}

func (c watchedConn) Read(p []byte) (int, error) {
	n, err := c.reader.Read(p)
	if err != nil {
		c.hungUp()
	}
	return n, err
}
