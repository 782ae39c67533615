package helper

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// command is a task that is a process.
type command struct {
	cmd  *exec.Cmd
	spec Process
	// stdin is nil without input, and stderr with a terminal.
	stdin, stdout, stderr *os.File
	// ended becomes readable when ending is closed.
	ended, ending *os.File
	message       *messageFile
	abandoned     atomic.Bool
}

// startCommand closes nothing if it fails, since the launcher then exits.
func startCommand(p Process) (_ task, err error) {
	c := &command{spec: p}
	if err := trackDescendants(); err != nil {
		return nil, err
	}
	syscall.Umask(0o022)
	if err := errors.Join(os.MkdirAll(p.Dir, 0o755), os.Chdir(p.Dir)); err != nil {
		return nil, fmt.Errorf("the working directory: %w", err)
	}
	for _, entry := range p.Env {
		if path, found := strings.CutPrefix(entry, "PATH="); found {
			if err := os.Setenv("PATH", path); err != nil {
				return nil, err
			}
		}
	}
	c.cmd = exec.Command(p.Argv[0], p.Argv[1:]...)
	c.cmd.Env = p.Env
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: &syscall.Credential{Uid: p.UID, Gid: p.GID, Groups: p.Groups}}
	if p.MessagePath != "" {
		if c.message, err = newMessageFile(p.MessagePath); err != nil {
			return nil, fmt.Errorf("terminationMessagePath: %w", err)
		}
		c.cmd.Env = append(slices.Clip(p.Env), MessageVariable+"="+c.message.Name())
	}
	var theirs []*os.File
	if p.TTY {
		theirs, err = c.openTerminal()
	} else {
		theirs, err = c.openPipes()
	}
	if err == nil {
		c.ended, c.ending, err = os.Pipe()
	}
	if err == nil {
		err = c.cmd.Start()
	}
	if err != nil {
		c.message.collect()
		return nil, err
	}
	for _, file := range theirs {
		_ = file.Close()
	}
	return c, nil
}

func (c *command) openTerminal() (theirs []*os.File, err error) {
	master, terminal, err := pty.Open()
	if err != nil {
		return nil, fmt.Errorf("opening a terminal: %w", err)
	}
	c.stdin, c.stdout = master, master
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = terminal, terminal, terminal
	c.cmd.SysProcAttr.Setctty = true
	return []*os.File{terminal}, terminal.Chown(int(c.spec.UID), -1)
}

func (c *command) openPipes() (theirs []*os.File, err error) {
	var stdin, stdout, stderr *os.File
	if c.stdout, stdout, err = os.Pipe(); err != nil {
		return nil, err
	}
	if c.stderr, stderr, err = os.Pipe(); err != nil {
		return nil, err
	}
	c.cmd.Stdout, c.cmd.Stderr, theirs = stdout, stderr, []*os.File{stdout, stderr}
	if c.spec.Stdin {
		if stdin, c.stdin, err = os.Pipe(); err != nil {
			return nil, err
		}
		c.cmd.Stdin, theirs = stdin, append(theirs, stdin)
	}
	return theirs, nil
}

func (c *command) Write(p []byte) (int, error) { return c.stdin.Write(p) }

func (c *command) CloseStdin() error {
	if c.spec.TTY {
		// Closing a terminal would take its output too.
		return nil
	}
	return c.stdin.Close()
}

func (c *command) Resize(size Size) error {
	return pty.Setsize(c.stdout, &pty.Winsize{Cols: size.Width, Rows: size.Height})
}

func (c *command) signal(signal syscall.Signal) { _ = c.cmd.Process.Signal(signal) }

func (c *command) abandon() {
	c.abandoned.Store(true)
	c.signal(syscall.SIGKILL)
}

func (c *command) wait(stdout, stderr io.Writer) (Result, error) {
	var copying sync.WaitGroup
	copying.Go(func() { c.copyOutput(stdout, c.stdout) })
	if c.stderr != nil {
		copying.Go(func() { c.copyOutput(stderr, c.stderr) })
	}
	state, err := c.cmd.Process.Wait()
	if err != nil {
		return Result{}, err
	}
	if c.spec.Main || c.abandoned.Load() {
		// The exit is reported only once nothing is left that could write to a volume.
		if err := killDescendants(); err != nil {
			return Result{}, fmt.Errorf("ending what the command left: %w", err)
		}
	}
	_ = c.ending.Close()
	copying.Wait()
	result := Result{Code: int32(state.ExitCode()), Message: c.message.collect()}
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		result.Code = 128 + int32(status.Signal())
	}
	return result, nil
}

// copyOutput copies all that the process wrote, however slowly it is taken, but does not wait for
// a daemon that has inherited the stream.
func (c *command) copyOutput(to io.Writer, from *os.File) {
	// No pipe holds more than this when its writer ends.
	const mostLeft = 1 << 20
	buffer := make([]byte, chunk)
	watched := []unix.PollFd{{Fd: int32(from.Fd()), Events: unix.POLLIN}, {Fd: int32(c.ended.Fd()), Events: unix.POLLIN}}
	for ended, left := false, mostLeft; left > 0; {
		if _, err := unix.Poll(watched, -1); errors.Is(err, unix.EINTR) || errors.Is(err, unix.EAGAIN) {
			continue
		} else if err != nil {
			return
		}
		if watched[0].Revents == 0 && ended {
			return
		}
		ended = watched[1].Revents != 0
		if watched[0].Revents == 0 {
			continue
		}
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			c.abandon()
		}
		if ended {
			left -= n
		}
	}
}
