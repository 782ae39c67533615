//go:build linux

package runc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/node/runtime"
)

// Exec implements runtime.Runtime.
func (r *Runtime) Exec(ctx context.Context, id string, argv []string, streams runtime.Streams) (int, error) {
	c, err := r.runningContainer(id)
	if err != nil {
		return 0, err
	}
	if len(argv) == 0 {
		return 0, errors.New("no command to run")
	}
	if err := checkText(argv, nil); err != nil {
		return 0, err
	}
	scratch, err := os.MkdirTemp(c.bundle, "exec")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	// Held open, runc's log can be read even after the container's exit has removed it.
	log, err := os.Create(filepath.Join(scratch, "log"))
	if err != nil {
		return 0, err
	}
	defer func() { _ = log.Close() }()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	pidFile := filepath.Join(scratch, "pid")
	args := []string{"--root", r.dir.runcRoot(), "--log", log.Name(), "--log-format", "json", "exec", "--pid-file", pidFile}
	run := runWithPipes
	if streams.TTY {
		args, run = append(args, "--tty", "--env", "TERM=xterm"), runWithTerminal
	}
	cmd := detached(ctx, "runc", append(append(args, id), argv...)...)
	cmd.Cancel = func() error { return c.killExec(cmd.Process, pidFile) }
	err = run(ctx, cmd, streams)
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	if cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		return 0, fmt.Errorf("running runc exec: %w", err)
	}
	// runc's own failures have exit codes that a command can have too.
	code := cmd.ProcessState.ExitCode()
	if message := lastError(log); code != 0 && message != "" {
		return 0, errors.New(message)
	}
	return code, nil
}

func lastError(log io.Reader) (message string) {
	for entries := json.NewDecoder(log); ; {
		var entry struct{ Level, Msg string }
		if entries.Decode(&entry) != nil {
			return message
		}
		if entry.Level == "error" || entry.Level == "fatal" {
			message = entry.Msg
		}
	}
}

// killExec kills a command and all that it started, short of daemons: runc makes it the
// leader of a session. Killing runc alone would leave them running.
func (c *container) killExec(runc *os.Process, pidFile string) error {
	defer func() { _ = runc.Kill() }()
	running := func() bool { return runc.Signal(unix.Signal(0)) == nil }
	// runc may still be starting the command.
	for deadline := time.Now().Add(10 * time.Second); !exists(pidFile) && running() && time.Now().Before(deadline); {
		time.Sleep(2 * time.Millisecond)
	}
	text, err := os.ReadFile(pidFile)
	if err != nil {
		return err
	}
	leader, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return err
	}
	err = c.cgroup.killMatching(context.Background(), func(pid int) bool {
		session, err := unix.Getsid(pid)
		return err == nil && session == leader
	})
	// Left a moment, runc reaps the command instead of orphaning it.
	for deadline := time.Now().Add(time.Second); running() && time.Now().Before(deadline); {
		time.Sleep(2 * time.Millisecond)
	}
	return err
}

// drain keeps taking output after its reader has gone. runc would die of a broken pipe,
// and leave the command running beyond reach.
type drain struct {
	to io.Writer
	// turn is shared by a command's streams, which may have one writer.
	turn *sync.Mutex
}

func (d *drain) Write(p []byte) (int, error) {
	d.turn.Lock()
	defer d.turn.Unlock()
	if d.to != nil {
		if _, err := d.to.Write(p); err != nil {
			d.to = nil
		}
	}
	return len(p), nil
}

func runWithPipes(_ context.Context, cmd *exec.Cmd, streams runtime.Streams) error {
	turn := new(sync.Mutex)
	cmd.Stdout, cmd.Stderr = &drain{streams.Stdout, turn}, &drain{streams.Stderr, turn}
	if streams.Stdin != nil {
		// Run would wait for a reader given to it, and a caller's may never end.
		stdin, err := cmd.StdinPipe()
		if err != nil {
			return err
		}
		go func() {
			_, _ = io.Copy(stdin, streams.Stdin)
			_ = stdin.Close()
		}()
	}
	return cmd.Run()
}

// runWithTerminal gives runc a terminal, which it relays to one inside the container.
func runWithTerminal(ctx context.Context, cmd *exec.Cmd, streams runtime.Streams) error {
	master, terminal, err := pty.Open()
	if err != nil {
		return err
	}
	defer func() { _, _ = master.Close(), terminal.Close() }()
	// Input that beats runc to its own set-up must not be echoed or edited out here.
	mode, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
	if err != nil {
		return err
	}
	mode.Lflag &^= unix.ECHO | unix.ICANON | unix.ISIG | unix.IEXTEN
	if err := unix.IoctlSetTermios(int(terminal.Fd()), unix.TCSETS, mode); err != nil {
		return err
	}
	resize := func(size runtime.TerminalSize) {
		_ = pty.Setsize(master, &pty.Winsize{Rows: size.Height, Cols: size.Width})
	}
	select {
	case size := <-streams.Resize:
		resize(size)
	default:
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	cmd.SysProcAttr.Setctty = true
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = terminal.Close()

	ctx, cancel := context.WithCancel(ctx)
	resized := make(chan struct{})
	go func() {
		defer close(resized)
		followSize(ctx, streams.Resize, resize)
	}()
	if streams.Stdin != nil {
		go func() { _, _ = io.Copy(master, streams.Stdin) }()
	}
	// This ends, with EIO, when runc has gone.
	_, _ = io.Copy(&drain{streams.Stdout, new(sync.Mutex)}, master)
	cancel()
	<-resized
	return cmd.Wait()
}

func followSize(ctx context.Context, sizes <-chan runtime.TerminalSize, resize func(runtime.TerminalSize)) {
	for {
		select {
		case <-ctx.Done():
			return
		case size, open := <-sizes:
			if !open {
				return
			}
			resize(size)
		}
	}
}
