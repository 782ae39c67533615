package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
)

// The kinds of line in a journal. Each is followed by a name.
const (
	visitLine  = "visit "
	leaderLine = "leader "
)

var errNotLeader = errors.New("this instance does not lead")

// journal is a file of lines, the same on every instance but for how far each has copied it.
//
// The last leader line names the one instance that may add lines. Writing it stops the old leader, and
// the new one cannot read it without all that came before. So two never lead, and a handover loses nothing.
type journal struct {
	self string
	file *os.File

	mu     sync.Mutex
	text   []byte
	leader string
	visits []string
	grown  chan struct{}
}

func openJournal(path, self string) (*journal, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR|os.O_SYNC, 0o640)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	// A crash may have cut the last line short. That one was never acknowledged.
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	j := &journal{self: self, file: file, grown: make(chan struct{})}
	j.apply(text)
	return j, file.Truncate(int64(len(text)))
}

func (j *journal) apply(lines []byte) {
	j.text = append(j.text, lines...)
	for line := range strings.SplitSeq(string(lines), "\n") {
		if name, found := strings.CutPrefix(line, visitLine); found {
			j.visits = append(j.visits, name)
		} else if name, found := strings.CutPrefix(line, leaderLine); found {
			j.leader = name
		}
	}
	close(j.grown)
	j.grown = make(chan struct{})
}

// store needs the lock. It returns once the lines are on disk.
func (j *journal) store(lines []byte) error {
	end := int64(len(j.text))
	if _, err := j.file.WriteAt(lines, end); err != nil {
		return errors.Join(err, j.file.Truncate(end))
	}
	j.apply(lines)
	return nil
}

// add writes a line as the leader, and returns the number of visits.
func (j *journal) add(kind, name string) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.leader != j.self {
		return 0, errNotLeader
	}
	err := j.store([]byte(kind + name + "\n"))
	return len(j.visits), err
}

// extend writes what another instance has from offset on.
func (j *journal) extend(offset int, lines []byte) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if offset != len(j.text) {
		return fmt.Errorf("the journal ends at %d, not at %d", len(j.text), offset)
	}
	return j.store(lines)
}

// state is a journal at one moment.
type state struct {
	leader       string
	size, visits int
	// grown is closed once the state is out of date.
	grown <-chan struct{}
}

func (j *journal) state() state {
	j.mu.Lock()
	defer j.mu.Unlock()
	return state{leader: j.leader, size: len(j.text), visits: len(j.visits), grown: j.grown}
}

func (j *journal) visitors() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.visits)
}

// after waits for lines beyond offset. It returns none if ctx ends first.
func (j *journal) after(ctx context.Context, offset int) []byte {
	for now := j.state(); now.size <= offset; now = j.state() {
		select {
		case <-now.grown:
		case <-ctx.Done():
			return nil
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.text[offset:])
}
