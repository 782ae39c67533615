package dnsserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// Name is the first argument under which a program that links this package is the server.
	// Its standard input is then a socket, on which it gets Sockets and then Updates, in JSON.
	// It replies to each Update with a string, which is empty or an error.
	Name = "podstead-dns"
	// user is in a range that neither Debian nor systemd allocates. Other processes run as nobody, and could signal it.
	user = 65533
	// oomScore keeps the kernel from ending every pod's DNS to gain a few MiB.
	oomScore = "-998"
	// checkPeriod bounds the life of a server whose successor's `up` ended before it could signal it.
	checkPeriod = 5 * time.Second
)

// Go initialises a package soon after its imports, so this runs before nearly all of Kubernetes' packages,
// and never returns to them. Reaching main would take several times the memory, and the time.
func init() {
	if len(os.Args) == 0 || os.Args[0] != Name {
		return
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// ControlPath is the socket of the server of this network namespace. Only root may connect. It then gets the Sockets,
// and may send Updates. A server that no longer has this name ends, so there is never more than one for long.
func ControlPath() (string, error) {
	var namespace unix.Stat_t
	// Unlike the other threads, the first may have been left in a pod's namespace.
	if err := unix.Stat("/proc/thread-self/ns/net", &namespace); err != nil {
		return "", fmt.Errorf("reading the network namespace: %w", err)
	}
	return fmt.Sprintf("/run/%s-%d.sock", Name, namespace.Ino), nil
}

// FileID tells a file from all others, for as long as it exists or is open.
func FileID(path string) (string, error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return "", fmt.Errorf("reading %s: %w", path, err)
	}
	return fmt.Sprintf("%d:%d", stat.Dev, stat.Ino), nil
}

// process is the server as a process of its own.
type process struct {
	*Server
	sockets *Sockets
	program string
	control *net.UnixListener
	// path is the control socket's, and pathID the file that was made there.
	path, pathID string
}

func run() error {
	closeInherited()
	// Standard error leads to an `up` that may be gone.
	signal.Ignore(syscall.SIGPIPE, syscall.SIGHUP)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	input, _ := fromDescriptor(syscall.Stdin, net.FileConn)
	parent, ok := input.(*net.UnixConn)
	if !ok {
		return fmt.Errorf("only `podstead up` can start %s", Name)
	}
	p, updates := new(process), json.NewDecoder(parent)
	packets, streams, err := p.prepare(parent, updates)
	if err != nil {
		_ = json.NewEncoder(parent).Encode(err.Error())
		return err
	}
	debug.FreeOSMemory() // what the initialisation of other packages has left
	_ = json.NewEncoder(parent).Encode("")
	go p.follow(ctx, parent, updates)
	go p.accept(ctx)
	go p.watchPath(stop)
	return p.Serve(ctx, packets, streams)
}

// prepare changes nothing outside the process until it has a zone. If `up` ends before that, so does the process.
func (p *process) prepare(parent *net.UnixConn, updates *json.Decoder) (packets net.PacketConn, streams net.Listener, err error) {
	if p.sockets, p.program, err = Receive(parent); err != nil {
		return nil, nil, err
	}
	var first Update
	if err := updates.Decode(&first); err != nil {
		return nil, nil, err
	}
	if p.Server, err = New(first); err != nil {
		return nil, nil, err
	}
	if packets, streams, err = p.sockets.open(); err != nil {
		return nil, nil, err
	}
	if err := p.takePath(); err != nil {
		return nil, nil, err
	}
	// The server works without either. It would otherwise be listed as "exe".
	_ = os.WriteFile("/proc/self/comm", []byte(Name), 0)
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte(oomScore), 0)
	if err := dropPrivileges(); err != nil {
		return nil, nil, fmt.Errorf("becoming user %d: %w", user, err)
	}
	return packets, streams, nil
}

// closeInherited closes what `up` was itself given, such as a script's pipe or lock. All that Go opens closes on exec.
func closeInherited() {
	entries, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && fd > syscall.Stderr && flags&unix.FD_CLOEXEC == 0 {
			_ = unix.Close(fd)
		}
	}
}

func (p *process) takePath() (err error) {
	if p.path, err = ControlPath(); err != nil {
		return err
	}
	unix.Umask(0o077)
	_ = os.Remove(p.path) // Listening reports one that is still there.
	if p.control, err = net.ListenUnix("unix", &net.UnixAddr{Name: p.path}); err != nil {
		return err
	}
	p.control.SetUnlinkOnClose(false)
	p.pathID, err = FileID(p.path)
	return err
}

func (p *process) watchPath(lost func()) {
	for range time.Tick(checkPeriod) {
		if id, err := FileID(p.path); errors.Is(err, unix.ENOENT) || err == nil && id != p.pathID {
			lost()
			return
		}
	}
}

// dropPrivileges also drops every capability.
func dropPrivileges() error {
	// This is refused in a program that was built with cgo.
	_, _, _ = syscall.AllThreadsSyscall(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1, 0)
	return errors.Join(syscall.Setgroups(nil), syscall.Setgid(user), syscall.Setuid(user))
}

func (p *process) accept(ctx context.Context) {
	context.AfterFunc(ctx, func() { _ = p.control.Close() })
	for {
		conn, err := p.control.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(100 * time.Millisecond) // The host is short of memory or descriptors.
			continue
		}
		go func() {
			_ = p.sockets.Send(conn, p.program) // A connection that is broken fails to read too.
			p.follow(ctx, conn, json.NewDecoder(conn))
		}()
	}
}

// follow applies updates until `up` goes away. One that it had only begun to send is dropped.
func (p *process) follow(ctx context.Context, conn *net.UnixConn, updates *json.Decoder) {
	defer func() { _ = conn.Close() }()
	// Told that this server is stopping, `up` starts another at once. Closing would leave standard input open.
	defer context.AfterFunc(ctx, func() { _ = conn.CloseWrite() })()
	for replies := json.NewEncoder(conn); ; {
		var update Update
		if updates.Decode(&update) != nil {
			return
		}
		p.Apply(update)
		if replies.Encode("") != nil {
			return
		}
	}
}
