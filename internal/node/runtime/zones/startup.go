package zones

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strings"

	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/node/runtime/zones/helper"
)

// The programs that an image must have.
const (
	shell           = "/sbin/sh"
	ipmgmtd         = "/lib/inet/ipmgmtd"
	ifconfig        = "/sbin/ifconfig"
	route           = "/usr/sbin/route"
	hostnameProgram = "/usr/bin/hostname"
	mountFD         = "/usr/lib/fs/fd/mount"
)

type command struct {
	argv []string
	// mayFail marks work that may have been done already. A later command fails if it has not.
	mayFail bool
}

// startupCommands do the little of SMF's work that a pod needs.
func startupCommands(vnic string, address netip.Prefix, hostname string) []command {
	must := func(argv ...string) command { return command{argv: argv} }
	try := func(argv ...string) command { return command{argv: argv, mayFail: true} }
	return []command{
		must(hostnameProgram, hostname),
		// The brand makes /dev/stdout and the like as links into this, but does not mount it.
		must(mountFD, "fd", "/dev/fd"),
		// ifconfig needs this daemon, which starts only as a service. Depending on the brand
		// that the kernel reports, it applies allowed-address and defrouter by itself.
		must("export", "SMF_FMRI=svc:/network/ip-interface-management:default"),
		must(ipmgmtd),
		try(ifconfig, "lo0", "plumb"),
		must(ifconfig, "lo0", "127.0.0.1", "netmask", "255.0.0.0", "up"),
		try(ifconfig, vnic, "plumb"),
		must(ifconfig, vnic, address.Addr().String(), "netmask", net.IP(net.CIDRMask(address.Bits(), 32)).String(), "up"),
		try(route, "-n", "add", "default", network.Gateway(address).String()),
		must(route, "-n", "get", "default"),
	}
}

// runInside runs commands in a zone until one fails. zlogin exits with 0 when its shell is
// killed, so success is a word that the shell prints last.
func (h host) runInside(ctx context.Context, zone string, commands []command) error {
	const done = "podstead-done"
	var script strings.Builder
	for _, c := range commands {
		line, err := helper.ShellQuote(c.argv...)
		if err != nil {
			return err
		}
		if !c.mayFail {
			line += " || exit 1"
		}
		script.WriteString(line + "; ")
	}
	out, err := h.run(ctx, "zlogin", h.enter(zone).Shell(script.String()+"echo "+done)...)
	if err == nil && !strings.HasSuffix(out, done) {
		return fmt.Errorf("the shell that was setting up zone %s was killed", zone)
	}
	return err
}
