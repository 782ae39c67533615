//go:build linux

package fakezones

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

const (
	kernelName = "standin-zsched"
	volatile   = "/etc/svc/volatile"
	// zoneLink is a VNIC's real name, since Linux takes only 15 characters.
	zoneLink = "vnic0"
)

func (z *Zone) hostLink() string { return fmt.Sprint("zone", z.ID) }

// boot starts a process in new namespaces, which mounts the zone and becomes its init.
func (s *State) boot(z *Zone) error {
	if err := s.verify(z); err != nil {
		return err
	}
	config, err := json.Marshal(z)
	if err != nil {
		return err
	}
	cmd := exec.Command("/proc/self/exe")
	cmd.Args, cmd.Env, cmd.Stdin = []string{kernelName}, []string{}, bytes.NewReader(config)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Cloneflags: unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC}
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	if message, _ := io.ReadAll(stderr); len(message) > 0 {
		return fmt.Errorf("could not boot: %s", message)
	}
	s.LastID++
	z.State, z.ID, z.PID = "running", s.LastID, cmd.Process.Pid

	bridge, err := netlink.LinkByName(s.Link)
	if err != nil {
		return err
	}
	veth := netlink.NewVeth(netlink.NewLinkAttrs())
	veth.Name, veth.MasterIndex, veth.Flags = z.hostLink(), bridge.Attrs().Index, net.FlagUp
	veth.PeerName, veth.PeerNamespace = zoneLink, netlink.NsPid(z.PID)
	// An address that is used again keeps its entry in the host's ARP cache true.
	veth.PeerHardwareAddr = append(net.HardwareAddr{2, 1}, netip.MustParsePrefix(z.Net.AllowedAddress).Addr().AsSlice()...)
	return netlink.LinkAdd(veth)
}

func (z *Zone) halt() error {
	if z.State != "running" {
		return nil
	}
	// The link goes with its namespace, but only some time later.
	if link, err := netlink.LinkByName(z.hostLink()); err == nil {
		_ = netlink.LinkSetDown(link)
	}
	if init, err := unix.PidfdOpen(z.PID, 0); err == nil {
		defer func() { _ = unix.Close(init) }()
		_ = unix.PidfdSendSignal(init, unix.SIGKILL, nil, 0)
		// The first process of a namespace ends last.
		for deadline := time.Now().Add(time.Minute); ; {
			if n, _ := unix.Poll([]unix.PollFd{{Fd: int32(init), Events: unix.POLLIN}}, 1000); n > 0 {
				break
			} else if time.Now().After(deadline) {
				return errors.New("unable to destroy zone")
			}
		}
	}
	z.State, z.ID, z.PID = "installed", 0, 0
	return nil
}

func startZone() error {
	var z Zone
	if err := json.NewDecoder(os.Stdin).Decode(&z); err != nil {
		return err
	}
	if os.Getpid() != 1 {
		return errors.New("not in a zone's own namespaces")
	}
	if err := errors.Join(unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""), z.mountDevices()); err != nil {
		return err
	}
	slices.SortFunc(z.Mounts, func(a, b Mount) int { return cmp.Compare(a.Dir, b.Dir) })
	for _, m := range z.Mounts {
		if err := z.loopback(m); err != nil {
			return fmt.Errorf("mounting %s: %w", m.Dir, err)
		}
	}
	if err := errors.Join(unix.Chroot(z.root()), unix.Chdir("/")); err != nil {
		return err
	}
	if err := errors.Join(
		unix.Mount("proc", "/proc", "proc", 0, ""), unix.Mount("swap", volatile, "tmpfs", 0, ""),
		os.WriteFile(volatile+"/physical", []byte(z.Net.Physical), 0o444),
		os.WriteFile(volatile+"/allowed-address", []byte(z.Net.AllowedAddress), 0o444),
		os.WriteFile(volatile+"/defrouter", []byte(z.Net.Router), 0o444),
	); err != nil {
		return err
	}
	// A zone's init starts with no file open.
	for fd := range 3 {
		unix.CloseOnExec(fd)
	}
	return fmt.Errorf("%s: %w", z.initPath(), unix.Exec(z.initPath(), []string{z.initPath()}, nil))
}

// mountDevices makes a /dev in which, as in a real zone's, nothing can be created.
func (z *Zone) mountDevices() error {
	dev := filepath.Join(z.root(), "dev")
	if err := unix.Mount("dev", dev, "tmpfs", 0, "mode=755"); err != nil {
		return err
	}
	errs := []error{
		os.Mkdir(dev+"/pts", 0o755), unix.Mount("pts", dev+"/pts", "devpts", 0, "newinstance,ptmxmode=0666"), os.Symlink("pts/ptmx", dev+"/ptmx"),
		// These lead nowhere until the zone has mounted /dev/fd itself.
		os.Symlink(volatile+"/fd", dev+"/fd"), os.Symlink("fd/1", dev+"/stdout"), os.Symlink("fd/2", dev+"/stderr"),
	}
	for _, name := range []string{"/null", "/zero", "/urandom", "/tty"} {
		errs = append(errs, os.WriteFile(dev+name, nil, 0o666), unix.Mount("/dev"+name, dev+name, "", unix.MS_BIND, ""))
	}
	return errors.Join(append(errs, unix.Mount("", dev, "", unix.MS_REMOUNT|unix.MS_RDONLY, ""))...)
}

// loopback, like zoneadmd, follows no link on the way to a mount point, and makes a directory of one that is missing.
func (z *Zone) loopback(m Mount) error {
	if filepath.Clean(m.Dir) != m.Dir {
		return errors.New("not a canonical path")
	}
	point := z.root()
	for name := range strings.SplitSeq(m.Dir[1:], "/") {
		point = filepath.Join(point, name)
		info, err := os.Lstat(point)
		if errors.Is(err, fs.ErrNotExist) {
			err = os.Mkdir(point, 0o755)
		} else if err == nil && info.Mode()&fs.ModeSymlink != 0 {
			err = fmt.Errorf("%s is a symlink", point)
		}
		if err != nil {
			return err
		}
	}
	flags := uintptr(unix.MS_BIND | unix.MS_REMOUNT)
	for _, option := range m.Options {
		flags |= map[string]uintptr{"ro": unix.MS_RDONLY, "nodevices": unix.MS_NODEV}[option]
	}
	if err := unix.Mount(m.Special, point, "", unix.MS_BIND, ""); err != nil {
		return err
	}
	return unix.Mount("", point, "", flags, "")
}
