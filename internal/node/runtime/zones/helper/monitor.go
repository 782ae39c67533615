package helper

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/google/renameio/v2"
)

// The files that a monitor writes in its container's directory.
const (
	// begunFile comes before the command: without it, the command never ran.
	begunFile = "begun"
	exitFile  = "exit.json"
)

// attachTimeout is how long a client may hold up a container's output before it is dropped.
const attachTimeout = 10 * time.Second

// Container is all that a monitor is told. It stays in memory.
type Container struct {
	Zone    Zone
	Process Process
	// StdinOnce closes the input when the first client that had it leaves.
	StdinOnce bool
	// Dir, LogPath and MessageFile are paths of the host.
	Dir, LogPath, MessageFile string
}

// Exit is exit.json.
type Exit struct {
	Code int32 `json:"code"`
	// StartError says why the command could not be started.
	StartError string `json:"startError,omitempty"`
	// Lost says why the end was not seen. The command may still be running.
	Lost       string    `json:"lost,omitempty"`
	FinishedAt time.Time `json:"finishedAt"`
}

type monitor struct {
	Container
	log     criLog
	session *Session

	mu       sync.Mutex
	attached map[net.Conn]*sender
}

// runMonitor takes a Container on standard input, and its listener as the next descriptor.
// Connections wait until the command runs, and end when the monitor does.
func runMonitor() error {
	socket := os.NewFile(3, "listener")
	listener, err := net.FileListener(socket)
	if err := errors.Join(err, socket.Close()); err != nil {
		return err
	}
	f, err := readFrame(os.Stdin)
	if err != nil {
		return err
	}
	m := &monitor{attached: map[net.Conn]*sender{}}
	if m.Container, err = decode[Container](f); err != nil {
		return err
	}
	if err := markBegun(m.Dir); err != nil {
		return err
	}
	var exit Exit
	switch result, err := m.run(listener); {
	case errors.Is(err, ErrLost):
		exit.Lost = err.Error()
	case err != nil:
		exit.StartError = err.Error()
	default:
		exit.Code = result.Code
		if len(result.Message) > 0 {
			// The exit matters more than the message.
			_ = os.WriteFile(m.MessageFile, result.Message, 0o600)
		}
	}
	exit.FinishedAt = time.Now().UTC()
	record, err := json.Marshal(exit)
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(m.Dir, exitFile), record, 0o600, renameio.WithTempDir(m.Dir))
}

// markBegun reaches the disk before the command can, or a power cut would let it run twice.
func markBegun(dir string) error {
	file, err := os.Create(filepath.Join(dir, begunFile))
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func (m *monitor) run(listener net.Listener) (_ Result, err error) {
	m.log.path = m.LogPath
	if err := m.log.open(); err != nil {
		return Result{}, err
	}
	if m.session, err = m.Zone.Start(context.Background(), m.Process); err != nil {
		return Result{}, err
	}
	go func() {
		for {
			if conn, err := listener.Accept(); err == nil {
				go m.serve(conn)
			} else {
				time.Sleep(100 * time.Millisecond)
			}
		}
	}()
	return m.session.Wait(m.output("stdout", kindStdout), m.output("stderr", kindStderr))
}

func (m *monitor) output(stream string, k kind) io.Writer {
	return writerFunc(func(p []byte) (int, error) {
		m.log.write(stream, p)
		m.mu.Lock()
		clients := maps.Clone(m.attached)
		m.mu.Unlock()
		for conn, client := range clients {
			if conn.SetWriteDeadline(time.Now().Add(attachTimeout)) != nil || client.send(k, p) != nil {
				_ = conn.Close()
			}
		}
		return len(p), nil
	})
}

func (m *monitor) serve(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	out := &sender{to: conn}
	request, err := readFrame(conn)
	if err != nil {
		return
	}
	switch request.kind {
	case kindWatch:
		if out.send(kindDone, nil) == nil {
			_, _ = io.Copy(io.Discard, conn)
		}
		return
	case kindAttach:
		m.attach(conn, out)
		return
	case kindDescribe:
		_ = out.encode(kindDone, m.Process)
		return
	case kindReopen:
		err = m.log.open()
	case kindSignal:
		var signal syscall.Signal
		if signal, err = decode[syscall.Signal](request); err == nil {
			// This fails only if the launcher has gone, which the exit will tell.
			_ = m.session.signal(signal)
		}
	default:
		err = errors.ErrUnsupported
	}
	if err != nil {
		_ = out.send(kindFailed, []byte(err.Error()))
	} else {
		_ = out.send(kindDone, nil)
	}
}

func (m *monitor) attach(conn net.Conn, out *sender) {
	if out.send(kindDone, nil) != nil {
		return
	}
	m.mu.Lock()
	m.attached[conn] = out
	m.mu.Unlock()
	defer func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.attached, conn)
	}()
	hadInput := false
	for {
		f, err := readFrame(conn)
		if m.StdinOnce && (f.kind == kindCloseStdin || err != nil && hadInput) {
			_ = m.session.CloseStdin()
		}
		switch {
		case err != nil:
			return
		case f.kind == kindStdin && m.Process.Stdin:
			hadInput = true
			_, _ = m.session.Write(f.data)
		case f.kind == kindResize:
			_ = m.session.send(f.kind, f.data)
		}
	}
}
