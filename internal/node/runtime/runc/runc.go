//go:build linux

// Package runc runs pods on Linux. Each container is started by runc and watched by a
// conmon of its own, which writes its log and exit code and outlives this process.
package runc

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"os"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/node/runtime"
)

// Config configures a Runtime.
type Config struct {
	// Dir holds the runtime's state, and the containers' writable layers.
	Dir     string
	PodCIDR netip.Prefix
	// CgroupParent is the cgroup below which pods are placed, such as "/pods". By default
	// it is a scope delegated by systemd, or without systemd the process's own cgroup.
	// A change takes effect after Down or a reboot.
	CgroupParent string
	// PodPidsLimit bounds each pod's processes and threads. Zero means no limit.
	PodPidsLimit int64
	// SeccompDir holds the seccomp profiles of type Localhost.
	SeccompDir string
}

// Runtime implements runtime.Runtime.
type Runtime struct {
	config  Config
	host    host
	dir     layout
	lock    *os.File
	cgroups cgroupTree
	network *network.Network

	// watching ends at Close, which waits for the watchers.
	watching     context.Context
	stopWatching context.CancelFunc
	watchers     sync.WaitGroup

	// migrating is held by prepareMigration.
	migrating sync.Mutex

	// mu guards the fields below and what changes in each sandbox and container. It is
	// never held over I/O.
	mu         sync.Mutex
	sandboxes  map[types.UID]*sandbox
	containers map[string]*container
	notify     func(types.UID)
	// firstCeilings are those of a new pod.
	firstCeilings runtime.Ceilings
}

var _ runtime.Runtime = (*Runtime)(nil)

// New opens the runtime in config.Dir and takes over the pods that run there.
func New(ctx context.Context, config Config) (_ *Runtime, err error) {
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return nil, err
	}
	r, err := open(config)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, r.Close())
		}
	}()
	if err := r.dir.recordIdentity(); err != nil {
		// A full disk must not stop the node. The ID holds until a reboot without the record.
		klog.ErrorS(err, "Recording the node's ID")
	}
	if err := r.dir.mountRun(); err != nil {
		return nil, err
	}
	if err := r.cgroups.ensure(ctx, r.dir.cgroupRecord(), config.CgroupParent); err != nil {
		return nil, fmt.Errorf("setting up cgroups: %w", err)
	}
	avoidOOMKiller()
	if r.host, err = inspectHost(ctx); err != nil {
		return nil, err
	}
	if err := r.load(ctx); err != nil {
		return nil, err
	}
	attached := map[string]network.Attachment{}
	for _, s := range r.allSandboxes() {
		if r.isReady(s) && s.Network.IP.IsValid() {
			attached[string(s.uid)] = s.Network
		}
	}
	if r.network, err = network.Open(ctx, r.dir.id, config.PodCIDR, attached); err != nil {
		return nil, err
	}
	if err := r.releaseStopped(ctx); err != nil {
		return nil, err
	}
	r.watchers.Go(r.repairNetworkLoop)
	return r, nil
}

func (r *Runtime) repairNetworkLoop() {
	for ticks := time.Tick(2 * time.Second); ; {
		select {
		case <-r.watching.Done():
			return
		case <-ticks:
		}
		if err := r.network.Repair(r.watching); err != nil && r.watching.Err() == nil {
			klog.ErrorS(err, "Restoring the pod network's rules")
		}
	}
}

// open locks the directory, and makes nothing on the host.
func open(config Config) (*Runtime, error) {
	dir, err := newLayout(config.Dir)
	if err != nil {
		return nil, err
	}
	r := &Runtime{
		config:     config,
		dir:        dir,
		sandboxes:  map[types.UID]*sandbox{},
		containers: map[string]*container{},
		notify:     func(types.UID) {},
	}
	if r.lock, err = dir.lock(); err != nil {
		return nil, err
	}
	r.watching, r.stopWatching = context.WithCancel(context.Background())
	if r.cgroups, err = loadCgroupTree(dir.cgroupRecord(), dir.id); err != nil {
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

// Version implements runtime.Runtime.
func (r *Runtime) Version() string { return "runc://" + r.host.runcVersion }

// Notify implements runtime.Runtime.
func (r *Runtime) Notify(exited func(types.UID)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notify = exited
}

// AvoidAddress implements runtime.Runtime.
func (r *Runtime) AvoidAddress(ip netip.Addr) { r.network.Avoid(ip) }

// Sandboxes implements runtime.Runtime.
func (r *Runtime) Sandboxes() []runtime.Sandbox {
	r.mu.Lock()
	defer r.mu.Unlock()
	var all []runtime.Sandbox
	for _, s := range r.sandboxes {
		if s.recorded() {
			all = append(all, s.snapshot())
		}
	}
	return all
}

// Sandbox implements runtime.Runtime.
func (r *Runtime) Sandbox(pod types.UID) (runtime.Sandbox, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s := r.sandboxes[pod]; s != nil && s.recorded() {
		return s.snapshot(), true
	}
	return runtime.Sandbox{}, false
}

func (r *Runtime) allSandboxes() []*sandbox {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.sandboxes))
}
