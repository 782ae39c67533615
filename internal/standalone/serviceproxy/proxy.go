// Package serviceproxy runs kube-proxy's nftables proxier in this process.
//
// kube-proxy's own command is left out. It exits when the Node changes, sets the host's conntrack
// sysctls and the process's OOM score, and deletes iptables rules that it takes for its own.
package serviceproxy

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/proxy/apis"
	proxyapi "k8s.io/kubernetes/pkg/proxy/apis/config"
	proxyconfig "k8s.io/kubernetes/pkg/proxy/config"
	"k8s.io/kubernetes/pkg/proxy/healthcheck"
	"k8s.io/kubernetes/pkg/proxy/nftables"
	proxyutil "k8s.io/kubernetes/pkg/proxy/util"
	ctrlcache "sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/podstead/podstead/internal/standalone/loadbalancer"
)

const (
	// minSyncPeriod is about what a sync takes. kube-proxy's default, a second, would use up half of an instance's drain, and delay a new leader.
	minSyncPeriod = 20 * time.Millisecond
	checkPeriod   = 2 * time.Second
	// masqueradeBit is kube-proxy's default, which other users of packet marks know to avoid.
	masqueradeBit = 14
)

// Config is all that Run needs.
type Config struct {
	// Client acts as system:kube-proxy.
	Client kubernetes.Interface
	// BalancerClient makes a client with loadbalancer.Rules.
	BalancerClient       func() (kubernetes.Interface, error)
	Table                *Table
	Host                 loadbalancer.Host
	PodCIDR, ServiceCIDR netip.Prefix
	// Ready is called once the kernel has the rules for every Service.
	Ready func()
}

// Run keeps the Services' rules up to date until ctx ends. The rules stay afterwards.
func Run(ctx context.Context, config Config) error {
	rulesKept, err := config.Table.hasRules(ctx)
	if err != nil {
		return err
	}
	if _, err := config.Table.claim(ctx); err != nil {
		return err
	}
	// This only keeps account of syncs; it is never made to listen.
	health := healthcheck.NewProxyHealthServer("", checkPeriod, nil)
	settings := &proxyapi.KubeProxyConfiguration{
		NFTables:      proxyapi.KubeProxyNFTablesConfiguration{MasqueradeBit: new(int32(masqueradeBit))},
		SyncPeriod:    metav1.Duration{Duration: checkPeriod},
		MinSyncPeriod: metav1.Duration{Duration: minSyncPeriod},
		// Node ports follow the host's addresses as they change.
		NodePortAddresses: []string{proxyutil.IPv4ZeroCIDR},
	}
	proxier, err := nftables.NewProxier(ctx, settings, corev1.IPv4Protocol, proxyutil.NewDetectLocalByCIDR(config.PodCIDR.String()),
		config.Host.NodeName, config.Host.Address.AsSlice(), nil, health, false)
	if err != nil {
		return fmt.Errorf("opening nftables: %w", err)
	}
	proxier.OnServiceCIDRsChanged([]string{config.ServiceCIDR.String()})

	factory := informers.NewSharedInformerFactoryWithOptions(config.Client, 0,
		informers.WithTransform(ctrlcache.TransformStripManagedFields()),
		informers.WithTweakListOptions(func(options *metav1.ListOptions) {
			options.LabelSelector = "!" + apis.LabelServiceProxyName + ",!" + corev1.IsHeadlessService
		}))
	gate := &gate{Provider: proxier, slices: factory.Discovery().V1().EndpointSlices().Lister(), affected: map[cache.ObjectName]*view{}}
	balancer := loadbalancer.New(loadbalancer.Config{Host: config.Host, Connect: config.BalancerClient, Apply: gate.assign, RulesKept: rulesKept})
	services := proxyconfig.NewServiceConfig(ctx, factory.Core().V1().Services(), 0)
	services.RegisterEventHandler(gate)
	services.RegisterEventHandler(balancer)
	endpoints := proxyconfig.NewEndpointSliceConfig(ctx, factory.Discovery().V1().EndpointSlices(), 0)
	endpoints.RegisterEventHandler(gate)
	factory.Start(ctx.Done())
	// Each returns once the proxier has its list, and the second once the rules were written.
	services.Run(ctx.Done())
	if err = ctx.Err(); err == nil {
		err = balancer.Resume(ctx)
	}
	if err == nil {
		endpoints.Run(ctx.Done())
	}
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		return fmt.Errorf("starting the load balancer: %w", err)
	}
	if health.Health().LastUpdated.IsZero() {
		return errors.New("nftables refused the rules for Services; the log has its reason, under \"nftables sync failed\"")
	}
	go proxier.SyncLoop()
	go balancer.Run(ctx)
	config.Ready()

	// Left alone, the proxier mends neither a failed sync nor a flushed ruleset until a Service changes.
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		lost, err := config.Table.claim(ctx)
		if err != nil && ctx.Err() == nil {
			klog.ErrorS(err, "Cannot check the rules for Services")
		}
		if lost || !health.Health().Healthy {
			proxier.OnTopologyChange(nil) // the one way to ask for a full sync
		}
	}, checkPeriod)
	// Since the last check, the proxier may have made the table anew, without our mark.
	_, err = config.Table.claim(context.WithoutCancel(ctx))
	return err
}
