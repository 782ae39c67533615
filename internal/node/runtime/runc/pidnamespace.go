//go:build linux

package runc

import (
	"errors"
	"fmt"
	"os"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/runtime/launch"
)

// pidNamespace is another container's, held open so that runc cannot be sent to that of a
// process which has since been given its PID.
type pidNamespace struct {
	*os.File
	init process
	// gone is the error to give once init has exited.
	gone error
}

// pidNamespaceFor opens the namespace that c must join: the reaper's, or its target's. It is nil if there is none.
func (r *Runtime) pidNamespaceFor(c *container, spec runtime.ContainerSpec) (*pidNamespace, error) {
	if sharesProcesses(spec.Pod) && !c.Reaper {
		return r.openPIDNamespace(c.sandbox, func(other *container) bool { return other.Reaper },
			fmt.Errorf("sandbox %s: %w", c.sandbox.uid, runtime.ErrNotRunning))
	}
	if target := launch.Target(spec.Pod, c.Name); target != "" {
		return r.openPIDNamespace(c.sandbox, func(other *container) bool { return other.Name == target },
			configError("%w", launch.TargetNotRunning(target)))
	}
	return nil, nil
}

func (r *Runtime) openPIDNamespace(s *sandbox, owns func(*container) bool, gone error) (*pidNamespace, error) {
	ns := &pidNamespace{gone: gone}
	r.mu.Lock()
	for _, c := range s.containers {
		if owns(c) && c.Exit == nil {
			ns.init = c.monitor.Init
		}
	}
	r.mu.Unlock()
	var err error
	if ns.File, err = os.Open(fmt.Sprintf("/proc/%d/ns/pid", ns.init.PID)); err != nil {
		return nil, ns.explain(err)
	}
	if alive, err := ns.init.alive(); !alive {
		return nil, errors.Join(ns.explain(err), ns.Close())
	}
	return ns, nil
}

func (ns *pidNamespace) path() string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), ns.Fd()) }

// explain replaces an error if the namespace has died, which the kernel reports as a lack of memory.
func (ns *pidNamespace) explain(failure error) error {
	if alive, err := ns.init.alive(); !alive && err == nil {
		return ns.gone
	}
	return failure
}
