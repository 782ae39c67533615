// Package zones runs each pod as one illumos zone, by driving zonecfg, zoneadm, dladm, zfs and
// zlogin. Package helper has the processes that run and watch the containers.
//
// Nothing here is tied to illumos at compile time, so that it can be tested against fake commands.
package zones

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/shared/podfit"
)

// Config configures a Runtime.
type Config struct {
	// Dir holds the runtime's state.
	Dir string
	// Dataset is a mounted ZFS filesystem, below which each zone gets its own.
	Dataset string
	// Link is the etherstub or interface that the pods' VNICs are made over.
	Link string
	// PodCIDR is the network on Link. Its first address is the pods' router.
	PodCIDR netip.Prefix
	// PodPidsLimit bounds each pod's threads. Zero means no limit.
	PodPidsLimit int64
	// Programs is the directory of zonecfg and the rest. It defaults to /usr/sbin.
	Programs string
}

// Runtime implements runtime.Runtime.
type Runtime struct {
	config     Config
	host       host
	dir        layout
	lock       *flock.Flock
	mountpoint string

	// watching ends at Close, which waits for the watchers.
	watching     context.Context
	stopWatching context.CancelFunc
	watchers     sync.WaitGroup

	// mu guards the fields below and what changes in each sandbox and container. It is
	// never held over I/O.
	mu         sync.Mutex
	addresses  *network.Pool
	sandboxes  map[types.UID]*sandbox
	containers map[string]*container
	notify     func(types.UID)
}

var _ runtime.Runtime = (*Runtime)(nil)

// Preflight reports what this host lacks to run pods, and changes nothing. It ignores config.Dir.
func Preflight(ctx context.Context, config Config) error {
	_, err := inspect(ctx, config)
	return err
}

func inspect(ctx context.Context, config Config) (mountpoint string, err error) {
	h := hostAt(config.Programs)
	for _, program := range []string{"zonecfg", "zoneadm", "zlogin", "dladm", "zfs"} {
		if _, lacking := exec.LookPath(h.path(program)); lacking != nil {
			err = errors.Join(err, fmt.Errorf("%s is missing: zones need the global zone of an illumos host", h.path(program)))
		}
	}
	if cidr := config.PodCIDR; !cidr.Addr().Is4() || cidr.Bits() < 8 || cidr.Bits() > 30 {
		err = errors.Join(err, fmt.Errorf("--pod-cidr %s: use an IPv4 range from /8 to /30", cidr))
	}
	if err != nil {
		return "", err
	}
	if found, failed := h.lists(ctx, config.Link, "dladm", "show-link", "-p", "-o", "link"); failed != nil {
		err = failed
	} else if !found || config.Link == "" {
		err = fmt.Errorf("there is no link %q for the pods: make one with dladm create-etherstub", config.Link)
	}
	mountpoint, failed := h.run(ctx, "zfs", "list", "-H", "-o", "mountpoint", config.Dataset)
	switch {
	case failed != nil:
		err = errors.Join(err, fmt.Errorf("there is no dataset %q for the zones: make one with zfs create (%w)", config.Dataset, failed))
	case !filepath.IsAbs(mountpoint):
		err = errors.Join(err, fmt.Errorf("dataset %s has the mountpoint %s: give it a directory with zfs set", config.Dataset, mountpoint))
	default:
		err = errors.Join(err, checkBrandPath("dataset "+config.Dataset, mountpoint))
	}
	return mountpoint, err
}

// New opens the runtime in config.Dir and takes over the pods that run there.
func New(ctx context.Context, config Config) (*Runtime, error) {
	mountpoint, err := inspect(ctx, config)
	if err == nil {
		err = os.MkdirAll(layout(config.Dir).pods(), 0o700)
	}
	if err != nil {
		return nil, err
	}
	r, err := open(ctx, config)
	if err != nil {
		return nil, err
	}
	r.mountpoint = mountpoint
	if err := errors.Join(checkBrandPath("the data directory", string(r.dir)), r.checkAddresses(), r.dir.installProgram()); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func open(ctx context.Context, config Config) (*Runtime, error) {
	dir, err := filepath.Abs(config.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	r := &Runtime{
		config: config, host: hostAt(config.Programs), dir: layout(dir), lock: flock.New(layout(dir).lock()),
		addresses: network.NewPool(config.PodCIDR.Masked()),
		sandboxes: map[types.UID]*sandbox{}, containers: map[string]*container{}, notify: func(types.UID) {},
	}
	// A child that a killed process had just forked shares its lock until it execs.
	locking, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if locked, err := r.lock.TryLockContext(locking, 10*time.Millisecond); !locked {
		return nil, fmt.Errorf("%s is in use by another node: %w", dir, err)
	}
	r.watching, r.stopWatching = context.WithCancel(context.Background())
	if err := r.load(ctx); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// Close implements runtime.Runtime.
func (r *Runtime) Close() error {
	r.mu.Lock()
	r.stopWatching()
	r.mu.Unlock()
	r.watchers.Wait()
	return r.lock.Close()
}

// Version implements runtime.Runtime. Zones have no version apart from the system's, so it names the brand.
func (r *Runtime) Version() string { return "zones://illumos" }

// Features implements runtime.Runtime.
func (r *Runtime) Features() podfit.Runtime { return podfit.Zones() }

// Notify implements runtime.Runtime.
func (r *Runtime) Notify(exited func(types.UID)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notify = exited
}

// AvoidAddress implements runtime.Runtime.
func (r *Runtime) AvoidAddress(ip netip.Addr) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.addresses.Avoid(ip)
}

// Sandboxes implements runtime.Runtime.
func (r *Runtime) Sandboxes() (all []runtime.Sandbox) {
	for _, s := range r.allSandboxes() {
		if snapshot, made := r.snapshot(s); made {
			all = append(all, snapshot)
		}
	}
	return all
}

// Sandbox implements runtime.Runtime.
func (r *Runtime) Sandbox(pod types.UID) (runtime.Sandbox, bool) {
	r.mu.Lock()
	s := r.sandboxes[pod]
	r.mu.Unlock()
	if s == nil {
		return runtime.Sandbox{}, false
	}
	return r.snapshot(s)
}

func (r *Runtime) allSandboxes() []*sandbox {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.sandboxes))
}
