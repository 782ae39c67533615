//go:build linux

package runc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// process names one process, even once its PID has been given to another.
type process struct {
	PID int `json:"pid"`
	// Started is in clock ticks since boot.
	Started uint64 `json:"started"`
}

// readStat returns a process's kernel flags and its start time.
func readStat(pid int) (flags, started uint64, err error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, 0, err
	}
	// They are fields 9 and 22. Field 2 is the name in brackets, and may hold anything.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 20 {
		return 0, 0, fmt.Errorf("/proc/%d/stat is too short", pid)
	}
	if flags, err = strconv.ParseUint(fields[6], 10, 64); err != nil {
		return 0, 0, err
	}
	started, err = strconv.ParseUint(fields[19], 10, 64)
	return flags, started, err
}

func findProcess(pid int) (process, error) {
	_, started, err := readStat(pid)
	if err != nil {
		return process{}, err
	}
	return process{PID: pid, Started: started}, nil
}

// hasExecuted reports whether the process has called execve since its fork. A container's first does so only for its command.
func (p process) hasExecuted() bool {
	const forkedWithoutExec = 0x40 // PF_FORKNOEXEC
	flags, started, err := readStat(p.PID)
	return err == nil && started == p.Started && flags&forkedWithoutExec == 0
}

// open returns a pidfd, or nil if the process is gone.
func (p process) open() (*os.File, error) {
	if p.PID == 0 {
		return nil, nil
	}
	fd, err := unix.PidfdOpen(p.PID, unix.PIDFD_NONBLOCK)
	// The last two mean that the PID is now a thread's.
	if errors.Is(err, unix.ESRCH) || errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOENT) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("opening process %d: %w", p.PID, err)
	}
	pidfd := os.NewFile(uintptr(fd), "pidfd")
	now, err := findProcess(p.PID)
	if now == p {
		return pidfd, nil
	}
	if errors.Is(err, unix.ESRCH) {
		err = nil
	}
	return nil, errors.Join(ignoreMissing(err), pidfd.Close())
}

func (p process) signal(signal syscall.Signal) error {
	pidfd, err := p.open()
	if pidfd == nil {
		return err
	}
	defer func() { _ = pidfd.Close() }()
	if err := unix.PidfdSendSignal(int(pidfd.Fd()), signal, nil, 0); err != nil && !errors.Is(err, unix.ESRCH) {
		return fmt.Errorf("signalling process %d: %w", p.PID, err)
	}
	return nil
}

// alive is false for a zombie too.
func (p process) alive() (bool, error) {
	pidfd, err := p.open()
	if pidfd == nil {
		return false, err
	}
	return !hasExited(pidfd.Fd()), pidfd.Close()
}

// wait returns once the process has ended, whoever its parent is. It holds no thread.
func (p process) wait(ctx context.Context) error {
	pidfd, err := p.open()
	if pidfd == nil {
		return err
	}
	defer func() { _ = pidfd.Close() }()
	defer context.AfterFunc(ctx, func() { _ = pidfd.SetReadDeadline(time.Now()) })()
	raw, err := pidfd.SyscallConn()
	if err != nil {
		return err
	}
	return raw.Read(hasExited)
}

// hasExited also reaps the process, if it is a child of this one.
func hasExited(pidfd uintptr) bool {
	ready, err := unix.Poll([]unix.PollFd{{Fd: int32(pidfd), Events: unix.POLLIN}}, 0)
	if errors.Is(err, unix.EINTR) {
		return hasExited(pidfd)
	}
	if ready <= 0 {
		return false
	}
	_ = unix.Waitid(unix.P_PIDFD, int(pidfd), nil, unix.WEXITED|unix.WNOHANG, nil)
	return true
}

// detached prepares a command that is out of reach of this process's terminal. It gets
// none of its environment either: runc and conmon act on systemd's variables.
func detached(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = "/"
	// runc does one thing at a time, and its idle threads would only spin.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GOMAXPROCS=1"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}
