package standalone

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node"
	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/standalone/restart"
)

// Kubernetes' components take the node's address and the loopback certificate once, and cannot be started twice in
// one process. So `up` follows those by running itself again, which pods do not notice.

const (
	hostCheckInterval = 3 * time.Second
	// restartVariable tells `up` that it has replaced itself, and which port its API had.
	restartVariable = "PODSTEAD_RESTARTED_ON_PORT"
)

// A restartError is why `up` has to start again.
type restartError struct{ reason string }

func (e restartError) Error() string { return e.reason }

// resume adapts the options if this process has replaced an earlier `up`.
func (c *cluster) resume() {
	port, err := strconv.ParseUint(os.Getenv(restartVariable), 10, 16)
	if c.restarted = err == nil; c.restarted {
		// The objects may have been edited since the files were applied.
		c.APIPort, c.Files = uint16(port), nil
	}
}

// watchHost returns a restartError once one is due, or nil when ctx ends.
func (c *cluster) watchHost(ctx context.Context) error {
	// Certificates go by the wall clock.
	state := restart.State{Started: c.issued.Round(0)}
	if c.followsHost {
		state.NodeIP = toAddr(c.Node.IP)
	}
	var due error
	var told string
	_ = wait.PollUntilContextCancel(ctx, hostCheckInterval, false, func(context.Context) (bool, error) {
		host, err := observeHost(state.NodeIP)
		if err != nil {
			klog.ErrorS(err, "Cannot list the host's addresses")
			return false, nil
		}
		var reason string
		if state, reason = state.Next(host, time.Now()); reason == "" {
			told = ""
			return false, nil
		}
		// A cluster that half works is better than one that stops and cannot start.
		if err := c.couldStart(host); err != nil {
			if warning := fmt.Sprintf("Warning: %s, but Podstead cannot restart yet: %v.", reason, err); warning != told {
				told = warning
				klog.ErrorS(err, "Cannot restart yet", "reason", reason)
				c.tell("%s", warning)
			}
			return false, nil
		}
		due = restartError{reason}
		return true, nil
	})
	return due
}

func observeHost(nodeIP netip.Addr) (restart.Host, error) {
	addresses, err := net.InterfaceAddrs()
	var host restart.Host
	for _, address := range addresses {
		if prefix, ok := address.(*net.IPNet); ok {
			host.Addresses = append(host.Addresses, toAddr(prefix.IP))
		}
	}
	if nodeIP.IsValid() && !host.Serves(nodeIP) {
		host.Default = toAddr(node.DefaultIP())
	}
	return host, err
}

func toAddr(ip net.IP) netip.Addr {
	address, _ := netip.AddrFromSlice(ip)
	return address.Unmap()
}

// couldStart repeats the checks of a start that depend on the host's network.
func (c *cluster) couldStart(host restart.Host) error {
	if a := c.APIAddress; !a.IsUnspecified() && !a.IsLoopback() && !slices.Contains(host.Addresses, a) {
		return fmt.Errorf("the host no longer has the --api-address %s", a)
	}
	if c.NoNode {
		return nil
	}
	routes, err := network.HostRoutes()
	if err != nil {
		return err
	}
	_, err = chooseRanges(datadir.Settings{}, datadir.Settings{NodeName: c.Node.Name, PodCIDR: c.Node.PodCIDR, ServiceCIDR: c.ServiceCIDR}, routes)
	return err
}

// replaceProcess runs this program again, with the same process ID, arguments and environment. It returns only if that fails.
// If `up` has not been ready, it begins as this process did.
func (c *cluster) replaceProcess() error {
	environment, apiPort := c.environment, c.readyPort.Load()
	// The link leads to this release even if the file has been replaced, but would name the process "exe".
	program := "/proc/self/exe"
	if path, err := os.Executable(); err == nil && sameFile(path, program) {
		program = path
	}
	if port := fmt.Sprint(restartVariable, "=", apiPort); apiPort != 0 && !slices.Contains(environment, port) {
		environment = append(environment, port)
	}
	klog.Flush()
	return fmt.Errorf("restarting: %w", syscall.Exec(program, os.Args, environment))
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
