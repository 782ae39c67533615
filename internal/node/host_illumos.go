package node

import (
	"context"
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/node/netpolicy"
	"github.com/podstead/podstead/internal/node/runtime"
)

const defaultRuntime = RuntimeZones

var errNoRunc = errors.New("runc needs Linux: use --runtime zones")

func preflightRunc(Options) error { return errNoRunc }

func openRunc(context.Context, Config) (runtime.Runtime, error) { return nil, errNoRunc }

func firewallOf(runtime.Runtime) netpolicy.Firewall { return nil }

func stopRunc(context.Context, string) error { return nil }

func memorySize() (int64, error) {
	const scPhysPages = 500 // _SC_PHYS_PAGES in <sys/unistd.h>
	pages, err := unix.Sysconf(scPhysPages)
	return pages * int64(os.Getpagesize()), err
}
