package volume

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/moby/sys/mountinfo"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/connrotation"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestMain(m *testing.M) { cluster.Main(m) }

const nodeName = "node"

// controlPlane has a Node object but no node: the tests act as that.
var controlPlane struct {
	once sync.Once
	*cluster.Cluster
}

// fixture is a Manager that has a node's permissions, and a namespace.
type fixture struct {
	*cluster.Namespace
	t       *testing.T
	config  Config
	manager *Manager
	events  *record.FakeRecorder
	woken   chan types.UID

	offline     atomic.Bool
	connections *connrotation.Dialer
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	controlPlane.once.Do(func() {
		s := cluster.NewStandalone(t)
		s.Up(t, "--no-node")
		check(t, s.Client.Create(t.Context(), &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: nodeName}}))
		controlPlane.Cluster = s.Cluster
	})
	if controlPlane.Cluster == nil {
		t.Fatal("the control plane did not start")
	}
	f := &fixture{Namespace: controlPlane.Namespace(t), t: t, events: record.NewFakeRecorder(1000), woken: make(chan types.UID, 100)}
	f.connections = connrotation.NewDialer(func(ctx context.Context, network, address string) (net.Conn, error) {
		if f.offline.Load() {
			return nil, errors.New("the test has cut the connection")
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	})
	asNode := rest.CopyConfig(controlPlane.REST)
	asNode.Dial = f.connections.DialContext
	asNode.Impersonate = rest.ImpersonationConfig{UserName: "system:node:" + nodeName, Groups: []string{"system:nodes", "system:authenticated"}}

	// The mount table spells this path differently in two ways: through no link, and with escapes.
	link := filepath.Join(t.TempDir(), "link")
	check(t, os.Symlink(t.TempDir(), link))
	f.config = Config{
		Dir: filepath.Join(link, "a b,c:d"), Client: kubernetes.NewForConfigOrDie(asNode), Recorder: f.events,
		Allocatable: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi"), corev1.ResourceCPU: resource.MustParse("2")},
		Wake:        func(uid types.UID) { f.woken <- uid },
	}
	f.manager = must(NewManager(f.config))
	t.Cleanup(func() {
		f.manager.Close()
		check(t, UnmountAll(f.config.Dir))
	})
	return f
}

func (f *fixture) restart() {
	f.manager.Close()
	f.manager = must(NewManager(f.config))
}

func (f *fixture) setOffline(offline bool) {
	if f.offline.Store(offline); offline {
		f.connections.CloseAll()
	}
}

// pod creates a pod on the node. mounts is a YAML list, and spec further fields of the pod's spec.
func (f *fixture) pod(name, mounts, spec string) *corev1.Pod {
	f.t.Helper()
	f.Apply(`{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {tier: one}}, spec: {nodeName: %s, automountServiceAccountToken: false,
  containers: [{name: main, image: none, volumeMounts: %s}], %s}}`, name, nodeName, mounts, spec)
	var pod corev1.Pod
	check(f.t, f.Get(f.t.Context(), name, &pod))
	return &pod
}

func (f *fixture) secret(name, value string) {
	f.t.Helper()
	f.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {key: %q}}`, name, value)
}

func (f *fixture) mounts(pod *corev1.Pod, env map[string]string) ([]Mount, error) {
	return f.manager.Mounts(f.t.Context(), pod, &pod.Spec.Containers[0], env)
}

// start does what the agent does before a container starts, and returns host paths by container path.
func (f *fixture) start(pod *corev1.Pod) map[string]string {
	f.t.Helper()
	f.Eventually("SetUp", func(ctx context.Context) error { return f.manager.SetUp(ctx, pod) })
	mounts, err := f.mounts(pod, map[string]string{"NAME": "expanded"})
	check(f.t, err)
	paths := map[string]string{}
	for _, mount := range mounts {
		paths[mount.ContainerPath] = mount.HostPath
	}
	return paths
}

const absent = "(absent)"

func contentOf(path string) string {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return absent
	}
	return string(must(content, err))
}

func (f *fixture) awaitFile(path, want string) {
	f.t.Helper()
	f.Eventually(path+" to hold "+want, func(context.Context) error {
		if got := contentOf(path); got != want {
			return fmt.Errorf("it holds %q", got)
		}
		return nil
	})
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got := contentOf(path); got != want {
		t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

// wantOwner takes "mode uid:gid".
func wantOwner(t *testing.T, path, want string) {
	t.Helper()
	stat := must(os.Stat(path)).Sys().(*syscall.Stat_t)
	if got := fmt.Sprintf("%o %d:%d", stat.Mode&0o7777, stat.Uid, stat.Gid); got != want {
		t.Errorf("%s is %s, want %s", path, got, want)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func (f *fixture) mountCount() int {
	return len(must(mountinfo.GetMounts(mountinfo.PrefixFilter(f.manager.config.Dir))))
}

func write(t *testing.T, path string) {
	t.Helper()
	check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("data"), 0o600)))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
