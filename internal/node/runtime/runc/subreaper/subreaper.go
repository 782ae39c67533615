//go:build linux

// Package subreaper is the first process of a debug container that has joined its target's
// process namespace. What the command leaves behind would otherwise pass to the target's
// PID 1, and PostgreSQL takes the killing of such a child for a crash of its own.
//
// It is the node's own program, entered from init before most packages are initialised.
// It therefore imports little, since its memory counts against the pod's limit.
package subreaper

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Path is where the program is mounted in the container. Its arguments are the command.
const Path = "/.podstead-subreaper"

// cannotStart is the exit code that runtimes give to a command that they cannot start.
const cannotStart = 128

func init() {
	if len(os.Args) < 2 || os.Args[0] != Path {
		return
	}
	code, err := run(os.Args[1:])
	if err != nil {
		_, _ = fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

func run(argv []string) (code int, err error) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return cannotStart, fmt.Errorf("becoming a subreaper: %w", err)
	}
	// Any signal can be a container's stop signal.
	signals := make(chan os.Signal, 64)
	signal.Notify(signals)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	_, notATerminal := unix.IoctlGetTermios(unix.Stdin, unix.TCGETS)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Foreground: notATerminal == nil, Ctty: unix.Stdin}
	if err := cmd.Start(); err != nil {
		return cannotStart, err
	}
	go func() {
		for s := range signals {
			if s != unix.SIGCHLD && s != unix.SIGURG {
				_ = cmd.Process.Signal(s)
			}
		}
	}()
	defer killChildren()
	for {
		var status unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &status, unix.WUNTRACED, nil); {
		case err != nil && !errors.Is(err, unix.EINTR):
			return cannotStart, fmt.Errorf("waiting for %s: %w", argv[0], err)
		case pid != cmd.Process.Pid:
		case status.Stopped():
			// No shell would resume it after Ctrl-Z, which a container's first process ignores for that reason.
			if status.StopSignal() == unix.SIGTSTP {
				_ = unix.Kill(-pid, unix.SIGCONT)
			}
		case status.Signaled():
			return 128 + int(status.Signal()), nil
		default:
			return status.ExitStatus(), nil
		}
	}
}

// killChildren ends all descendants that it may signal, since each becomes a child once its parent is dead.
func killChildren() {
	isChild := fmt.Sprintf("\nPPid:\t%d\n", os.Getpid())
	// One that is stuck in the kernel is left to the runtime.
	deadline := time.Now().Add(10 * time.Second)
	for killed := true; killed && time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		killed = false
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil {
				continue
			}
			status, _ := os.ReadFile("/proc/" + entry.Name() + "/status")
			if strings.Contains(string(status), isChild) && unix.Kill(pid, unix.SIGKILL) == nil {
				_, _ = unix.Wait4(pid, nil, unix.WNOHANG, nil)
				killed = true
			}
		}
	}
}
