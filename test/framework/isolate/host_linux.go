package isolate

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// cgroupsVar lists the cgroups that a new host's first process must join.
const cgroupsVar = "PODSTEAD_TEST_HOST_CGROUPS"

// Available says why no private host can be made, or returns nil.
func Available() error {
	if os.Geteuid() != 0 {
		return errors.New("these tests need root to make a private host; run `make test`")
	}
	return nil
}

// run starts this program again in a new private host, waits for it, and removes the host.
func run(owner string, args []string, stdout, stderr io.Writer) error {
	return runHost([]string{ownerVar + "=" + owner}, args, stdout, stderr, forwardSignals)
}

// runHost calls started with the host's first process, and what that returns once the process has ended.
func runHost(env, args []string, stdout, stderr io.Writer, started func(*os.Process) (ended func())) (err error) {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// A short name leaves room in the paths of Unix sockets, even in a nested host.
	scratch, err := os.MkdirTemp("", "h")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil && os.Getenv("PODSTEAD_TEST_KEEP") != "" {
			_, _ = fmt.Fprintln(stderr, "the private host's files are kept in", scratch)
			return
		}
		err = errors.Join(err, os.RemoveAll(scratch))
	}()
	if err := os.Chmod(scratch, 0o777|os.ModeSticky); err != nil {
		return err
	}
	groups, err := makeCgroups("testhost-" + filepath.Base(scratch))
	defer func() { err = errors.Join(err, removeCgroups(groups)) }()
	if err != nil {
		return fmt.Errorf("making the private host's cgroups: %w", err)
	}

	cmd := exec.Command(self, args...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	cmd.Env = append(append(os.Environ(), env...), cgroupsVar+"="+strings.Join(groups, "\n"), "TMPDIR="+scratch,
		"NO_PROXY=*", "no_proxy=*", "GOPROXY=off", "KUBECONFIG="+filepath.Join(scratch, "no-kubeconfig"))
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWNS | syscall.CLONE_NEWPID | syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC,
		Pdeathsig:  syscall.SIGKILL,
	}
	// Pdeathsig fires when the starting thread ends, so that thread must stay.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("starting a private host: %w", err)
	}
	defer started(cmd.Process)()
	return cmd.Wait()
}

// forwardSignals passes on requests to end, so that this process lives to clean up.
func forwardSignals(to *os.Process) (stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGHUP)
	go func() {
		for s := range signals {
			_ = to.Signal(s) // It may have ended already.
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}
