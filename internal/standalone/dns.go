package standalone

import (
	"context"
	"net/netip"
	"path/filepath"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/standalone/clusterdns"
	"github.com/podstead/podstead/internal/standalone/clusterdns/dnsserver"
)

const (
	// dnsPort is not 53, which a resolver or a pod's host port may hold on all of the host's addresses.
	// It is below 1024 so that no ordinary user can answer in our place.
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
	return netip.AddrPortFrom(network.Gateway(o.Node.PodCIDR), dnsPort)
}

// openDNS comes long before startDNS, so that if no server is running, queries wait for one instead of being refused.
func (c *cluster) openDNS(ctx context.Context) (err error) {
	if c.Node.ClusterDNS == nil {
		c.dns, err = clusterdns.Open(ctx, string(c.dir), c.dnsListener())
	}
	return err
}

// startDNS starts the built-in server, if there is to be one. Nothing comes before it, since queries may be waiting.
func (c *cluster) startDNS() (started func(context.Context) error) {
	ready, started := readySignal()
	if c.dns == nil {
		ready()
	} else {
		c.parts.Start("DNS server", func(ctx context.Context) error { return c.runDNS(ctx, ready) })
	}
	return started
}

// startDNSService points the node at the built-in server, unless the user has named another.
func (c *cluster) startDNSService(ctx context.Context) error {
	if c.dns == nil {
		if err := c.write(ctx, "the DNS Service", func(ctx context.Context) error { return clusterdns.Withdraw(ctx, c.admin) }); err != nil {
			return err
		}
		return clusterdns.Stop(string(c.dir))
	}
	c.Node.ClusterDNS = c.dnsAddress().AsSlice()
	c.builtInDNS = c.dnsAddress()
	if err := c.await(ctx, "the system namespace", func(ctx context.Context) error {
		_, err := c.admin.CoreV1().Namespaces().Get(ctx, metav1.NamespaceSystem, metav1.GetOptions{})
		return err
	}); err != nil {
		return err
	}
	publisher := &clusterdns.Publisher{Client: c.admin, Address: c.dnsAddress(), Server: c.dnsListener()}
	if err := c.write(ctx, "the DNS Service", publisher.Publish); err != nil {
		return err
	}
	c.parts.Start("DNS Service controller", func(ctx context.Context) error { return syncDNSService(ctx, publisher) })
	return nil
}

func syncDNSService(ctx context.Context, publisher *clusterdns.Publisher) error {
	_ = wait.PollUntilContextCancel(ctx, dnsServiceInterval, false, func(ctx context.Context) (bool, error) {
		if err := publisher.Publish(ctx); err != nil && ctx.Err() == nil {
			klog.ErrorS(err, "Cannot keep the DNS Service")
		}
		return false, nil
	})
	return nil
}

func (c *cluster) runDNS(ctx context.Context, ready func()) error {
	if err := c.await(ctx, "the DNS server's role", c.mayWatchServices(serviceaccount.MakeUsername(systemNamespace, dnsAccount))); err != nil {
		return err
	}
	client, err := c.serviceAccountClient(dnsAccount)
	if err != nil {
		return err
	}
	// The server does not share this process's working directory.
	resolvConf, err := filepath.Abs(c.forwardTo)
	if err != nil {
		return err
	}
	watcher, err := clusterdns.Watch(ctx, client, dnsserver.Settings{
		Domain: c.Node.ClusterDomain, Address: c.dnsAddress(), PodCIDR: c.Node.PodCIDR, ServiceCIDR: c.ServiceCIDR, ResolvConf: resolvConf,
	})
	if err != nil {
		return err
	}
	return c.dns.Run(ctx, watcher, ready)
}
