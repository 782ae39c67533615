package node

import (
	"context"
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/node/runtime"
)

var errNoRuntime = errors.New("this release has no container runtime for illumos")

// Preflight reports what this host lacks to run pods, and changes nothing.
func Preflight(Options) error { return errNoRuntime }

func openRuntime(context.Context, Config) (runtime.Runtime, error) { return nil, errNoRuntime }

func stopRuntime(context.Context, string) error { return errNoRuntime }

func memorySize() (int64, error) {
	const scPhysPages = 500 // _SC_PHYS_PAGES in <sys/unistd.h>
	pages, err := unix.Sysconf(scPhysPages)
	return pages * int64(os.Getpagesize()), err
}

func diskSize(dir string) (int64, error) {
	var fs unix.Statvfs_t
	err := unix.Statvfs(dir, &fs)
	return int64(fs.Blocks * fs.Frsize), err
}
