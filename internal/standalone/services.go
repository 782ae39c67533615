package standalone

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/kubernetes"

	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/standalone/loadbalancer"
	"github.com/podstead/podstead/internal/standalone/serviceproxy"
)

// openServices claims what Services need of the host.
func (c *cluster) openServices(ctx context.Context) (err error) {
	if c.NoNode {
		return nil
	}
	if c.proxyTable, err = serviceproxy.OpenTable(string(c.dir)); err != nil {
		return err
	}
	if err := c.proxyTable.CheckFree(ctx); err != nil {
		return err
	}
	if err := c.checkPodRange(); err != nil {
		return err
	}
	// It tells `down` that there may be something to undo.
	if err := os.MkdirAll(c.dir.Node(), 0o700); err != nil {
		return err
	}
	return c.openDNS(ctx)
}

// checkPodRange refuses a new range while pods run in the old one. So would the node,
// but by then DNS and the API's Service would have moved to a gateway that does not exist.
func (c *cluster) checkPodRange() error {
	settings, err := c.dir.Settings(datadir.Settings{})
	old := cmp.Or(settings.PodCIDR, defaultPodCIDR)
	if err != nil || settings.NodeName == "" || old == c.Node.PodCIDR {
		return err
	}
	if inUse, err := network.HasPods(old); !inUse {
		return err
	}
	return fmt.Errorf("pods still run in %s: keep that range, or run `podstead down` first", old)
}

// startServices returns once Services have their rules and their names.
func (c *cluster) startServices(ctx context.Context, dnsStarted func(context.Context) error) error {
	if err := c.startDNSService(ctx); err != nil {
		return err
	}
	if err := c.await(ctx, "the Service proxy's role", c.mayWatchServices(user.KubeProxy)); err != nil {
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
		Client: client, Table: c.proxyTable, Host: c.balancerHost(),
		BalancerClient: func() (kubernetes.Interface, error) { return c.serviceAccountClient(loadbalancer.Name) },
		PodCIDR:        c.Node.PodCIDR, ServiceCIDR: c.ServiceCIDR, Ready: ready,
	})
}
