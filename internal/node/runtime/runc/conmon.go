//go:build linux

package runc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/opencontainers/runtime-spec/specs-go"
	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/logrotate"
)

// createTimeout bounds `runc create`, which an image or a volume can make hang.
const createTimeout = 2 * time.Minute

// monitorRecord is monitor.json.
type monitorRecord struct {
	Conmon process `json:"conmon"`
	// Init is the container's first process.
	Init process `json:"init,omitzero"`
}

func (c *container) monitorPath() string { return filepath.Join(c.bundle, "monitor.json") }

func (r *Runtime) conmonArgs(c *container, spec *corev1.Container, runc string) []string {
	args := []string{
		"--api-version=1", "--cid=" + c.id, "--cuuid=" + c.id, "--name=" + c.id,
		// With --sync conmon does not fork away, so its PID is known before it acts.
		"--sync", "--full-attach",
		"--bundle=" + c.bundle, "--container-pidfile=" + filepath.Join(c.bundle, "pid"),
		"--persist-dir=" + c.bundle, "--exit-dir=" + c.dir,
		"--log-path=k8s-file:" + conmonLogName, "--log-size-max=" + strconv.Itoa(logrotate.MaxSize),
		"--runtime=" + runc,
		"--runtime-arg=--root=" + r.dir.runcRoot(), "--runtime-arg=--log=" + filepath.Join(c.bundle, "runc.log"),
	}
	if spec.TTY {
		args = append(args, "--terminal")
	}
	if spec.Stdin {
		args = append(args, "--stdin")
		if !spec.StdinOnce {
			args = append(args, "--leave-stdin-open")
		}
	}
	return args
}

// createUnderConmon has conmon run `runc create`, and fills in c.monitor.
func (r *Runtime) createUnderConmon(ctx context.Context, c *container, spec *corev1.Container, config *specs.Spec) error {
	runc, err := findProgram("runc", "runc")
	if err != nil {
		return err
	}
	if err := c.linkLog(); err != nil {
		return err
	}
	// conmon waits for a byte on this socket, and answers on it.
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	err = unix.SetNonblock(fds[0], true)
	ours, theirs := os.NewFile(uintptr(fds[0]), "conmon"), os.NewFile(uintptr(fds[1]), "conmon")
	defer func() { _, _ = ours.Close(), theirs.Close() }()
	if err != nil {
		return err
	}
	conmonLog, err := os.Create(filepath.Join(c.bundle, "conmon.log"))
	if err != nil {
		return err
	}
	defer func() { _ = conmonLog.Close() }()

	cmd := detached(context.WithoutCancel(ctx), "conmon", r.conmonArgs(c, spec, runc)...)
	cmd.Dir, cmd.Stderr, cmd.ExtraFiles = c.bundle, conmonLog, []*os.File{theirs, theirs}
	// conmon refuses a path that its locale cannot spell.
	cmd.Env = append(cmd.Env, "_OCI_STARTPIPE=3", "_OCI_SYNCPIPE=4", "LC_CTYPE=C.UTF-8")
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("starting conmon: %w", err)
	}
	_ = theirs.Close()
	if c.monitor.Conmon, err = findProcess(cmd.Process.Pid); err != nil {
		return errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	_ = cmd.Process.Release()

	// If this process dies, conmon goes ahead unasked. config.json comes last, so that a
	// conmon that is not on record and in its place has nothing to run.
	if err := r.cgroups.monitors().add(c.monitor.Conmon.PID); err != nil {
		return fmt.Errorf("moving conmon to its cgroup: %w", err)
	}
	if err := writeRecord(c.monitorPath(), c.monitor); err != nil {
		return err
	}
	if err := writeRecord(filepath.Join(c.bundle, "config.json"), config); err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, createTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = ours.SetDeadline(time.Now()) })()
	var reply struct {
		PID     int    `json:"data"`
		Message string `json:"message"`
	}
	if _, err = ours.Write([]byte{0}); err == nil {
		err = json.NewDecoder(ours).Decode(&reply)
	}
	if err != nil {
		said, _ := os.ReadFile(conmonLog.Name())
		return fmt.Errorf("waiting for conmon: %w %s", cmp.Or(ctx.Err(), err), said)
	}
	if reply.PID <= 0 {
		return startError{cmp.Or(strings.TrimSpace(reply.Message), "runc create failed")}
	}
	if c.monitor.Init, err = findProcess(reply.PID); err != nil {
		return errDiedEarly
	}
	return errors.Join(writeRecord(c.monitorPath(), c.monitor), c.linkNextLog())
}

// abort ends a conmon and all that it has started. A runc that is still at work shares
// its process group. conmon is given a moment to reap them and leave by itself.
func (m monitorRecord) abort(ctx context.Context, group cgroup) error {
	if alive, err := m.Conmon.alive(); !alive {
		return err
	}
	if err := group.kill(ctx); err != nil {
		return err
	}
	moment, cancel := context.WithTimeout(ctx, 250*time.Millisecond)
	defer cancel()
	if m.Conmon.wait(moment) == nil {
		return nil
	}
	if err := unix.Kill(-m.Conmon.PID, unix.SIGKILL); err != nil && !errors.Is(err, unix.ESRCH) {
		return err
	}
	return m.Conmon.wait(ctx)
}

// The requests that conmon takes on its control pipe.
const (
	resizeTerminal = 1
	reopenLog      = 2
)

func (c *container) tellConmon(request int, height, width uint16) error {
	control, err := os.OpenFile(filepath.Join(c.bundle, "ctl"), os.O_WRONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(control, "%d %d %d\n", request, height, width)
	return errors.Join(err, control.Close())
}
