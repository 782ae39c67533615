// Package node is a small replacement for the kubelet: it registers a Node and runs
// the Pods that are bound to it.
package node

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"

	"github.com/podstead/podstead/internal/node/admission"
	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/podevent"
	"github.com/podstead/podstead/internal/node/podstatus"
	"github.com/podstead/podstead/internal/node/registration"
	"github.com/podstead/podstead/internal/node/server"
	"github.com/podstead/podstead/internal/node/starter"
	"github.com/podstead/podstead/internal/node/stats"
	"github.com/podstead/podstead/internal/node/volume"
	"github.com/podstead/podstead/internal/node/worker"
)

// Config is all that Run needs.
type Config struct {
	Options
	// Dir holds the node's state. Only one process may use it at a time.
	Dir string
	// REST reaches the API server as system:node:NAME.
	REST *rest.Config
	// PolicyREST, if set, reads NetworkPolicies and their peers in place of REST.
	PolicyREST *rest.Config
	// BuiltInDNS is the Service address of a DNS server that runs on the host, if there is one.
	BuiltInDNS netip.Addr
	// CertFile and KeyFile serve the node's API, and ClientCAFile verifies its callers.
	// They are read again when they change.
	CertFile, KeyFile, ClientCAFile string
	// Ready, if set, is called once the Node is registered and its pods are taken over.
	Ready func()
}

// ImageDir returns the image store's place in a node's directory.
func ImageDir(dir string) string { return filepath.Join(dir, "images") }

func podsDir(dir string) string    { return filepath.Join(dir, "pods") }
func runtimeDir(dir string) string { return filepath.Join(dir, "runtime") }
func volumesDir(dir string) string { return filepath.Join(dir, "volumes") }

// Down stops the pods of a node that is not running, and undoes its changes to the
// host. The pods start again with the node.
func Down(ctx context.Context, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := stopRunc(ctx, runtimeDir(dir)); err != nil {
		return err
	}
	return volume.UnmountAll(volumesDir(dir))
}

// Run is the node, until ctx ends or it fails. Pods keep running afterwards.
func Run(ctx context.Context, config Config) (err error) {
	if err := config.Complete(); err != nil {
		return err
	}
	if config.Dir, err = filepath.Abs(config.Dir); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(config.IP.String(), strconv.Itoa(config.Port)))
	if err != nil {
		return fmt.Errorf("opening the node's API (see --node-ip and --node-port): %w", err)
	}
	defer func() { _ = listener.Close() }()
	config.Port = listener.Addr().(*net.TCPAddr).Port

	client, err := newClient(config.REST)
	if err != nil {
		return err
	}
	events := record.NewBroadcaster(record.WithContext(ctx))
	defer events.Shutdown()
	sink := &podevent.Sink{EventSink: &typedcorev1.EventSinkImpl{Interface: client.CoreV1().Events("")}}
	events.StartRecordingToSink(sink)
	recorder := events.NewRecorder(scheme.Scheme, corev1.EventSource{Component: "podstead-node", Host: config.Name})

	a := &agent{config: config, client: client, events: sink, started: make(chan struct{}, 1)}
	if a.images, err = openImages(config); err != nil {
		return err
	}
	if a.runtime, err = openRuntime(ctx, config); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.runtime.Close()) }()

	self, err := describe(config, a.runtime.Version(), a.runtime.Features())
	if err != nil {
		return err
	}
	a.volumes, err = volume.NewManager(volume.Config{
		Dir: volumesDir(config.Dir), Client: client, Allocatable: self.Status.Allocatable, Recorder: recorder,
		// Only a worker sets up volumes, so the pool exists before this is called.
		Wake: func(uid types.UID) { a.workers.RetryVolumes(uid) },
	})
	if err != nil {
		return err
	}
	defer a.volumes.Close()
	api, err := server.New(server.Config{
		NodeName: config.Name, CertFile: config.CertFile, KeyFile: config.KeyFile, ClientCAFile: config.ClientCAFile,
		Client: client, Runtime: a.runtime, Pod: a.findPod, Pods: a.allPods,
		Stats: stats.NewSummarizer(stats.SummaryConfig{NodeName: config.Name, Dir: config.Dir, Runtime: a.runtime, Volumes: a.volumes, Pods: a.activePods}),
	})
	if err != nil {
		return err
	}

	node := registration.New(client, self)
	if err := a.watchPressure(node, recorder); err != nil {
		return err
	}
	if err := node.Register(ctx); err != nil || ctx.Err() != nil {
		return err
	}
	if err := a.newInformers(); err != nil {
		return err
	}
	if err := a.openPolicy(ctx, recorder); err != nil {
		return err
	}
	a.admitter = a.newAdmitter(node)
	a.workers = a.newWorkers(self.Status.Allocatable, podevent.NewRecorder(recorder))
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { node.KeepAlive(ctx); return nil })
	group.Go(func() error { return api.Serve(ctx, listener) })
	group.Go(func() error { return a.run(ctx) })
	return group.Wait()
}

func (a *agent) runtimeName() string {
	name, _, _ := strings.Cut(a.runtime.Version(), "://")
	return name
}

func (a *agent) newAdmitter(node admission.Node) *admission.Admitter {
	features := a.runtime.Features()
	features.UnsafeSysctls = a.config.UnsafeSysctls
	return &admission.Admitter{Node: node, Pressure: a.pressure, RuntimeClasses: a.client.NodeV1().RuntimeClasses(), Handler: a.runtimeName(), Features: features}
}

func (a *agent) newWorkers(allocatable corev1.ResourceList, events podevent.Recorder) *worker.Pool {
	dir, ip := podsDir(a.config.Dir), netip.AddrFrom4([4]byte(a.config.IP.To4()))
	return worker.NewPool(worker.Config{
		PodsDir:             dir,
		Host:                plan.Host{IP: ip, Runtime: a.runtimeName()},
		SandboxHoldsVolumes: a.runtime.Features().Zone,
		Runtime:             a.runtime,
		Volumes:             a.volumes,
		Admitter:            a.admitter,
		Starter: &starter.Starter{
			PodsDir: dir, HostIP: ip, Allocatable: allocatable,
			ClusterDNS: a.config.ClusterDNS, ClusterDomain: a.config.ClusterDomain, ResolvConf: a.config.ResolvConf,
			Runtime: a.runtime, Images: a.images, Volumes: a.volumes, Objects: a.volumes,
			Services: corelisters.NewServiceLister(a.services.GetIndexer()), Events: events, AwaitPolicy: a.awaitPolicy, Busy: a.busy,
		},
		Events:      events,
		NewReporter: func() worker.Reporter { return podstatus.NewReporter(a.client) },
	})
}

func newClient(base *rest.Config) (kubernetes.Interface, error) {
	config := rest.CopyConfig(base)
	config.ContentType = runtime.ContentTypeProtobuf
	// Each pod has one write in flight at most, and the API server shares itself fairly.
	config.QPS = -1
	return kubernetes.NewForConfig(config)
}
