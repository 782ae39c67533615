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
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/server"
	"github.com/podstead/podstead/internal/node/volume"
)

// Config is all that Run needs.
type Config struct {
	Options
	// Dir holds the node's state. Only one process may use it at a time.
	Dir string
	// REST reaches the API server as system:node:NAME.
	REST *rest.Config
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
	events.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: client.CoreV1().Events("")})
	recorder := events.NewRecorder(scheme.Scheme, corev1.EventSource{Component: "podstead-node", Host: config.Name})

	a := &agent{config: config, client: client, recorder: recorder}
	if a.images, err = openImages(config); err != nil {
		return err
	}
	if a.runtime, err = openRuntime(ctx, config); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.runtime.Close()) }()
	runtimeName, _, _ := strings.Cut(a.runtime.Version(), "://")
	a.host = plan.Host{IP: netip.AddrFrom4([4]byte(config.IP.To4())), Runtime: runtimeName}

	self, err := describe(config, a.runtime.Version(), a.runtime.Abilities())
	if err != nil {
		return err
	}
	a.allocatable = self.Status.Allocatable
	a.volumes, err = volume.NewManager(volume.Config{
		Dir: volumesDir(config.Dir), Client: client, Allocatable: a.allocatable, Recorder: recorder, Wake: a.retryVolumes,
	})
	if err != nil {
		return err
	}
	defer a.volumes.Close()
	api, err := server.New(server.Config{
		NodeName: config.Name, CertFile: config.CertFile, KeyFile: config.KeyFile, ClientCAFile: config.ClientCAFile,
		Client: client, Runtime: a.runtime, Pod: a.findPod,
	})
	if err != nil {
		return err
	}

	a.registration = &registration{client: client, want: self}
	if err := a.registration.register(ctx); err != nil || ctx.Err() != nil {
		return err
	}
	if err := a.newInformers(); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { a.registration.keepAlive(ctx); return nil })
	group.Go(func() error { return api.Serve(ctx, listener) })
	group.Go(func() error { return a.run(ctx) })
	return group.Wait()
}

func newClient(base *rest.Config) (kubernetes.Interface, error) {
	config := rest.CopyConfig(base)
	config.ContentType = runtime.ContentTypeProtobuf
	// Each pod has one write in flight at most, and the API server shares itself fairly.
	config.QPS = -1
	return kubernetes.NewForConfig(config)
}
