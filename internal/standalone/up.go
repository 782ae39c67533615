// Package standalone runs a whole one-node cluster in this process: etcd, Kubernetes' own API server,
// scheduler, controller manager and kube-proxy, the operator, cluster DNS and the node.
package standalone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/kubernetes"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/memtrim"
	"github.com/podstead/podstead/internal/shared/version"
	"github.com/podstead/podstead/internal/standalone/apply"
	"github.com/podstead/podstead/internal/standalone/clusterdns"
	"github.com/podstead/podstead/internal/standalone/credentials"
	"github.com/podstead/podstead/internal/standalone/serviceproxy"
	"github.com/podstead/podstead/internal/standalone/store"
	"github.com/podstead/podstead/internal/standalone/supervise"
)

const (
	// stopTimeout is how long each part gets to stop. All of them survive being killed.
	stopTimeout = 5 * time.Second
	storeQuota  = 2 << 30
)

// cluster is one run of `up`.
type cluster struct {
	*Options
	// issued is the first moment after began at which the clock could be trusted.
	began, issued time.Time
	// restarted is set if this process has replaced an earlier `up`.
	restarted bool
	// environment is from before `up` changed it, and readyPort is the API's once `up` has been ready. Both are for replaceProcess.
	environment []string
	readyPort   atomic.Uint32
	dir         datadir.Dir
	server      string
	certs       *credentials.Manager
	renewal     renewal
	disk        fullDisk
	admin       kubernetes.Interface
	parts       *supervise.Group
	proxyTable  *serviceproxy.Table
	dns         *clusterdns.Keeper
	builtInDNS  netip.Addr
	out, errOut io.Writer
}

// Up runs the cluster in dataDir until ctx ends, which is no error, or a part stops. Either way pods keep running.
// The components keep global state, so the process must exit when Up returns.
func (o *Options) Up(ctx context.Context, dataDir string, out, errOut io.Writer) (err error) {
	c := &cluster{Options: o, began: time.Now(), environment: os.Environ(), out: out, errOut: errOut}
	c.resume()
	c.disk.dataDir = dataDir
	defer func() { err = c.outlastFullDisk(ctx, err) }()
	asked := datadir.Settings{ServiceCIDR: o.ServiceCIDR, PodCIDR: o.Node.PodCIDR, NodeName: strings.ToLower(o.Node.Name)}
	if err := o.complete(); err != nil {
		return err
	}
	if err := c.preflight(ctx, dataDir, asked); err != nil {
		return err
	}
	if err := bypassProxy(o); err != nil {
		return err
	}
	objects, err := apply.Read(o.Files)
	if err != nil {
		return err
	}
	if c.dir, err = datadir.Create(dataDir); err != nil {
		return err
	}
	release, err := c.dir.Lock()
	if err != nil {
		return err
	}
	defer release()
	listener, err := listen(o)
	if err != nil {
		return err
	}
	port := listener.Addr().(*net.TCPAddr).AddrPort().Port()
	c.server = "https://" + netip.AddrPortFrom(o.localAddress(), port).String()
	if err := c.openServices(ctx); err != nil {
		return err
	}
	if err := o.applySettings(c.dir, asked); err != nil {
		return err
	}
	etcdLogger, err := redirectLogs(c.dir.Log(), o.Verbosity, errOut)
	if err != nil {
		return err
	}
	klog.InfoS("Starting Podstead", "version", version.Podstead(), "kubernetes", version.Kubernetes(), "dir", c.dir)
	c.certs = credentials.NewManager(c.dir.PKI())

	err = c.run(ctx, listener, c.surviveEtcd(ctx, etcdLogger), objects)
	if due, ok := errors.AsType[restartError](err); ok {
		if ctx.Err() != nil {
			return nil
		}
		c.tell("Restarting, because %v. Pods keep running.", due)
		err = c.replaceProcess()
	}
	if err == nil {
		return nil
	}
	klog.ErrorS(err, "Podstead failed")
	return fmt.Errorf("%w\nThe log is in %s", err, c.dir.Log())
}

func (c *cluster) run(asked context.Context, listener net.Listener, etcdLogger *zap.Logger, objects []apply.Object) error {
	announce, err := deferSystemdNotify()
	if err != nil {
		return err
	}
	var ctx context.Context
	c.parts, ctx = supervise.New(asked)
	// outcome prefers what ended ctx to the error of whichever step it interrupted.
	outcome := func(err error) error {
		if asked.Err() != nil && errors.Is(context.Cause(ctx), context.Cause(asked)) {
			return nil
		}
		return cmp.Or(context.Cause(ctx), err)
	}
	started := memtrim.WhileStarting()
	if err := c.startAPI(ctx, listener, etcdLogger); err != nil {
		// An API server that is stopped while it starts treats that as fatal, so it is left to end with the process.
		return outcome(err)
	}
	defer func() {
		if stuck := c.parts.Stop(stopTimeout); len(stuck) > 0 {
			klog.InfoS("Gave up waiting for parts to stop", "parts", stuck)
		}
	}()
	if err := c.startClients(ctx); err != nil {
		return outcome(err)
	}
	if err := apply.Send(ctx, c.clientConfig(adminLeaf), objects, c.errOut); err != nil {
		return outcome(err)
	}
	if err := c.exportKubeconfig(); err != nil {
		return err
	}
	if c.restarted {
		c.tell("Podstead has restarted.")
	} else if _, err := fmt.Fprintf(c.out, "Podstead is ready after %.1fs at %s; its kubeconfig is %s\n",
		time.Since(c.began).Seconds(), c.server, c.dir.Kubeconfig()); err != nil {
		return err
	}
	if err := announce(); err != nil {
		klog.ErrorS(err, "Could not tell systemd that Podstead is ready")
	}
	started()
	c.readyPort.Store(uint32(listener.Addr().(*net.TCPAddr).Port))
	go c.reserveSpace(ctx)
	go memtrim.WhenIdle(ctx)
	c.parts.Start("host watcher", c.watchHost)
	<-ctx.Done()
	klog.InfoS("Stopping", "cause", context.Cause(ctx))
	return outcome(nil)
}

func (c *cluster) startAPI(ctx context.Context, listener net.Listener, etcdLogger *zap.Logger) error {
	if err := c.startCredentials(ctx); err != nil {
		return err
	}
	c.issued = time.Now()
	etcd, err := store.Open(ctx, storeConfig(c.dir, etcdLogger))
	if err != nil {
		return fmt.Errorf("starting etcd in %s: %w", c.dir.Etcd(), err)
	}
	c.parts.Start("store", etcd.Run)
	c.parts.Start("API server", func(ctx context.Context) error { return c.runAPIServer(ctx, listener, etcd.Endpoint) })
	if c.admin, err = kubernetes.NewForConfig(c.restConfig(adminLeaf)); err != nil {
		return err
	}
	return c.await(ctx, "the API server", c.apiServing)
}

// startClients starts all that stands on the API server, and waits until a pod or Workload would be acted on.
// The node comes first, since after a reboot its pods are what people wait for.
func (c *cluster) startClients(ctx context.Context) error {
	dnsStarted := c.startDNS()
	if err := c.install(ctx, c.roles()); err != nil {
		return err
	}
	if !c.NoNode {
		if err := c.startNode(ctx, dnsStarted); err != nil {
			return err
		}
	}
	if err := c.await(ctx, "the API server's built-in objects", c.apiReady); err != nil {
		return err
	}
	if err := c.startControllers(ctx); err != nil {
		return err
	}
	if !c.NoNode {
		if err := c.await(ctx, "the node to take pods", c.nodeSchedulable); err != nil {
			return err
		}
	}
	return c.await(ctx, "the default namespace", c.defaultNamespaceUsable)
}

func (c *cluster) startNode(ctx context.Context, dnsStarted func(context.Context) error) error {
	// After a reboot, pods start as soon as the node does, and expect their Services.
	if err := c.startServices(ctx, dnsStarted); err != nil {
		return err
	}
	if err := c.createStorageClasses(ctx); err != nil {
		return err
	}
	nodeReady, nodeStarted := readySignal()
	c.parts.Start("storage provisioner", c.runStorage)
	c.parts.Start("pressure tolerations", c.runTolerations)
	c.parts.Start("node", func(ctx context.Context) error { return c.runNode(ctx, nodeReady) })
	if err := c.await(ctx, "the node", nodeStarted); err != nil {
		return err
	}
	if err := c.recordPodRange(); err != nil {
		return err
	}
	return network.RouteServices(c.Node.PodCIDR, c.ServiceCIDR)
}

func (c *cluster) startControllers(ctx context.Context) error {
	c.parts.Start("scheduler", c.runScheduler)
	// Applying a CRD is slow, and only the operator has to wait for that.
	crds, kindsCtx := errgroup.WithContext(ctx)
	crds.Go(func() error { return c.install(kindsCtx, definitions()) })
	// The garbage collector looks for new kinds only twice a minute, so it must find ours when it starts.
	if err := c.await(kindsCtx, "Podstead's kinds", c.kindsServed()); err != nil {
		return cmp.Or(crds.Wait(), err)
	}
	c.parts.Start("controller manager", c.runControllerManager)
	c.parts.Start("admission policy checker", c.runPolicyStatus)
	if err := crds.Wait(); err != nil {
		return err
	}
	operatorReady, operatorStarted := readySignal()
	c.parts.Start("operator", func(ctx context.Context) error { return c.runOperator(ctx, operatorReady) })
	return c.await(ctx, "the operator", operatorStarted)
}

// tell is for the few things that the person at the terminal has to know.
func (c *cluster) tell(format string, args ...any) {
	_, _ = fmt.Fprintf(c.errOut, format+"\n", args...)
}
