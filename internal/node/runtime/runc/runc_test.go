//go:build linux

package runc

import (
	"context"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podstead/podstead/internal/node/runtime"
	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
	"github.com/podstead/podstead/test/framework/isolate"
)

var testCIDR = netip.MustParsePrefix("10.244.0.0/24")

// testNode is a runtime in a directory that is too long for a socket's address, and has
// the characters that mount options give a meaning to.
type testNode struct {
	rt.Subject
	config Config
}

// onNode runs body in a private host, and then checks that Down leaves nothing there.
func onNode(t *testing.T, body func(*testing.T, *testNode)) {
	t.Parallel()
	isolate.Test(t, func(t *testing.T) {
		for _, program := range []string{"runc", "conmon", "nft"} {
			isolate.Need(t, program)
		}
		base := filepath.Join(t.TempDir(), `a b,c:d\e`, strings.Repeat("long", 40))
		n := &testNode{config: Config{Dir: filepath.Join(base, "runtime"), PodCIDR: testCIDR, PodPidsLimit: 200, SeccompDir: t.TempDir()}}
		n.Image = runtime.Image{ID: "sha256:busybox", Layers: []string{busyboxLayer(t, filepath.Join(base, "busybox"))}}
		before := hostState(t)
		t.Cleanup(func() {
			_ = n.Close()
			rt.Must(t, Down(context.Background(), n.config.Dir))
			awaitHostState(t, before)
		})
		rt.Must(t, Preflight(testCIDR))
		n.reopen(t)
		body(t, n)
	})
}

func (n *testNode) reopen(t *testing.T) runtime.Runtime {
	t.Helper()
	r, err := New(t.Context(), n.config)
	rt.Must(t, err)
	n.Runtime = r
	return r
}

func (n *testNode) container(t *testing.T, c runtime.Container) *container {
	t.Helper()
	found, err := n.Runtime.(*Runtime).container(c.ID)
	rt.Must(t, err)
	return found
}

func busyboxLayer(t *testing.T, dir string) string {
	busybox := isolate.Need(t, "busybox")
	program, err := os.ReadFile(busybox)
	rt.Must(t, err)
	writeLayer(t, dir, map[string]string{
		"bin/busybox": string(program),
		"tmp/.keep":   "",
		"etc/passwd":  "root:x:0:0::/root:/bin/sh\napp:x:1000:1001::/home/app:/bin/sh\n",
		"etc/group":   "root:x:0:\napp:x:1001:\nstaff:x:50:app\n",
	})
	for name := range strings.FieldsSeq(run(t, busybox, "--list")) {
		if name != "busybox" {
			rt.Must(t, os.Symlink("busybox", filepath.Join(dir, "bin", name)))
		}
	}
	return dir
}

func writeLayer(t *testing.T, dir string, files map[string]string) string {
	for name, content := range files {
		path := filepath.Join(dir, name)
		rt.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		rt.Must(t, os.WriteFile(path, []byte(content), 0o755))
	}
	return dir
}

func run(t *testing.T, argv ...string) string {
	t.Helper()
	out, err := exec.Command(argv[0], argv[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", argv, err, out)
	}
	return strings.TrimSpace(string(out))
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

func TestPreflightNamesEachMissingProgram(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	err := Preflight(netip.MustParsePrefix("fd00::/64"))
	for _, want := range []string{"install runc", "install conmon", "install nftables", "IPv4"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v does not mention %q", err, want)
		}
	}
}
