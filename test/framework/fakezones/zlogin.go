//go:build linux

package fakezones

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// zlogin checks its arguments, and returns the session.
func zlogin(s *State, args []string) (func() error, error) {
	failsafe := len(args) > 0 && args[0] == "-S"
	if failsafe {
		args = args[1:]
	}
	if len(args) < 2 || strings.HasPrefix(args[0], "-") {
		return nil, errUsage
	}
	z := s.Zones[args[0]]
	if z == nil || z.State != "running" {
		return nil, fmt.Errorf("login allowed only to running zones (%s is not)", args[0])
	}
	// Without a shell, and in an image without su, the words are executed as they are.
	argv := slices.Clone(args[1:])
	if failsafe {
		for i, word := range argv {
			if len(argv) > 1 && strings.ContainsAny(word, " \t") {
				argv[i] = "'" + word + "'"
			}
		}
		argv = []string{"/sbin/sh", "-c", strings.Join(argv, " ")}
	}
	return func() error { return z.enter(argv) }, nil
}

func (z *Zone) enter(argv []string) error {
	runtime.LockOSThread()
	init, err := unix.PidfdOpen(z.PID, 0)
	if err == nil {
		err = unix.Setns(init, unix.CLONE_NEWNET|unix.CLONE_NEWUTS|unix.CLONE_NEWIPC|unix.CLONE_NEWPID)
	}
	if err != nil {
		return fmt.Errorf("could not enter the zone: %w", err)
	}
	cmd := &exec.Cmd{
		Path: argv[0], Args: argv, Dir: "/", Env: []string{"PATH=/usr/sbin:/usr/bin", "HOME=/", "SHELL=/sbin/sh"},
		Stdout: os.Stdout, Stderr: os.Stderr,
		SysProcAttr: &syscall.SysProcAttr{Chroot: fmt.Sprintf("/proc/%d/root", z.PID), Setpgid: true},
	}
	// The command outlives a zlogin that is killed, and sees only the end of its input.
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("exec failure: %w", err)
	}
	go func() {
		// Plain reads and writes: a splice would hold the pipe's lock while it waits.
		_, _ = io.Copy(struct{ io.Writer }{stdin}, struct{ io.Reader }{os.Stdin})
		_ = stdin.Close()
	}()
	if exit, failed := errors.AsType[*exec.ExitError](cmd.Wait()); failed {
		// Death by a signal reads as 0.
		return exitStatus(max(exit.ExitCode(), 0))
	}
	return nil
}
