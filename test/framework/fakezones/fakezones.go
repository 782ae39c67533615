//go:build linux

// Package fakezones plays zonecfg, zoneadm, zlogin, dladm and zfs on Linux, for tests in a private
// host. It follows their manuals and source, traps included, and refuses whatever it does not
// know. A zone is a set of namespaces with its own root, where commands really run. Resource
// controls are parsed and kept, but not enforced.
//
// The programs are the test binary under other names. The package shares no code with the runtime.
package fakezones

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"testing"

	"github.com/vishvananda/netlink"

	"github.com/podstead/podstead/test/framework/isolate"
)

// Host is an illumos host with no zones yet.
type Host struct {
	// Programs is the directory of the programs.
	Programs string
	// Dataset is an empty ZFS filesystem.
	Dataset string
	// Link is a bridge, on which the host has the first address of the pods' range.
	Link string

	t testing.TB
}

var programs = map[string]func(*State, []string) error{"zonecfg": zonecfg, "zoneadm": zoneadm, "dladm": dladm, "zfs": zfs, "zlogin": nil}

func init() {
	if len(os.Args) == 0 {
		return
	}
	dir, name := filepath.Split(os.Args[0])
	var err error
	if _, known := programs[name]; known {
		err = run(dir, name, os.Args[1:])
	} else if name == kernelName {
		err = startZone()
	} else {
		return
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		if errors.Is(err, errUsage) {
			os.Exit(2)
		}
		os.Exit(1)
	}
	os.Exit(0)
}

var errUsage = errors.New("usage error")

// exitStatus ends a program without a message.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprint("exit status ", int(e)) }

// Install makes the programs. The test must run in a private host.
func Install(t testing.TB, pods netip.Prefix) *Host {
	t.Helper()
	if !isolate.Inside() {
		t.Fatal("the fake commands need a private host")
	}
	h := &Host{Programs: t.TempDir(), Dataset: "tank/zones", Link: "podstub0", t: t}
	self, err := os.Executable()
	h.must(err)
	for name := range programs {
		h.must(os.Symlink(self, filepath.Join(h.Programs, name)))
	}
	// zoneadm's list has to escape this colon.
	mountpoint := filepath.Join(h.Programs, "tank:zones")
	h.must(os.Mkdir(mountpoint, 0o755))
	h.must(writeState(h.Programs, &State{Link: h.Link, Datasets: map[string]string{h.Dataset: mountpoint}, Zones: map[string]*Zone{}}))

	bridge := &netlink.Bridge{LinkAttrs: netlink.NewLinkAttrs()}
	bridge.Name, bridge.HardwareAddr = h.Link, net.HardwareAddr{2, 0, 0, 0, 0, 1}
	h.must(netlink.LinkAdd(bridge))
	router := &net.IPNet{IP: pods.Masked().Addr().Next().AsSlice(), Mask: net.CIDRMask(pods.Bits(), 32)}
	h.must(errors.Join(netlink.AddrAdd(bridge, &netlink.Addr{IPNet: router}), netlink.LinkSetUp(bridge)))
	t.Cleanup(func() {
		h.Crash()
		h.must(netlink.LinkDel(bridge))
	})
	return h
}

func (h *Host) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *Host) change(work func(*State) error) {
	h.t.Helper()
	h.must(withState(h.Programs, work))
}

// State returns all that is on the host.
func (h *Host) State() (state State) {
	h.t.Helper()
	h.change(func(s *State) error { state = *s; return nil })
	return state
}

// Zones returns the configured zones by name.
func (h *Host) Zones() map[string]*Zone { return h.State().Zones }

// Crash does what a reboot does: zones stop, and temporary VNICs go.
func (h *Host) Crash() {
	h.t.Helper()
	h.change(func(s *State) (err error) {
		for _, z := range s.Zones {
			err = errors.Join(err, z.halt())
		}
		s.VNICs = nil
		return err
	})
}

// Fail makes a later call go wrong. With skip 0 it is the next one.
func (h *Host) Fail(skip int, how Fault) {
	h.t.Helper()
	h.change(func(s *State) error {
		s.FaultAt, s.Fault = len(s.Calls)+skip, how
		return nil
	})
}

// Userland returns the scripts, by path, that make an image of busybox pass for one of illumos.
// They must be executable.
func Userland() map[string]string {
	const header = "#!/bin/sh\nset -e\nPATH=/bin\nfail() { echo \"$0: $*\" >&2; exit 1; }\ncd " + volatile + "\n"
	return map[string]string{
		"sbin/sh":          "#!/bin/sh\nPATH=$PATH:/bin exec /bin/sh \"$@\"\n",
		"usr/bin/hostname": "#!/bin/sh\nexec /bin/hostname \"$@\"\n",
		"usr/lib/fs/fd/mount": header + `test "$*" = "fd /dev/fd" || fail usage
ln -s /proc/self/fd fd
`,
		"lib/inet/ipmgmtd": header + `test "$SMF_FMRI" = svc:/network/ip-interface-management:default || fail not started as a service
touch ipmgmt_door
# Some releases apply the zone's configuration here, and some do not. The address picks one.
case $(cat allowed-address) in *[13579]/*)
	/sbin/ifconfig "$(cat physical)" plumb
	ip address add "$(cat allowed-address)" dev ` + zoneLink + `
	ip link set ` + zoneLink + ` up
	ip route add default via "$(cat defrouter)"
esac
`,
		"sbin/ifconfig": header + `test -e ipmgmt_door || fail could not reach ipmgmtd
test "$1" = lo0 || test "$1" = "$(cat physical)" || fail "no link $1"
test "$# $2" != "2 plumb" || exec mkdir "plumbed-$1"
test "$# $3 $5" = "5 netmask up" || fail usage
test -e "plumbed-$1" || fail "no interface $1"
test "$1" != lo0 || exec /bin/ifconfig lo "$2" netmask "$4" up
grep -q "^$2/" allowed-address || fail "$2 is not allowed"
exec /bin/ifconfig ` + zoneLink + ` "$2" netmask "$4" up
`,
		"usr/sbin/route": header + `case "$# $1 $2 $3" in
"4 -n add default") exec ip route add default via "$4" ;;
"3 -n get default") ip route | grep ^default ;;
*) fail usage ;;
esac
`,
	}
}
