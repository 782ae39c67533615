package zones

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/runtime/zones/helper"
)

// Exec implements runtime.Runtime.
func (r *Runtime) Exec(ctx context.Context, id string, argv []string, streams runtime.Streams) (code int, err error) {
	err = r.withMonitor(id, func(c *container) error {
		// Only the monitor has the container's environment.
		p, err := c.monitor.Process(ctx)
		hostResources := r.recordOf(c.sandbox).Place
		switch {
		case err != nil:
			return err
		case hostResources == nil:
			return helper.ErrGone
		case len(argv) == 0:
			return errors.New("no command to run")
		}
		p.Argv, p.Stdin, p.TTY, p.Main, p.MessagePath = argv, streams.Stdin != nil, streams.TTY, false, ""
		if p.TTY {
			// The container's own value, being later, wins.
			p.Env = slices.Insert(p.Env, 0, "TERM=xterm")
		}
		// The command ends with its container, too.
		running, kill := context.WithCancel(ctx)
		defer kill()
		defer context.AfterFunc(c.running, kill)()
		session, err := r.host.enter(hostResources.Zone).Start(running, p)
		if err == nil {
			feed(running, session, streams)
			var result helper.Result
			result, err = session.Wait(streams.Stdout, streams.Stderr)
			code = int(result.Code)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return err
	})
	return code, err
}

// Attach implements runtime.Runtime.
func (r *Runtime) Attach(ctx context.Context, id string, streams runtime.Streams) error {
	return r.withMonitor(id, func(c *container) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		return c.monitor.Attach(ctx, func(to helper.Input) { feed(ctx, to, streams) }, streams.Stdout, streams.Stderr)
	})
}

// feed carries the input and the terminal's size in the background.
func feed(ctx context.Context, to helper.Input, streams runtime.Streams) {
	if streams.Stdin != nil {
		go func() {
			_, _ = io.Copy(to, streams.Stdin)
			_ = to.CloseStdin()
		}()
	}
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case size, open := <-streams.Resize:
				if !open || to.Resize(helper.Size(size)) != nil {
					return
				}
			}
		}
	}()
}

// Dial implements runtime.Runtime. A zone's loopback can be reached only from inside, so a
// launcher makes the connection.
func (r *Runtime) Dial(ctx context.Context, pod types.UID, port int32) (net.Conn, error) {
	if port < 1 || port > 65535 {
		return nil, fmt.Errorf("%d is not a port", port)
	}
	var zone helper.Zone
	if err := r.withReadySandbox(pod, func(_ *sandbox, record sandboxRecord) error {
		zone = r.host.enter(record.Place.Zone)
		return nil
	}); err != nil {
		return nil, err
	}
	// As with any dialer, ctx bounds only the connecting.
	open, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	connected := context.AfterFunc(ctx, hangUp)
	session, err := zone.Start(open, helper.Process{Port: port})
	if connected(); err != nil {
		hangUp()
		return nil, err
	}
	// Each direction has a pipe of its own, so that one can be closed before the other.
	incoming, fromZone := net.Pipe()
	toZone, outgoing := net.Pipe()
	feed(open, session, runtime.Streams{Stdin: toZone})
	go func() {
		defer hangUp()
		_, _ = session.Wait(fromZone, nil)
		_, _ = fromZone.Close(), toZone.Close()
	}()
	return &tunnel{Conn: incoming, outgoing: outgoing, port: port, hangUp: hangUp}, nil
}

// tunnel is a connection through a launcher. Its own Conn is the direction from the zone.
type tunnel struct {
	net.Conn
	outgoing net.Conn
	port     int32
	hangUp   func()
}

func (t *tunnel) Write(p []byte) (int, error)        { return t.outgoing.Write(p) }
func (t *tunnel) CloseWrite() error                  { return t.outgoing.Close() }
func (t *tunnel) SetWriteDeadline(d time.Time) error { return t.outgoing.SetWriteDeadline(d) }

func (t *tunnel) SetDeadline(d time.Time) error {
	return errors.Join(t.SetReadDeadline(d), t.SetWriteDeadline(d))
}

func (t *tunnel) RemoteAddr() net.Addr {
	return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(t.port)}
}

func (t *tunnel) Close() error {
	t.hangUp()
	return errors.Join(t.Conn.Close(), t.outgoing.Close())
}
