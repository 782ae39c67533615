package isolate

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

// The first process of a private host never reaches main. Package initialisation
// is locked to the main thread, which matters because unshare acts on one thread.
func init() {
	groups := os.Getenv(cgroupsVar)
	if groups == "" || os.Getpid() != 1 {
		return
	}
	status, err := boot(strings.Split(groups, "\n"))
	if err != nil {
		fmt.Fprintln(os.Stderr, "setting up a private host:", err)
		os.Exit(1)
	}
	os.Exit(status)
}

// boot sets up the host, runs the tests as a child, and reaps orphans until the tests end.
func boot(groups []string) (status int, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	if err := setUp(groups); err != nil {
		return 0, err
	}
	if err := os.Unsetenv(cgroupsVar); err != nil {
		return 0, err
	}
	args := os.Args
	if os.Getenv(neighbourVar) != "" {
		self, args = args[1], args[1:]
	}
	tests, err := os.StartProcess(self, args, &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
	if err != nil {
		return 0, err
	}
	defer forwardSignals(tests)()
	for {
		var ended unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &ended, 0, nil); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return 0, err
		case pid == tests.Pid && ended.Signaled():
			return 128 + int(ended.Signal()), nil
		case pid == tests.Pid:
			return ended.ExitStatus(), nil
		}
	}
}

func setUp(groups []string) error {
	for _, step := range []func() error{
		// This comes first, or the mounts below would reach the real host.
		func() error { return mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "") },
		func() error { return replaceMount("/proc", "proc") },
		func() error { return enterCgroups(groups) },
		privateRun,
		shadowGlobalSysctls,
		// As under systemd; mount propagation into containers depends on it.
		func() error { return mount("", "/", "", unix.MS_REC|unix.MS_SHARED, "") },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	if number, err := strconv.Atoi(os.Getenv(neighbourVar)); err == nil {
		return (&Neighbour{Number: number}).joinNetwork()
	}
	return errors.Join(unix.Sethostname([]byte(Hostname)), deadEndNetwork())
}

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return &fs.PathError{Op: "mount", Path: target, Err: err}
	}
	return nil
}

// replaceMount swaps a kernel filesystem, and all below it, for one that shows the new namespaces.
func replaceMount(target, kind string) error {
	if err := unix.Unmount(target, unix.MNT_DETACH); err != nil {
		return &fs.PathError{Op: "unmount", Path: target, Err: err}
	}
	return mount(kind, target, kind, unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "")
}

// privateRun gives the host an empty /run, and a resolver that fails at once instead of timing out.
func privateRun() error {
	// Under systemd-resolved this is a link into /run.
	resolvConf, resolvErr := filepath.EvalSymlinks("/etc/resolv.conf")
	if err := mount("tmpfs", "/run", "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755"); err != nil {
		return err
	}
	if errors.Is(resolvErr, fs.ErrNotExist) {
		return nil
	}
	if resolvErr != nil {
		return resolvErr
	}
	content := []byte("nameserver " + Address + "\n")
	if strings.HasPrefix(resolvConf, "/run/") {
		return writeFile(resolvConf, content)
	}
	return shadow(resolvConf, content)
}

// shadowGlobalSysctls covers the settings that a kubelet writes and no namespace holds.
func shadowGlobalSysctls() error {
	for _, key := range []string{
		"kernel/keys/root_maxbytes", "kernel/keys/root_maxkeys", "kernel/panic", "kernel/panic_on_oops",
		"vm/overcommit_memory", "vm/panic_on_oom",
	} {
		path := filepath.Join("/proc/sys", key)
		value, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if err := shadow(path, value); err != nil {
			return err
		}
	}
	return nil
}

// shadow hides a file of the real host behind a private one.
func shadow(path string, content []byte) error {
	private := filepath.Join("/run/shadow", path)
	if err := writeFile(private, content); err != nil {
		return err
	}
	return mount(private, path, "", unix.MS_BIND, "")
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// deadEndNetwork gives the host an address and a default route, which Kubernetes
// needs to choose a node address. Both ends of the link are here, so it leads nowhere.
func deadEndNetwork() error {
	uplink := &netlink.Veth{LinkAttrs: netlink.NewLinkAttrs(), PeerName: "nowhere"}
	uplink.Name = "uplink"
	if err := netlink.LinkAdd(uplink); err != nil {
		return fmt.Errorf("adding a veth pair: %w", err)
	}
	for _, name := range []string{"lo", uplink.Name, uplink.PeerName} {
		if err := netlink.LinkSetUp(&netlink.Device{LinkAttrs: netlink.LinkAttrs{Name: name}}); err != nil {
			return fmt.Errorf("bringing up %s: %w", name, err)
		}
	}
	address := &netlink.Addr{IPNet: &net.IPNet{IP: net.ParseIP(Address), Mask: net.CIDRMask(24, 32)}}
	if err := netlink.AddrAdd(uplink, address); err != nil {
		return fmt.Errorf("adding the host's address: %w", err)
	}
	// Nothing answers at the gateway.
	if err := netlink.RouteAdd(&netlink.Route{LinkIndex: uplink.Index, Gw: net.IPv4(10, 99, 0, 254)}); err != nil {
		return fmt.Errorf("adding the default route: %w", err)
	}
	return nil
}
