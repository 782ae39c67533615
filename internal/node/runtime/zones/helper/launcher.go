package helper

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"syscall"
)

// task is what a launcher runs: a command, or a connection.
type task interface {
	Input
	signal(syscall.Signal)
	// abandon ends it, because nobody is listening any more.
	abandon()
	// wait carries its output until it has ended.
	wait(stdout, stderr io.Writer) (Result, error)
}

func runLauncher() error {
	catchSIGPIPE()
	out := &sender{to: os.Stdout}
	if err := out.send(kindHello, nil); err != nil {
		return err
	}
	f, err := readFrame(os.Stdin)
	if err != nil {
		return err
	}
	p, err := decode[Process](f)
	if err != nil {
		return err
	}
	var t task
	if p.Port != 0 {
		t, err = connect(p.Port)
	} else {
		t, err = startCommand(p)
	}
	if err != nil {
		return out.send(kindFailed, []byte(err.Error()))
	}
	// If this fails the input has ended too, and handleFrames sees to the rest.
	_ = out.send(kindStarted, nil)
	go handleFrames(t, out)
	result, err := t.wait(out.stream(kindStdout), out.stream(kindStderr))
	if err != nil {
		return err
	}
	return out.encode(kindResult, result)
}

func handleFrames(t task, out *sender) {
	defer t.abandon()
	// The other side sends no more input until the last is taken, so only closing has to queue.
	var writing sync.Mutex
	for {
		f, err := readFrame(os.Stdin)
		if err != nil {
			return
		}
		switch f.kind {
		case kindStdin:
			writing.Lock()
			go func() {
				// Input that the process has closed is dropped.
				_, _ = t.Write(f.data)
				writing.Unlock()
				_ = out.send(kindTaken, nil)
			}()
		case kindCloseStdin:
			go func() {
				writing.Lock()
				defer writing.Unlock()
				_ = t.CloseStdin()
			}()
		case kindResize:
			if size, err := decode[Size](f); err == nil {
				_ = t.Resize(size)
			}
		case kindSignal:
			if signal, err := decode[syscall.Signal](f); err == nil {
				t.signal(signal)
			}
		}
	}
}

// connection is a task that talks to a port of the zone's loopback.
type connection struct{ *net.TCPConn }

func connect(port int32) (task, error) {
	conn, err := net.DialTCP("tcp", nil, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(port)})
	if err == nil {
		return connection{conn}, nil
	}
	conn, err6 := net.DialTCP("tcp", nil, &net.TCPAddr{IP: net.IPv6loopback, Port: int(port)})
	if err6 != nil {
		return nil, fmt.Errorf("connecting inside the zone: %w", err)
	}
	return connection{conn}, nil
}

func (c connection) CloseStdin() error     { return c.CloseWrite() }
func (c connection) Resize(Size) error     { return errors.ErrUnsupported }
func (c connection) signal(syscall.Signal) { c.abandon() }
func (c connection) abandon()              { _ = c.Close() }

func (c connection) wait(stdout, _ io.Writer) (Result, error) {
	// A connection that breaks has ended, like one that is closed.
	_, _ = io.Copy(stdout, c.TCPConn)
	return Result{}, nil
}
