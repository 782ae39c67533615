package helper

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// ErrLost means that a launcher went away without a word. What it started may still run.
var ErrLost = errors.New("the exit was not seen")

const (
	startTimeout = 2 * time.Minute
	// leaveTimeout is how long zlogin has to end once its launcher should have.
	leaveTimeout = 30 * time.Second
)

// Session is one zlogin, and the process that its launcher runs.
type Session struct {
	sender
	zlogin       *exec.Cmd
	stdin        io.Closer
	stdout       io.ReadCloser
	zloginStderr bytes.Buffer
	taken        chan struct{}
	// turn admits one writer of input at a time.
	turn  chan struct{}
	ended chan struct{}
}

// Start runs a process in a zone. After any error but ErrLost, it has not run. Once ctx has
// ended, the process and all that it started are killed.
func (z Zone) Start(ctx context.Context, p Process) (*Session, error) {
	command, err := ShellQuote("exec", Path, launchArgument)
	if err != nil {
		return nil, err
	}
	s := &Session{
		zlogin: Detach(exec.Command(z.Zlogin, z.Shell(command)...)),
		taken:  make(chan struct{}, 1), turn: make(chan struct{}, 1), ended: make(chan struct{}),
	}
	s.zlogin.Stderr, s.zlogin.WaitDelay = writerFunc(s.writeStderr), time.Second
	stdin, err := s.zlogin.StdinPipe()
	if err != nil {
		return nil, err
	}
	s.to, s.stdin = stdin, stdin
	if s.stdout, err = s.zlogin.StdoutPipe(); err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	if err := s.zlogin.Start(); err != nil {
		return nil, err
	}
	go func() {
		select {
		case <-ctx.Done():
			s.hangUp()
		case <-s.ended:
		}
	}()
	defer time.AfterFunc(startTimeout, s.hangUp).Stop()

	if f, err := readFrame(s.stdout); err != nil || f.kind != kindHello {
		return nil, fmt.Errorf("entering zone %s: %s", z.Name, s.end())
	}
	if err := s.encode(kindProcess, p); err != nil {
		return nil, fmt.Errorf("sending the command to zone %s: %w (%s)", z.Name, err, s.end())
	}
	switch f, err := readFrame(s.stdout); {
	case err == nil && f.kind == kindStarted:
		return s, nil
	case err == nil && f.kind == kindFailed:
		s.end()
		return nil, errors.New(string(f.data))
	}
	return nil, fmt.Errorf("%w: %s", ErrLost, s.end())
}

func (s *Session) writeStderr(p []byte) (int, error) {
	const kept = 1 << 10
	s.zloginStderr.Write(p[:min(len(p), kept-s.zloginStderr.Len())])
	return len(p), nil
}

// hangUp ends the launcher's input, which it takes as the order to kill. Killing zlogin is
// the last resort, since that tells nothing of what became of the process.
func (s *Session) hangUp() {
	_ = s.stdin.Close()
	select {
	case <-s.ended:
	case <-time.After(leaveTimeout):
		_ = s.zlogin.Process.Kill()
		_ = s.stdout.Close()
	}
}

// end waits for zlogin, and returns what it had to say.
func (s *Session) end() string {
	go s.hangUp()
	_ = s.zlogin.Wait()
	close(s.ended)
	return strings.TrimSpace(fmt.Sprintf("zlogin ended with %s: %s", s.zlogin.ProcessState, &s.zloginStderr))
}

// Wait carries the output until the process has ended. It must be called, once. If a stream
// fails, the process is killed.
func (s *Session) Wait(stdout, stderr io.Writer) (Result, error) {
	for {
		f, err := readFrame(s.stdout)
		switch {
		case err != nil:
			return Result{}, fmt.Errorf("%w: %s", ErrLost, s.end())
		case f.kind == kindTaken:
			select {
			case s.taken <- struct{}{}:
			default:
			}
		case f.kind == kindResult:
			result, err := decode[Result](f)
			if said := s.end(); err != nil {
				return Result{}, fmt.Errorf("%w: %w (%s)", ErrLost, err, said)
			}
			return result, nil
		case deliver(f, stdout, stderr) != nil:
			stdout, stderr = nil, nil
			go s.hangUp()
		}
	}
}

// Write implements Input. It sends a piece only when the last has been taken, so that a
// signal never waits behind input that the process is not reading.
func (s *Session) Write(p []byte) (n int, err error) {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	for piece := range slices.Chunk(p, chunk) {
		if err := s.send(kindStdin, piece); err != nil {
			return n, err
		}
		select {
		case <-s.taken:
			n += len(piece)
		case <-s.ended:
			return n, io.ErrClosedPipe
		}
	}
	return n, nil
}

func (s *Session) signal(signal syscall.Signal) error { return s.encode(kindSignal, signal) }
