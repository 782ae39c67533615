package standalone

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"k8s.io/client-go/kubernetes"

	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/standalone/serviceproxy"
)

// checkServiceRange judges the range that this start would use, and creates nothing.
func (c *cluster) checkServiceRange(dataDir string, asked datadir.Settings) error {
	if c.NoNode {
		return nil
	}
	var fixed datadir.Settings
	// What is wrong with the directory itself is reported when it is created.
	if dir, err := datadir.Open(dataDir); err == nil {
		if fixed, err = dir.Settings(asked); err != nil {
			return err
		}
	}
	c.ServiceCIDR = cmp.Or(fixed.ServiceCIDR, asked.ServiceCIDR, defaultServiceCIDR)
	if err := c.checkOverlap(); err != nil {
		return err
	}
	switch err := network.CheckServices(c.ServiceCIDR); {
	case err == nil:
	case fixed.ServiceCIDR.IsValid():
		// The range can no longer be changed, and a new VPN is no reason to keep databases down.
		c.tell("Warning: the Service range %v, and hides the machines that are in both.", err)
	default:
		return fmt.Errorf("--service-cidr: %w: choose another range", err)
	}
	return nil
}

func (c *cluster) openProxyTable(ctx context.Context) (err error) {
	if c.NoNode {
		return nil
	}
	if c.proxyTable, err = serviceproxy.OpenTable(string(c.dir)); err != nil {
		return err
	}
	if err := c.proxyTable.CheckFree(ctx); err != nil {
		return err
	}
	// It tells `down` that there may be something to undo.
	return os.MkdirAll(c.dir.Node(), 0o700)
}

// startServices returns once Services have their rules and their names.
func (c *cluster) startServices(ctx context.Context) error {
	dnsStarted, err := c.startDNS(ctx)
	if err != nil {
		return err
	}
	proxyReady, proxyStarted := readySignal()
	c.parts.Start("Service proxy", func(ctx context.Context) error { return c.runProxy(ctx, proxyReady) })
	if err := c.await(ctx, "the Service proxy", proxyStarted); err != nil {
		return err
	}
	return c.await(ctx, "the DNS server", dnsStarted)
}

func (c *cluster) runProxy(ctx context.Context, ready func()) error {
	client, err := kubernetes.NewForConfig(c.restConfig(proxyLeaf))
	if err != nil {
		return err
	}
	return serviceproxy.Run(ctx, serviceproxy.Config{
		Client: client, Table: c.proxyTable, NodeName: c.Node.Name, NodeIP: c.Node.IP,
		PodCIDR: c.Node.PodCIDR, ServiceCIDR: c.ServiceCIDR, Ready: ready,
	})
}
