package node

import (
	"context"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/node/netpolicy"
	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/runtime/runc"
)

const defaultRuntime = RuntimeRunc

func preflightRunc(o Options) error { return runc.Preflight(o.PodCIDR) }

func openRunc(ctx context.Context, config Config) (runtime.Runtime, error) {
	return runc.New(ctx, runc.Config{
		Dir:          runtimeDir(config.Dir),
		PodCIDR:      config.PodCIDR,
		CgroupParent: config.CgroupParent,
		PodPidsLimit: config.PodMaxPids,
		SeccompDir:   filepath.Join(config.Dir, "seccomp"),
	})
}

func firewallOf(r runtime.Runtime) netpolicy.Firewall {
	if r, ok := r.(*runc.Runtime); ok {
		return r.NewFirewall()
	}
	return nil
}

func stopRunc(ctx context.Context, dir string) error { return runc.Down(ctx, dir) }

// ImageUsers finds the pods that use each image of the node in dir, whether or not that is running.
func ImageUsers(dir string) image.Users {
	return func() (map[string][]string, error) { return runc.ImageUsers(runtimeDir(dir)) }
}

func memorySize() (int64, error) {
	var info unix.Sysinfo_t
	err := unix.Sysinfo(&info)
	return int64(info.Totalram) * int64(info.Unit), err
}
