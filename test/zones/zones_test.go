//go:build illumos

// Package zones_test is the acceptance suite for a real illumos host: see docs/internals/zones.md.
// It makes real zones, VNICs and datasets, and removes them again.
package zones_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podstead/podstead/internal/node/runtime"
	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
	"github.com/podstead/podstead/internal/node/runtime/zones"
	"github.com/podstead/podstead/internal/node/runtime/zones/helper"
)

// greeter starts this test binary, which each zone has as its helper, as a server.
const greeter = "ln -s " + helper.Path + " /greeter && exec /greeter"

func TestMain(m *testing.M) {
	if os.Args[0] == "/greeter" {
		fmt.Println(greet())
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func greet() error {
	listener, err := net.Listen("tcp", ":7000")
	for err == nil {
		var conn net.Conn
		if conn, err = listener.Accept(); err == nil {
			_, err = io.WriteString(conn, "hello\n")
			err = errors.Join(err, conn.Close())
		}
	}
	return err
}

type node struct {
	rt.Subject
	config zones.Config
}

func setting(t *testing.T, name string) string {
	t.Helper()
	value := os.Getenv("PODSTEAD_ZONES_" + name)
	if value == "" {
		t.Fatalf("set PODSTEAD_ZONES_%s: see docs/internals/zones.md", name)
	}
	return value
}

// newNode opens a runtime. Tests take turns, since they share one range of addresses.
func newNode(t *testing.T) *node {
	cidr, err := netip.ParsePrefix(setting(t, "CIDR"))
	rt.Must(t, err)
	image := setting(t, "IMAGE")
	n := &node{config: zones.Config{
		Dir: t.TempDir(), Dataset: setting(t, "DATASET"), Link: setting(t, "LINK"), Programs: "/usr/sbin", PodCIDR: cidr, PodPidsLimit: 1000,
	}}
	n.Image, n.Greeter = runtime.Image{ID: filepath.Base(image)}, greeter
	n.Archive = func(w io.Writer) error {
		file, err := os.Open(image)
		if err != nil {
			return err
		}
		_, err = io.Copy(w, file)
		return errors.Join(err, file.Close())
	}
	before := n.inventory(t)
	n.reopen(t)
	t.Cleanup(func() {
		_ = n.Close()
		rt.Must(t, zones.Down(context.Background(), n.config.Dir, n.config.Programs))
		rt.Equal(t, "the host's zones, VNICs and datasets", n.inventory(t), before)
	})
	return n
}

func (n *node) reopen(t *testing.T) runtime.Runtime {
	r, err := zones.New(t.Context(), n.config)
	rt.Must(t, err)
	n.Runtime = r
	return r
}

func (n *node) inventory(t *testing.T) string {
	return n.run(t, "zoneadm", "list", "-cp") + n.run(t, "dladm", "show-vnic", "-p", "-o", "link") + n.run(t, "zfs", "list", "-H", "-o", "name", "-d", "1", n.config.Dataset)
}

func (n *node) run(t *testing.T, argv ...string) string {
	t.Helper()
	out, err := exec.Command(filepath.Join(n.config.Programs, argv[0]), argv[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", argv, err, out)
	}
	return string(out)
}

func (n *node) limitedPod(t *testing.T, name corev1.ResourceName, limit string) *rt.Pod {
	resources := corev1.ResourceRequirements{Limits: corev1.ResourceList{name: resource.MustParse(limit)}}
	return n.NewPod(t, corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Resources: resources}}})
}

func TestContract(t *testing.T) { rt.Contract(t, newNode(t).Subject) }

func TestTakeover(t *testing.T) {
	n := newNode(t)
	rt.Takeover(t, n.Subject, func() runtime.Runtime { return n.reopen(t) })
}

func TestTheKernelHasTheExactCap(t *testing.T) {
	p := newNode(t).limitedPod(t, corev1.ResourceCPU, "530m")
	if out := p.Output(p.Script("prctl -P -t privileged -n zone.cpu-cap $$")); !strings.Contains(out, "zone.cpu-cap privileged 53 ") {
		t.Errorf("prctl shows:\n%s", out)
	}
}

func TestACapThrottles(t *testing.T) {
	n := newNode(t)
	// share is the part of one CPU that a busy loop gets.
	share := func(p *rt.Pod) float64 {
		began := time.Now()
		out := p.Output(p.Script("sh -c 'while :; do :; done' & sleep 20; kill $!; wait; times"))
		var used time.Duration
		for _, text := range regexp.MustCompile(`\d+m[\d.]+s`).FindAllString(out, -1) {
			part, err := time.ParseDuration(text)
			rt.Must(t, err)
			used += part
		}
		return used.Seconds() / time.Since(began).Seconds()
	}
	free, capped := share(n.NewPod(t, corev1.PodSpec{})), share(n.limitedPod(t, corev1.ResourceCPU, "200m"))
	if free < 0.6 || capped < 0.1 || capped > 0.25 {
		t.Errorf("a busy loop got %.2f of a CPU, and %.2f under a cap of 0.20; the host must be idle", free, capped)
	}
}

func TestAMemoryLimitRefusesAllocations(t *testing.T) {
	p := newNode(t).limitedPod(t, corev1.ResourceMemory, "512Mi")
	allocate := func(mebibytes int) string {
		return fmt.Sprintf("dd if=/dev/zero of=/dev/null count=1 bs=%d 2>/dev/null && echo granted || echo refused", mebibytes<<20)
	}
	rt.Equal(t, "16Mi", p.Output(p.Script(allocate(16))), "granted")
	rt.Equal(t, "1Gi", p.Output(p.Script(allocate(1024))), "refused")
}

func TestThePodsAddressAnswers(t *testing.T) {
	p := newNode(t).NewPod(t, corev1.PodSpec{})
	p.Start(p.Script(greeter))
	var conn net.Conn
	rt.Eventually(t, "the address answers", func() bool {
		var err error
		conn, err = net.DialTimeout("tcp", netip.AddrPortFrom(p.State().IP, 7000).String(), 5*time.Second)
		return err == nil
	})
	reply, err := io.ReadAll(conn)
	rt.Must(t, errors.Join(err, conn.Close()))
	rt.Equal(t, "reply", string(reply), "hello\n")
}

func TestAContainerHasItsUserAndFiles(t *testing.T) {
	p := newNode(t).DescribePod(t, corev1.PodSpec{SecurityContext: &corev1.PodSecurityContext{RunAsUser: new(int64(7007)), RunAsGroup: new(int64(8008))}})
	hosts, message := filepath.Join(t.TempDir(), "hosts"), filepath.Join(t.TempDir(), "message")
	rt.Must(t, os.WriteFile(hosts, []byte("127.0.0.1 localhost ours\n"), 0o644))
	p.Mounts = []runtime.Mount{{HostPath: hosts, ContainerPath: "/etc/hosts"}}
	p.Ensure()
	spec := p.Script(`id -u; id -g; cat /etc/hosts >/dev/stdout; echo goodbye >"$` + helper.MessageVariable + `"`)
	spec.Container.TerminationMessagePath = corev1.TerminationMessagePathDefault
	spec.Mounts = []runtime.Mount{{HostPath: message, ContainerPath: corev1.TerminationMessagePathDefault}}
	rt.Equal(t, "output", p.Output(spec), "7007\n8008\n127.0.0.1 localhost ours")
	words, err := os.ReadFile(message)
	rt.Must(t, err)
	rt.Equal(t, "message", string(words), "goodbye\n")
}

// The fakes cannot show this: on illumos it rests on process contracts.
func TestAContainersProcessesEndWithIt(t *testing.T) {
	p := newNode(t).NewPod(t, corev1.PodSpec{})
	neighbour := p.StartIdle()
	p.Output(p.Script("(sleep 777 &); sleep 1"))
	if left := p.Shell(neighbour, "ps -A -o args"); strings.Contains(left, "sleep 777") || !strings.Contains(left, "sleep 1000") {
		t.Errorf("exactly the container's processes should be gone:\n%s", left)
	}
}
