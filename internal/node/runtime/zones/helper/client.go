package helper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// ErrGone means that a monitor has ended.
var ErrGone = errors.New("the container's monitor has ended")

// Monitor is the path of a monitor's socket. It must be short.
type Monitor string

// Start starts the monitor, which starts the container. Watch tells what came of that.
func (m Monitor) Start(program string, c Container) error {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: string(m)})
	if err != nil {
		return err
	}
	listener.SetUnlinkOnClose(false)
	defer func() { _ = listener.Close() }()
	socket, err := listener.File()
	if err != nil {
		return err
	}
	defer func() { _ = socket.Close() }()
	cmd := Detach(exec.Command(program))
	cmd.Args, cmd.ExtraFiles = []string{monitorName}, []*os.File{socket}
	specPipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	err = (&sender{to: specPipe}).encode(kindProcess, c)
	_ = specPipe.Close()
	go func() { _ = cmd.Wait() }()
	return err
}

// call is a connection to a monitor that has granted its request.
type call struct {
	sender
	conn    net.Conn
	reply   frame
	release func() bool
}

func (c *call) close() {
	c.release()
	_ = c.conn.Close()
}

// ask makes a request. Its connection is closed when ctx ends.
func (m Monitor) ask(ctx context.Context, request func(*sender) error) (*call, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", string(m))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ECONNRESET) {
		return nil, ErrGone
	} else if err != nil {
		return nil, err
	}
	c := &call{sender: sender{to: conn}, conn: conn, release: context.AfterFunc(ctx, func() { _ = conn.Close() })}
	if err = request(&c.sender); err == nil {
		c.reply, err = readFrame(conn)
	}
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case err != nil:
		err = ErrGone
	case c.reply.kind != kindDone:
		err = errors.New(string(c.reply.data))
	default:
		return c, nil
	}
	c.close()
	return nil, err
}

func plain(k kind) func(*sender) error { return func(s *sender) error { return s.send(k, nil) } }

func (m Monitor) tell(ctx context.Context, request func(*sender) error) (frame, error) {
	c, err := m.ask(ctx, request)
	if err != nil {
		return frame{}, err
	}
	c.close()
	return c.reply, nil
}

// Watch waits until the command runs. The function that it returns waits until the monitor
// or ctx has ended.
func (m Monitor) Watch(ctx context.Context) (wait func(), err error) {
	c, err := m.ask(ctx, plain(kindWatch))
	if err != nil {
		return nil, err
	}
	return func() {
		defer c.close()
		_, _ = io.Copy(io.Discard, c.conn)
	}, nil
}

// Process returns what the container was started with.
func (m Monitor) Process(ctx context.Context) (Process, error) {
	reply, err := m.tell(ctx, plain(kindDescribe))
	if err != nil {
		return Process{}, err
	}
	return decode[Process](reply)
}

// Signal signals the container's own process.
func (m Monitor) Signal(ctx context.Context, signal syscall.Signal) error {
	_, err := m.tell(ctx, func(s *sender) error { return s.encode(kindSignal, signal) })
	return err
}

// ReopenLog makes the monitor open its log's path again.
func (m Monitor) ReopenLog(ctx context.Context) error {
	_, err := m.tell(ctx, plain(kindReopen))
	return err
}

// Attach hands the container's input to feed, which must not block, and carries its output
// until the container or ctx has ended.
func (m Monitor) Attach(ctx context.Context, feed func(Input), stdout, stderr io.Writer) error {
	c, err := m.ask(ctx, plain(kindAttach))
	if err != nil {
		return err
	}
	defer c.close()
	feed(c)
	for {
		f, err := readFrame(c.conn)
		if err != nil {
			return ctx.Err()
		}
		if err := deliver(f, stdout, stderr); err != nil {
			return err
		}
	}
}

// Write implements Input.
func (c *call) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; rest = rest[min(chunk, len(rest)):] {
		if err := c.send(kindStdin, rest[:min(chunk, len(rest))]); err != nil {
			return len(p) - len(rest), err
		}
	}
	return len(p), nil
}

// ReadExit returns what a monitor that has ended left in its directory, and whether it ever
// tried the command.
func ReadExit(dir string) (exit Exit, begun bool) {
	record, err := os.ReadFile(filepath.Join(dir, exitFile))
	if err == nil {
		err = json.Unmarshal(record, &exit)
	}
	if err == nil {
		return exit, true
	}
	_, err = os.Stat(filepath.Join(dir, begunFile))
	return Exit{Lost: fmt.Sprintf("%v: %v", ErrLost, ErrGone), FinishedAt: time.Now().UTC()}, !errors.Is(err, fs.ErrNotExist)
}
