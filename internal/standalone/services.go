package standalone

import (
	"context"
	"os"

	"k8s.io/client-go/kubernetes"

	"github.com/podstead/podstead/internal/standalone/serviceproxy"
)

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
