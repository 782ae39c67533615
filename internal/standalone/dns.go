package standalone

import (
	"context"
	"net/netip"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/standalone/clusterdns"
)

const (
	// dnsPort is not 53, which a resolver or a pod's host port may hold on all of the host's addresses.
	// It is below 1024 so that no ordinary user can answer in our place while `up` is stopped.
	dnsPort = 153
	// dnsServiceInterval is how long pods are without DNS after someone deletes its Service.
	dnsServiceInterval = 10 * time.Second
)

// dnsAddress is the tenth of the Service range, as is usual. The range never changes, so neither do pods' resolv.conf files.
func (o *Options) dnsAddress() netip.Addr {
	address := o.ServiceCIDR.Addr()
	for range 10 {
		address = address.Next()
	}
	return address
}

func (o *Options) dnsListener() netip.AddrPort {
	return netip.AddrPortFrom(firstAddress(o.Node.PodCIDR), dnsPort)
}

// startDNS starts the built-in server and points the node at it, unless the user has named another.
func (c *cluster) startDNS(ctx context.Context) (started func(context.Context) error, err error) {
	ready, started := readySignal()
	if c.Node.ClusterDNS != nil {
		ready()
		return started, clusterdns.Withdraw(ctx, c.admin)
	}
	c.Node.ClusterDNS = c.dnsAddress().AsSlice()
	c.builtInDNS = c.dnsAddress()
	c.parts.Start("DNS server", func(ctx context.Context) error { return c.runDNS(ctx, ready) })
	if err := c.await(ctx, "the system namespace", func(ctx context.Context) error {
		_, err := c.admin.CoreV1().Namespaces().Get(ctx, metav1.NamespaceSystem, metav1.GetOptions{})
		return err
	}); err != nil {
		return nil, err
	}
	if err := c.publishDNS(ctx); err != nil {
		return nil, err
	}
	c.parts.Start("DNS Service controller", c.syncDNSService)
	return started, nil
}

func (c *cluster) publishDNS(ctx context.Context) error {
	return clusterdns.Publish(ctx, c.admin, c.dnsAddress(), c.dnsListener())
}

func (c *cluster) syncDNSService(ctx context.Context) error {
	_ = wait.PollUntilContextCancel(ctx, dnsServiceInterval, false, func(ctx context.Context) (bool, error) {
		if err := c.publishDNS(ctx); err != nil && ctx.Err() == nil {
			klog.ErrorS(err, "Cannot keep the DNS Service")
		}
		return false, nil
	})
	return nil
}

func (c *cluster) runDNS(ctx context.Context, ready func()) error {
	client, err := c.serviceAccountClient(dnsAccount)
	if err != nil {
		return err
	}
	return clusterdns.Run(ctx, clusterdns.Config{
		Client: client, Domain: c.Node.ClusterDomain, Address: c.dnsAddress(), Listen: c.dnsListener(),
		PodCIDR: c.Node.PodCIDR, ServiceCIDR: c.ServiceCIDR, ResolvConf: c.forwardTo, Ready: ready,
	})
}
