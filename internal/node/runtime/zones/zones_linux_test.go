package zones

import (
	"archive/tar"
	"context"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
	"github.com/podstead/podstead/test/framework/fakezones"
	"github.com/podstead/podstead/test/framework/images"
	"github.com/podstead/podstead/test/framework/isolate"
)

var testCIDR = netip.MustParsePrefix("10.244.0.0/24")

type testNode struct {
	rt.Subject
	host   *fakezones.Host
	config Config
}

// onNode runs body against the fake commands in a private host, and then checks that Down leaves nothing.
func onNode(t *testing.T, body func(*testing.T, *testNode)) {
	t.Parallel()
	isolate.Test(t, func(t *testing.T) {
		n := &testNode{host: fakezones.Install(t, testCIDR)}
		n.config = Config{
			Dir:     filepath.Join(t.TempDir(), "a,b:c", strings.Repeat("long", 40)),
			Dataset: n.host.Dataset, Link: n.host.Link, Programs: n.host.Programs, PodCIDR: testCIDR, PodPidsLimit: 200,
		}
		n.Image, n.Archive = runtime.Image{ID: "sha256:busybox"}, testImage(t)
		n.reopen(t)
		t.Cleanup(func() {
			_ = n.Close()
			rt.Must(t, Down(context.Background(), n.config.Dir, n.config.Programs))
			n.checkEmpty(t, "at the end")
		})
		body(t, n)
	})
}

// testImage is busybox, with the links at /etc/hosts and /var/run that real images have.
func testImage(t *testing.T) func(io.Writer) error {
	files := []images.File{{Path: "etc/inet/hosts", Content: "the image's\n"}, {Path: "etc/hosts", Link: "./inet/hosts"}, {Path: "var/run", Link: "/run"}}
	for name, script := range fakezones.Userland() {
		files = append(files, images.File{Path: name, Content: script, Mode: 0o755})
	}
	var flat strings.Builder
	out := tar.NewWriter(&flat)
	for _, open := range []func() (io.ReadCloser, error){images.BusyboxLayer(t).Uncompressed, images.Layer(t, files...).Uncompressed} {
		layer, err := open()
		rt.Must(t, err)
		in := tar.NewReader(layer)
		for header, err := in.Next(); err == nil; header, err = in.Next() {
			rt.Must(t, out.WriteHeader(header))
			_, err := io.Copy(out, in)
			rt.Must(t, err)
		}
	}
	rt.Must(t, out.Close())
	return func(w io.Writer) error {
		_, err := io.WriteString(w, flat.String())
		return err
	}
}

func (n *testNode) reopen(t *testing.T) runtime.Runtime {
	t.Helper()
	r, err := New(t.Context(), n.config)
	rt.Must(t, err)
	n.Runtime = r
	return r
}

func (n *testNode) checkEmpty(t *testing.T, when string) {
	t.Helper()
	state := n.host.State()
	sockets, _ := os.ReadDir(socketDir)
	if len(state.Zones)+len(state.VNICs)+len(sockets) > 0 || len(state.Datasets) != 1 {
		t.Fatalf("%s, there are zones %v, VNICs %v, datasets %v and sockets %v", when, state.Zones, state.VNICs, state.Datasets, sockets)
	}
}

// zone returns the host's only zone.
func (n *testNode) zone(t *testing.T) (string, *fakezones.Zone) {
	t.Helper()
	zones := n.host.Zones()
	for name, zone := range zones {
		if len(zones) == 1 {
			return name, zone
		}
	}
	t.Fatalf("there are %d zones", len(zones))
	return "", nil
}

func TestContract(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) { rt.Contract(t, n.Subject) })
}

func TestTakeover(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		if _, err := New(t.Context(), n.config); err == nil || !strings.Contains(err.Error(), "in use") {
			t.Errorf("a second runtime on the directory got %v", err)
		}
		rt.Takeover(t, n.Subject, func() runtime.Runtime { return n.reopen(t) })
	})
}

func TestPreflightNamesWhatIsMissing(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		rt.Must(t, Preflight(t.Context(), n.config))
		for want, spoil := range map[string]func(*Config){
			"zlogin is missing": func(c *Config) { c.Programs = t.TempDir() },
			"IPv4":              func(c *Config) { c.PodCIDR = netip.MustParsePrefix("fd00::/64") },
			"create-etherstub":  func(c *Config) { c.Link = "none0" },
			"zfs create":        func(c *Config) { c.Dataset = "tank/none" },
		} {
			config := n.config
			spoil(&config)
			wantError(t, Preflight(t.Context(), config), want)
		}
	})
}

func TestNoPathIsLeftToTheBrandsShell(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		const want = "would give to a shell"
		config := n.config
		config.Dir = filepath.Join(t.TempDir(), "my pods")
		_, err := New(t.Context(), config)
		wantError(t, err, want)

		p := n.DescribePod(t, corev1.PodSpec{})
		spec := p.SandboxSpec()
		spec.Pod = spec.Pod.DeepCopy()
		spec.Pod.UID = "a;b"
		_, err = p.EnsureSandbox(t.Context(), spec)
		wantError(t, err, want)

		config, host := n.config, hostAt(n.config.Programs)
		config.Dataset += "/my zones"
		rt.Must(t, host.do(t.Context(), "zfs", "create", "-o", "sharenfs=off", "-o", "sharesmb=off", config.Dataset))
		wantError(t, Preflight(t.Context(), config), want)
		rt.Must(t, host.do(t.Context(), "zfs", "destroy", "-r", config.Dataset))
	})
}

func wantError(t *testing.T, err error, about string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), about) {
		t.Errorf("got %v; want an error about %q", err, about)
	}
}
