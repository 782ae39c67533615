// Package runtimetest checks a runtime.Runtime against the interface's contract.
package runtimetest

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/podstead/podstead/internal/node/runtime"
)

// Timeout bounds every wait. It is long because test machines are busy.
const Timeout = 60 * time.Second

// Idle is a script that runs until it is told to stop, and says when it can be.
const Idle = `trap 'exit 0' TERM; echo idle; while :; do sleep 1000 & wait; done`

// Subject is a runtime under test.
type Subject struct {
	runtime.Runtime
	// Image has a shell, the POSIX tools, and nc.
	Image runtime.Image
	// Archive is set for a runtime whose containers share a Root, and writes Image for it.
	Archive func(io.Writer) error
	// Greeter is a script that says hello to a client of port 7000, if nc is not busybox's.
	Greeter string
}

// Pod is a sandbox that is removed when the test ends.
type Pod struct {
	Subject
	*corev1.Pod
	t    testing.TB
	logs string
	// Mounts go into the pod's Root.
	Mounts []runtime.Mount
}

// NewPod makes a sandbox. Unless spec has containers, it gets one called main.
func (s Subject) NewPod(t testing.TB, spec corev1.PodSpec) *Pod {
	t.Helper()
	p := s.DescribePod(t, spec)
	p.Ensure()
	return p
}

// DescribePod is NewPod without making the sandbox.
func (s Subject) DescribePod(t testing.TB, spec corev1.PodSpec) *Pod {
	if len(spec.Containers) == 0 {
		spec.Containers = []corev1.Container{{Name: "main"}}
	}
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "test", Name: "web", UID: uuid.NewUUID()}, Spec: spec}
	p := &Pod{Subject: s, Pod: pod, t: t, logs: filepath.Join(t.TempDir(), "logs: a,b")}
	t.Cleanup(func() { Must(t, p.RemoveSandbox(context.Background(), pod.UID)) })
	return p
}

// Ensure makes the sandbox ready.
func (p *Pod) Ensure() runtime.Sandbox {
	p.t.Helper()
	sandbox, err := p.EnsureSandbox(p.t.Context(), p.SandboxSpec())
	Must(p.t, err)
	return sandbox
}

// SandboxSpec describes the sandbox.
func (p *Pod) SandboxSpec() runtime.SandboxSpec {
	spec := runtime.SandboxSpec{Pod: p.Pod, Hostname: p.Name, Metadata: map[string]string{"of": "pod"}}
	if p.Archive != nil {
		spec.Root = &runtime.Root{ImageID: p.Image.ID, Archive: p.Archive, Mounts: p.Mounts}
	}
	return spec
}

// Provide lets containers have these mounts, for which a sandbox with a Root is made again.
func (p *Pod) Provide(mounts ...runtime.Mount) {
	p.t.Helper()
	if p.Mounts = mounts; p.Archive != nil {
		Must(p.t, p.StopSandbox(p.t.Context(), p.UID))
		p.Ensure()
	}
}

// State returns the sandbox.
func (p *Pod) State() runtime.Sandbox {
	p.t.Helper()
	sandbox, found := p.Sandbox(p.UID)
	if !found {
		p.t.Fatal("the sandbox is gone")
	}
	return sandbox
}

// Script describes a run of the pod's first container.
func (p *Pod) Script(script string) runtime.ContainerSpec {
	return runtime.ContainerSpec{
		Pod: p.Pod, Container: &p.Spec.Containers[0], Image: p.Image, Argv: []string{"sh", "-c", script},
		LogPath: filepath.Join(p.logs, string(uuid.NewUUID())+".log"),
	}
}

// Start starts a container.
func (p *Pod) Start(spec runtime.ContainerSpec) runtime.Container {
	p.t.Helper()
	c, err := p.StartContainer(p.t.Context(), spec)
	Must(p.t, err)
	return c
}

// StartIdle starts a container that runs Idle, and waits until it does.
func (p *Pod) StartIdle() runtime.Container {
	p.t.Helper()
	c := p.Start(p.Script(Idle))
	p.AwaitLog(c, "idle")
	return c
}

// Latest returns a container as the runtime now shows it.
func (p *Pod) Latest(c runtime.Container) runtime.Container {
	p.t.Helper()
	for _, latest := range p.State().Containers {
		if latest.ID == c.ID {
			return latest
		}
	}
	p.t.Fatalf("container %s is gone", c.ID)
	return c
}

// AwaitExit waits for a container to end.
func (p *Pod) AwaitExit(c runtime.Container) runtime.Exit {
	p.t.Helper()
	Eventually(p.t, "the container exits", func() bool { return !p.Latest(c).Running() })
	return *p.Latest(c).Exit
}

// AwaitLog waits for a container to print text.
func (p *Pod) AwaitLog(c runtime.Container, text string) {
	p.t.Helper()
	Eventually(p.t, "the log has "+text, func() bool {
		exit := p.Latest(c).Exit
		log := Log(p.t, c.LogPath)
		if exit != nil && !strings.Contains(log, text) {
			p.t.Fatalf("the container ended (%+v) without printing %q:\n%s", *exit, text, log)
		}
		return strings.Contains(log, text)
	})
}

// Output runs a container to a clean end, and returns what it printed.
func (p *Pod) Output(spec runtime.ContainerSpec) string {
	p.t.Helper()
	c := p.Start(spec)
	if exit := p.AwaitExit(c); exit.Code != 0 {
		p.t.Fatalf("the container failed (%+v):\n%s", exit, Log(p.t, c.LogPath))
	}
	return Log(p.t, c.LogPath)
}

// Shell runs a script that must succeed in a running container, and returns its output.
func (p *Pod) Shell(c runtime.Container, script string) string {
	p.t.Helper()
	var out Buffer
	if code, err := p.Exec(p.t.Context(), c.ID, []string{"sh", "-c", script}, runtime.Streams{Stdout: &out, Stderr: &out}); code != 0 || err != nil {
		p.t.Fatalf("%s: code %d, %v\n%s", script, code, err, &out)
	}
	return strings.TrimSpace(out.String())
}

// Log returns the messages of a log in the CRI format.
func Log(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	Must(t, err)
	var messages strings.Builder
	for line := range strings.Lines(string(text)) {
		if fields := strings.SplitN(line, " ", 4); len(fields) == 4 && fields[2] == "P" {
			messages.WriteString(strings.TrimSuffix(fields[3], "\n"))
		} else if len(fields) == 4 {
			messages.WriteString(fields[3])
		}
	}
	return strings.TrimSpace(messages.String())
}

// Eventually waits for a condition.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Timeout); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test if got is not want.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

// Buffer collects output that is read while it is written.
type Buffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
