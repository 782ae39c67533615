package helper

import (
	"bytes"
	"fmt"
	"os"
	"sync"
	"time"
)

// criLog is a container's log, in the format of the CRI.
type criLog struct {
	path string
	mu   sync.Mutex
	file *os.File
}

func (l *criLog) open() error {
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.file.Close()
	l.file = file
	return nil
}

// write drops what it cannot write: a full disk must not stop the container.
func (l *criLog) write(stream string, output []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = l.file.Write(logLines(time.Now(), stream, output))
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
