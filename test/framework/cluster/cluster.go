// Package cluster gives tests a real cluster in a private host: the built
// `podstead up` or, with PODSTEAD_CLUSTER=stock, stock Kubernetes with our chart.
//
// A package calls Main from TestMain. Its tests run in parallel, each in a Namespace
// of the Shared cluster. A test that stops or kills the cluster uses Private instead.
package cluster

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/images"
	"github.com/podstead/podstead/test/framework/isolate"
)

// NodeName is the name of every test cluster's first node.
const NodeName = isolate.Hostname

// Cluster is a running cluster. Its clients are administrators with no rate limit.
type Cluster struct {
	Kubeconfig string
	REST       *rest.Config
	Kube       kubernetes.Interface
	// Client also knows Workloads and CustomResourceDefinitions.
	Client client.WithWatch
	// Registry is where the node can pull test images from.
	Registry *images.Registry
	// DataDir is a standalone's. It does not exist before the first Up, and may be changed until then.
	DataDir string

	dir    string
	pushed sync.Map // repository and tag -> *pushedImage

	mu        sync.Mutex
	processes []*Process
}

// IsStock reports whether Shared is stock Kubernetes rather than `podstead up`.
func IsStock() bool { return os.Getenv("PODSTEAD_CLUSTER") == "stock" }

// IsMixed reports whether that stock Kubernetes has podstead-node for its kubelet.
func IsMixed() bool { return IsStock() && mixedNode() != "" }

func mixedNode() string { return os.Getenv("PODSTEAD_STOCK_NODE_BIN") }

var shared struct {
	once    sync.Once
	cluster *Cluster
	starter string
	plain   bool
}

// WithoutWorkloads spares Shared the install of the operator on stock Kubernetes. Call it before Main.
func WithoutWorkloads() { shared.plain = true }

// Shared returns the package's cluster, starting it for the first test that asks.
// It ends with the private host.
func Shared(t testing.TB) *Cluster {
	t.Helper()
	shared.once.Do(func() {
		shared.starter = t.Name()
		if IsMixed() {
			shared.cluster = startMixed(t, mixedNode())
			return
		}
		if IsStock() {
			c := StartStock(t)
			if !shared.plain {
				// The request is the operator's share of a machine that the tests keep busy.
				c.InstallChart(t, "--set=replicas=1", "--set=pod.resources.requests.cpu=500m")
			}
			shared.cluster = c
			return
		}
		s := NewStandalone(t)
		s.Up(t)
		shared.cluster = s.Cluster
	})
	if shared.cluster == nil {
		t.Fatalf("the shared cluster did not start: see %s", shared.starter)
	}
	return shared.cluster
}

func newCluster(t testing.TB) *Cluster {
	t.Helper()
	if !isolate.Inside() {
		t.Fatal("a cluster only runs in a private host: call cluster.Main from TestMain")
	}
	dir, err := os.MkdirTemp("", "c")
	check(t, err)
	log.SetLogger(logr.Discard())
	return &Cluster{dir: dir, Registry: images.StartRegistry()}
}

// connect makes the clients from the kubeconfig file.
func (c *Cluster) connect() (err error) {
	if c.REST, err = clientcmd.BuildConfigFromFlags("", c.Kubeconfig); err != nil {
		return err
	}
	c.REST.QPS = -1
	if c.Kube, err = kubernetes.NewForConfig(c.REST); err != nil {
		return err
	}
	scheme := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme, v1alpha1.AddToScheme)
	if err := kinds.AddToScheme(scheme); err != nil {
		return err
	}
	c.Client, err = client.NewWithWatch(c.REST, client.Options{Scheme: scheme})
	return err
}

type pushedImage struct {
	once sync.Once
	ref  string
}

// Image returns the reference of an image in the cluster's registry, building it on first use.
func (c *Cluster) Image(t testing.TB, repositoryAndTag string, build func(testing.TB) v1.Image) string {
	t.Helper()
	entry, _ := c.pushed.LoadOrStore(repositoryAndTag, new(pushedImage))
	image := entry.(*pushedImage)
	image.once.Do(func() { image.ref = c.Registry.Push(t, repositoryAndTag, build(t)) })
	if image.ref == "" {
		isolate.Skip(t, "an earlier test could not build "+repositoryAndTag)
	}
	return image.ref
}

// Busybox returns the reference of a busybox image. Each tag is a different image, and has its tag in /version.
func (c *Cluster) Busybox(t testing.TB, tag string) string {
	t.Helper()
	return c.Image(t, "busybox:"+tag, func(t testing.TB) v1.Image {
		return images.Busybox(t, images.Layer(t, images.File{Path: "/version", Content: tag}))
	})
}

// Command prepares a client program, such as kubectl, to use this cluster and none of the user's settings.
func (c *Cluster) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+c.Kubeconfig, "HOME="+filepath.Join(c.dir, "home"),
		"XDG_CACHE_HOME=", "XDG_CONFIG_HOME=", "XDG_DATA_HOME=")
	return cmd
}

// Run runs a client program that must succeed, and returns its standard output.
func (c *Cluster) Run(t testing.TB, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Timeout)
	defer cancel()
	out, err := Output(c.Command(ctx, program, args...))
	check(t, err)
	return out
}

// Output runs cmd and returns its trimmed standard output. An error quotes all that it printed.
func Output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout)), err
}

// write stores a file in the cluster's directory and returns its path.
func (c *Cluster) write(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(c.dir, name)
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
