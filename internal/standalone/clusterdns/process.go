package clusterdns

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/standalone/clusterdns/dnsserver"
)

const (
	// self is this program, even once an upgrade has replaced its file.
	self = "/proc/self/exe"
	// replyTimeout is how long a server may be silent before it counts as hung.
	replyTimeout = 30 * time.Second
)

// process is a connection to a server.
type process struct {
	pid int
	// pidfd names the process even once its PID has been given to another.
	pidfd *os.File
	conn  *net.UnixConn
	// owner is the ID of the data directory that it serves.
	owner string
	// spawned means that a goroutine waits for it.
	spawned bool
}

func newProcess(pid int, conn *net.UnixConn) (*process, error) {
	fd, err := unix.PidfdOpen(pid, unix.PIDFD_NONBLOCK)
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("opening process %d: %w", pid, err)
	}
	return &process{pid: pid, pidfd: os.NewFile(uintptr(fd), "pidfd"), conn: conn}, nil
}

// find returns the server of this host, or nil. It needs no reply, so it finds one that hangs too.
func find() (*process, error) {
	path, err := dnsserver.ControlPath()
	if err != nil {
		return nil, err
	}
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path})
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ECONNREFUSED) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	var peer *unix.Ucred
	if failed := raw.Control(func(fd uintptr) { peer, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) }); failed != nil || err != nil {
		return nil, errors.Join(failed, err, conn.Close())
	}
	p, err := newProcess(int(peer.Pid), conn)
	if errors.Is(err, unix.ESRCH) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", p.pid))
	name, owner, _ := strings.Cut(strings.TrimSuffix(string(command), "\x00"), "\x00")
	// Only the server has the other end. If that is still open, the PID was the server's all along.
	ended := true
	_ = raw.Control(func(fd uintptr) { ended = polls(fd, unix.POLLHUP) })
	if ended || name != dnsserver.Name {
		p.close()
		return nil, nil
	}
	p.owner = owner
	return p, nil
}

func polls(fd uintptr, event int16) bool {
	fds := []unix.PollFd{{Fd: int32(fd), Events: event}}
	if _, err := unix.Poll(fds, 0); errors.Is(err, unix.EINTR) {
		return polls(fd, event)
	}
	return fds[0].Revents&event != 0
}

// spawn starts a server that neither the terminal nor the end of this process's unit reaches.
// It waits for its sockets and its zone, and ends if the connection closes first.
func spawn(ctx context.Context, owner string) (*process, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "ours"), os.NewFile(uintptr(pair[1]), "theirs")
	defer func() { _, _ = ours.Close(), theirs.Close() }()
	conn, err := net.FileConn(ours)
	if err != nil {
		return nil, err
	}
	var lastWords bytes.Buffer
	cmd := &exec.Cmd{
		Path: self, Args: []string{dnsserver.Name, owner}, Dir: "/", Stdin: theirs, Stderr: &lastWords,
		// Its heap is so small that Go's usual reserves would be most of it.
		Env:         []string{"GOMAXPROCS=1", "GOGC=25", "GODEBUG=disablethp=1"},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	p, err := newProcess(cmd.Process.Pid, conn.(*net.UnixConn))
	go func() {
		if err := cmd.Wait(); err != nil {
			klog.ErrorS(err, "The DNS server ended", "pid", cmd.Process.Pid, "output", lastWords.String())
		}
	}()
	if err != nil {
		return nil, err
	}
	p.owner, p.spawned = owner, true
	if err := leaveUnit(ctx, p.pid); err != nil {
		klog.ErrorS(err, "The DNS server has no systemd scope, so it may stop with this process")
	}
	return p, nil
}

// greet reads what a server that was found sends first.
func (p *process) greet() (sockets *dnsserver.Sockets, program string, err error) {
	if err := p.conn.SetDeadline(time.Now().Add(replyTimeout)); err != nil {
		return nil, "", err
	}
	return dnsserver.Receive(p.conn)
}

// converse returns a function that sends an update, and returns once that is in effect.
// lost is called as soon as the server ends or begins to stop, even between updates.
func (p *process) converse(ctx context.Context, lost context.CancelCauseFunc) (send func(dnsserver.Update) error) {
	_ = p.conn.SetDeadline(time.Time{}) // A connection that is closed fails to read too.
	context.AfterFunc(ctx, func() { _ = p.conn.Close() })
	applied := make(chan struct{}, 1)
	go func() {
		for replies := json.NewDecoder(p.conn); ; applied <- struct{}{} {
			var problem string
			if err := replies.Decode(&problem); err != nil {
				lost(fmt.Errorf("process %d hung up: %w", p.pid, err))
				return
			} else if problem != "" {
				lost(errors.New(problem))
				return
			}
		}
	}()
	return func(update dnsserver.Update) error {
		defer time.AfterFunc(replyTimeout, func() { lost(fmt.Errorf("process %d did not reply in %s", p.pid, replyTimeout)) }).Stop()
		if err := json.NewEncoder(p.conn).Encode(update); err != nil {
			lost(err)
		}
		select {
		case <-applied:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// stop signals the server and waits for its end.
func (p *process) stop(signal syscall.Signal) error {
	raw, err := p.pidfd.SyscallConn()
	if err != nil {
		return err
	}
	if failed := raw.Control(func(fd uintptr) { err = unix.PidfdSendSignal(int(fd), signal, nil, 0) }); failed != nil || err != nil && !errors.Is(err, unix.ESRCH) {
		return fmt.Errorf("signalling the DNS server, process %d: %w", p.pid, errors.Join(failed, err))
	}
	if err := p.pidfd.SetReadDeadline(time.Now().Add(dnsserver.StopLimit)); err != nil {
		return err
	}
	if err := raw.Read(func(fd uintptr) bool { return polls(fd, unix.POLLIN) }); err != nil {
		return fmt.Errorf("waiting for the end of the DNS server, process %d: %w", p.pid, err)
	}
	if p.spawned {
		return nil
	}
	// A server that was found is still a child if `up` has restarted in place.
	return raw.Control(func(fd uintptr) { _ = unix.Waitid(unix.P_PIDFD, int(fd), nil, unix.WEXITED|unix.WNOHANG, nil) })
}

// retire lets the server finish its queries, and kills it if it does not.
func (p *process) retire() {
	defer p.close()
	if p.stop(syscall.SIGTERM) == nil {
		return
	}
	if err := p.stop(syscall.SIGKILL); err != nil {
		klog.ErrorS(err, "Cannot end a DNS server that was replaced")
	}
}

// close leaves the server running.
func (p *process) close() { _, _ = p.conn.Close(), p.pidfd.Close() }
