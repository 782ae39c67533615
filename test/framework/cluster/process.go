package cluster

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// Process is a long-running part of a cluster. If it ends unasked, every wait on the cluster fails.
type Process struct {
	name  string
	cmd   *exec.Cmd
	logs  []string // The first holds what it prints.
	ended chan struct{}
	asked atomic.Bool
}

// Start runs cmd as a part of the cluster.
// Failures quote what it prints, and any further log files that it writes.
func (c *Cluster) Start(t testing.TB, cmd *exec.Cmd, logFiles ...string) *Process {
	t.Helper()
	name := filepath.Base(cmd.Path)
	log, err := os.CreateTemp(c.dir, name+"-*.log")
	check(t, err)
	cmd.Stdout, cmd.Stderr = log, log
	// A group of its own, as under a shell, so that Signal reaches what Ctrl-C would.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(t, cmd.Start())
	check(t, log.Close())
	p := &Process{name: name, cmd: cmd, logs: append([]string{log.Name()}, logFiles...), ended: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The outcome is in cmd.ProcessState.
		close(p.ended)
	}()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.processes = append(c.processes, p)
	return p
}

// StartAgain runs the command line of a process that has ended.
func (c *Cluster) StartAgain(t testing.TB, ended *Process) *Process {
	t.Helper()
	return c.Start(t, exec.Command(ended.cmd.Path, ended.cmd.Args[1:]...))
}

// Running returns the parts that have not ended, in the order of their starts.
func (c *Cluster) Running() []*Process {
	return slices.DeleteFunc(c.parts(), func(p *Process) bool {
		_, ended := p.Ended()
		return ended
	})
}

// Name returns the name of the process's program.
func (p *Process) Name() string { return p.name }

// PID returns the process's ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal signals the process's whole group, waits for it to end, and returns its exit code (-1 if the signal killed it).
func (p *Process) Signal(t testing.TB, signal syscall.Signal) int {
	t.Helper()
	p.asked.Store(true)
	if err := syscall.Kill(-p.PID(), signal); err != nil {
		t.Fatalf("signalling %s: %v\n%s", p.name, err, p.tail(""))
	}
	select {
	case <-p.ended:
	case <-time.After(Timeout):
		t.Fatalf("%s still runs %s after signal %d\n%s", p.name, Timeout, signal, p.tail(""))
	}
	return p.cmd.ProcessState.ExitCode()
}

// MayEnd lets the process end by itself without failing any wait.
func (p *Process) MayEnd() { p.asked.Store(true) }

// Ended reports whether the process has ended, and with what exit code.
func (p *Process) Ended() (code int, ended bool) {
	select {
	case <-p.ended:
		return p.cmd.ProcessState.ExitCode(), true
	default:
		return 0, false
	}
}

// Log returns all that the process has printed.
func (p *Process) Log() string { return readLog(p.logs[0]) }

func readLog(path string) string {
	log, err := os.ReadFile(path)
	if err != nil {
		return err.Error()
	}
	return string(log)
}

// tail returns, from each of the process's logs, the last lines that contain word.
func (p *Process) tail(word string) (tails string) {
	const most = 30
	for _, path := range p.logs {
		lines := slices.DeleteFunc(slices.Collect(strings.Lines(readLog(path))), func(line string) bool {
			return !strings.Contains(line, word)
		})
		if len(lines) > 0 {
			tails += fmt.Sprintf("--- end of %s\n%s", path, strings.Join(lines[max(0, len(lines)-most):], ""))
		}
	}
	return tails
}

func (c *Cluster) parts() []*Process {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.processes)
}

// crashed describes a process that ended unasked, if there is one.
func (c *Cluster) crashed() error {
	for _, p := range c.parts() {
		select {
		case <-p.ended:
			if !p.asked.Load() {
				return fmt.Errorf("%s ended: %s\n%s", p.name, p.cmd.ProcessState, p.tail(""))
			}
		default:
		}
	}
	return operatorCrash()
}

func (c *Cluster) logTails(word string) string {
	var tails strings.Builder
	for _, p := range append(c.parts(), operatorLogs()) {
		tails.WriteString(p.tail(word))
	}
	return tails.String()
}
