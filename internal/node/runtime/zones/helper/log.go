package helper

import (
	"bytes"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/podstead/podstead/internal/node/logrotate"
)

// criLog is a container's log, in the format of the CRI.
type criLog struct {
	path string
	mu   sync.Mutex
	file *os.File
	// size counts what was meant for file, written or not.
	size int
}

func (l *criLog) open() error {
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.file.Close()
	l.file, l.size = file, 0
	return nil
}

// write drops what it cannot write: a full disk must not stop the container.
func (l *criLog) write(stream string, output []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines := logLines(time.Now(), stream, output)
	if l.size += len(lines); l.size > logrotate.MaxSize {
		l.size = len(lines)
		l.startNext()
	}
	_, _ = l.file.Write(lines)
}

// startNext bounds the log without the node's help. If there can be no new file, it empties this one.
func (l *criLog) startNext() {
	next, err := os.OpenFile(logrotate.Next(l.path), os.O_WRONLY|os.O_CREATE|os.O_APPEND|os.O_TRUNC, 0o600)
	if err != nil {
		_ = l.file.Truncate(0)
		return
	}
	_ = l.file.Close()
	l.file = next
}

func logLines(now time.Time, stream string, output []byte) (lines []byte) {
	stamp := now.UTC().Format("2006-01-02T15:04:05.000000000Z07:00")
	for line := range bytes.Lines(output) {
		tag := "P"
		text, whole := bytes.CutSuffix(line, []byte("\n"))
		if whole {
			tag = "F"
		}
		lines = fmt.Appendf(lines, "%s %s %s %s\n", stamp, stream, tag, text)
	}
	return lines
}
