// Package clusterdns answers for Services and their pods as "Kubernetes DNS-Based Service Discovery"
// specifies, and passes other names on to the host's resolvers.
package clusterdns

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"syscall"

	"github.com/miekg/dns"
	"golang.org/x/net/netutil"
	"golang.org/x/sys/unix"
	discoveryv1 "k8s.io/api/discovery/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	ctrlcache "sigs.k8s.io/controller-runtime/pkg/cache"
)

const maxConnections = 512

// Config is all that Run needs.
type Config struct {
	// Client needs Rules.
	Client kubernetes.Interface
	Domain string
	// Address is what pods ask, and Listen is where a Service sends their queries.
	Address netip.Addr
	Listen  netip.AddrPort
	// Only clients in PodCIDR are served.
	PodCIDR, ServiceCIDR netip.Prefix
	// ResolvConf lists the resolvers for other names. It is read for each query, as the C library does.
	ResolvConf string
	// Ready is called once queries are answered.
	Ready func()
}

// Rules are the server's rights.
func Rules() []rbacv1.PolicyRule {
	verbs := []string{"list", "watch"}
	return []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"services"}, Verbs: verbs},
		{APIGroups: []string{discoveryv1.GroupName}, Resources: []string{"endpointslices"}, Verbs: verbs},
	}
}

// Run serves until ctx ends.
func Run(ctx context.Context, config Config) error {
	factory := informers.NewSharedInformerFactoryWithOptions(config.Client, 0, informers.WithTransform(ctrlcache.TransformStripManagedFields()))
	services := factory.Core().V1().Services().Informer()
	slices := factory.Discovery().V1().EndpointSlices().Informer()
	if err := services.AddIndexers(serviceIndexes); err != nil {
		return err
	}
	if err := slices.AddIndexers(sliceIndexes); err != nil {
		return err
	}

	// Queries wait in the sockets until the catalog is full: before that, every name would be denied.
	listening := net.ListenConfig{Control: bindEarly}
	packets, err := listening.ListenPacket(ctx, "udp4", config.Listen.String())
	if err != nil {
		return listenError(err)
	}
	defer func() { _ = packets.Close() }()
	streams, err := listening.Listen(ctx, "tcp4", config.Listen.String())
	if err != nil {
		return listenError(err)
	}
	defer func() { _ = streams.Close() }()
	factory.Start(ctx.Done())
	if !cache.WaitForCacheSync(ctx.Done(), services.HasSynced, slices.HasSynced) {
		return nil
	}

	h := &handler{
		zone: &zone{
			catalog: catalog{services.GetIndexer(), slices.GetIndexer()},
			domain:  dns.CanonicalName(config.Domain), self: config.Address, ranges: []netip.Prefix{config.PodCIDR, config.ServiceCIDR},
		},
		clients: config.PodCIDR,
		forward: newForwarder(func() []netip.AddrPort { return resolversIn(config.ResolvConf, config.Address) }).forward,
	}
	servers := []*dns.Server{
		{Handler: h, PacketConn: packets, UDPSize: udpSize},
		{Handler: h, Listener: netutil.LimitListener(streams, maxConnections)},
	}
	ended := make(chan error, len(servers))
	for _, server := range servers {
		go func() { ended <- server.ActivateAndServe() }()
	}
	config.Ready()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

func listenError(err error) error {
	return fmt.Errorf("%w: free that port, or name a DNS server of your own with --cluster-dns", err)
}

// bindEarly allows an address that the host does not have yet, so that DNS is there before the bridge and the first pod.
func bindEarly(_, _ string, conn syscall.RawConn) (err error) {
	if failed := conn.Control(func(fd uintptr) { err = unix.SetsockoptInt(int(fd), unix.IPPROTO_IP, unix.IP_FREEBIND, 1) }); failed != nil {
		return failed
	}
	return err
}
