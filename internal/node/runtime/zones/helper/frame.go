package helper

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"io"
	"sync"
	"syscall"
)

// A frame is a kind, a length in four bytes and that much data. Values travel as gobs, which
// unlike JSON keep strings that are not UTF-8. A node talks to the monitors of earlier
// releases, so no kind may change its number, nor a field its name.
type kind byte

const (
	// To a process.
	kindProcess    kind = 1
	kindStdin      kind = 2
	kindCloseStdin kind = 3
	kindResize     kind = 4
	kindSignal     kind = 5

	// From a process.
	kindHello   kind = 16
	kindStarted kind = 17
	kindFailed  kind = 18
	kindTaken   kind = 19
	kindStdout  kind = 20
	kindStderr  kind = 21
	kindResult  kind = 22

	// The first frame to a monitor is one of these, or a signal.
	kindWatch    kind = 32
	kindDescribe kind = 33
	kindReopen   kind = 34
	kindAttach   kind = 35
	kindDone     kind = 36
)

const (
	// maxFrame is above what a kernel takes as arguments and environment.
	maxFrame = 8 << 20
	// chunk is the most of a stream in one frame, and so in one line of a log.
	chunk = 16 << 10
)

// Process is something to run in a zone.
type Process struct {
	Argv, Env []string
	Dir       string
	UID, GID  uint32
	Groups    []uint32
	// Stdin gives it a pipe instead of /dev/null.
	Stdin, TTY bool
	// Main marks a container's own process: what it has started ends with it.
	Main bool
	// MessagePath is where the process expects its termination log, if anywhere.
	MessagePath string
	// Port, if set, stands for all of the above: the streams are a connection to it.
	Port int32
}

// Result is how a Process ended.
type Result struct {
	// Code is 128+n after signal n.
	Code int32
	// Message is the end of its termination log.
	Message []byte
}

// Size is a terminal's size in characters.
type Size struct{ Width, Height uint16 }

// Input is the way to a process: directly, or through its monitor.
type Input interface {
	io.Writer
	CloseStdin() error
	Resize(Size) error
}

type frame struct {
	kind kind
	data []byte
}

func readFrame(r io.Reader) (frame, error) {
	var header [5]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return frame{}, err
	}
	size := binary.BigEndian.Uint32(header[1:])
	if size > maxFrame {
		return frame{}, fmt.Errorf("%q does not begin a frame", header)
	}
	f := frame{kind: kind(header[0]), data: make([]byte, size)}
	_, err := io.ReadFull(r, f.data)
	return f, err
}

func decode[T any](f frame) (value T, err error) {
	err = gob.NewDecoder(bytes.NewReader(f.data)).Decode(&value)
	return value, err
}

// sender writes frames, for any number of goroutines.
type sender struct {
	mu sync.Mutex
	to io.Writer
}

func (s *sender) send(k kind, data []byte) error {
	if len(data) > maxFrame {
		return syscall.E2BIG
	}
	whole := append(binary.BigEndian.AppendUint32([]byte{byte(k)}, uint32(len(data))), data...)
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.to.Write(whole)
	return err
}

func (s *sender) encode(k kind, value any) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return err
	}
	return s.send(k, data.Bytes())
}

// CloseStdin implements Input.
func (s *sender) CloseStdin() error { return s.send(kindCloseStdin, nil) }

// Resize implements Input.
func (s *sender) Resize(size Size) error { return s.encode(kindResize, size) }

// stream returns a writer of frames of one kind.
func (s *sender) stream(k kind) io.Writer {
	return writerFunc(func(p []byte) (int, error) { return len(p), s.send(k, p) })
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

// deliver writes a frame of output to its stream, which may be nil.
func deliver(f frame, stdout, stderr io.Writer) (err error) {
	switch {
	case f.kind == kindStdout && stdout != nil:
		_, err = stdout.Write(f.data)
	case f.kind == kindStderr && stderr != nil:
		_, err = stderr.Write(f.data)
	}
	return err
}
