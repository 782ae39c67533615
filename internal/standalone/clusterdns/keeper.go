package clusterdns

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/standalone/clusterdns/dnsserver"
)

// restartPeriod is the least time between two starts of a server.
const restartPeriod = time.Second

// A Keeper sees to it that a server runs. The server is a process of its own even while `up` runs,
// because a query that `up` had read, or a connection that it had accepted, would be lost with it.
type Keeper struct {
	owner, program string
	// sockets are never read here. Holding them makes queries wait for a server, where they would be refused.
	sockets *dnsserver.Sockets
}

// Open takes a share of the running server's sockets, or makes them. It changes nothing that outlasts this process.
func Open(ctx context.Context, dataDir string, address netip.AddrPort) (k *Keeper, err error) {
	k = new(Keeper)
	if k.owner, err = dnsserver.FileID(dataDir); err != nil {
		return nil, err
	}
	if k.program, err = dnsserver.FileID(self); err != nil {
		return nil, err
	}
	// A server that is just starting or stopping has the port, and cannot be found.
	_ = wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, dnsserver.StopLimit+time.Second, true, func(context.Context) (bool, error) {
		k.sockets, err = shareOrListen(address)
		return !errors.Is(err, syscall.EADDRINUSE), nil
	})
	if errors.Is(err, syscall.EADDRINUSE) {
		err = fmt.Errorf("%w: free that port, or name a DNS server of your own with --cluster-dns", err)
	}
	return k, err
}

func shareOrListen(address netip.AddrPort) (*dnsserver.Sockets, error) {
	p, sockets, _, err := findWorking()
	if err != nil {
		return nil, err
	}
	if p != nil {
		p.close()
		if sockets.Address() == address {
			return sockets, nil
		}
		sockets.Close()
	}
	return dnsserver.Listen(address)
}

// findWorking returns the running server, if any, with what it sends. It kills one that hangs.
func findWorking() (p *process, sockets *dnsserver.Sockets, program string, err error) {
	if p, err = find(); p == nil {
		return nil, nil, "", err
	}
	if sockets, program, err = p.greet(); err == nil {
		return p, sockets, program, nil
	}
	defer p.close()
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, nil, "", p.stop(syscall.SIGKILL)
	}
	return nil, nil, "", nil // It is stopping.
}

// Run keeps a server up to date until ctx ends, and leaves it running. It calls ready each time that one has the whole zone.
func (k *Keeper) Run(ctx context.Context, watcher *Watcher, ready func()) error {
	served := false
	var failed *process
	for {
		next := time.After(restartPeriod)
		var err error
		failed, err = k.feed(ctx, watcher, failed != nil, func() { served = true; ready() })
		if ctx.Err() != nil {
			return nil
		}
		if failed != nil {
			go failed.retire()
		}
		if !served {
			return err
		}
		klog.ErrorS(err, "Replacing the DNS server")
		select {
		case <-ctx.Done():
			return nil
		case <-next:
		}
	}
}

// feed returns once a server has failed, with that server.
func (k *Keeper) feed(ctx context.Context, watcher *Watcher, anew bool, ready func()) (p *process, err error) {
	var old *process
	if !anew {
		if p, old, err = k.adopt(); err != nil {
			return nil, err
		}
	}
	if p == nil {
		if p, err = spawn(ctx, k.owner); err != nil {
			return nil, fmt.Errorf("starting %s: %w", dnsserver.Name, err)
		}
		if err := k.sockets.Send(p.conn, k.program); err != nil {
			return p, err
		}
	}
	ctx, lost := context.WithCancelCause(ctx)
	defer lost(nil)
	send := p.converse(ctx, lost)
	if err := send(watcher.Zone()); err != nil {
		return p, err
	}
	klog.InfoS("The DNS server has every Service", "pid", p.pid)
	if old != nil {
		go old.retire()
	}
	ready()
	return p, watcher.Feed(ctx, send)
}

// adopt returns the running server as current if this process would have started just such a one, or else as old.
func (k *Keeper) adopt() (current, old *process, err error) {
	p, sockets, program, err := findWorking()
	if p == nil {
		return nil, nil, err
	}
	defer sockets.Close()
	if program == k.program && p.owner == k.owner && sockets.Address() == k.sockets.Address() {
		return p, nil, nil
	}
	return nil, p, nil
}

// Stop ends the server of a data directory, if it has one.
func Stop(dataDir string) error {
	owner, err := dnsserver.FileID(dataDir)
	if err != nil {
		return err
	}
	p, err := find()
	if err != nil {
		return fmt.Errorf("looking for the DNS server: %w", err)
	}
	if p != nil {
		defer p.close()
		if p.owner != owner {
			return nil
		}
		if err := p.stop(syscall.SIGKILL); err != nil {
			return err
		}
	}
	path, err := dnsserver.ControlPath()
	if err != nil {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
