package runtimetest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/runtime"
)

// Contract checks all of the contract that needs no restart. Its cases run in parallel.
func Contract(t *testing.T, s Subject) {
	var notified sync.Map
	s.Notify(func(pod types.UID) {
		sandbox, _ := s.Sandbox(pod)
		notified.Store(pod, sandbox)
	})
	cases := map[string]func(*testing.T, *Pod){
		"an exit is announced once it shows": func(t *testing.T, p *Pod) {
			p.Start(p.Script("exit 0"))
			Eventually(t, "the exit is announced", func() bool { _, ok := notified.Load(p.UID); return ok })
			seen, _ := notified.Load(p.UID)
			Equal(t, "running", seen.(runtime.Sandbox).Containers[0].Running(), false)
		},
		"output and exit code are kept":                 outputAndExitCode,
		"environment, directory and mounts are as told": processSettings,
		"bytes that are not UTF-8 are never altered":    rawBytes,
		"runs are in order whatever the clock says":     runOrder,
		"a missing command is a start error":            missingCommand,
		"a refused container leaves no record":          refusedContainer,
		"stopping sends the image's signal":             stopSignal,
		"a container that stays is killed after grace":  killAfterGrace,
		"a stopped sandbox keeps its exits":             stoppedSandbox,
		"what is unknown is reported, or already gone":  unknownThings,
		"a renamed log is reopened":                     reopenLog,
		"exec carries streams and the exit code":        execStreams,
		"exec is killed when its time is up":            execTimeout,
		"exec has a terminal that follows its size":     execTerminal,
		"attach carries streams":                        attachStreams,
		"attach resizes the terminal":                   attachTerminal,
		"dial reaches the pod's loopback":               dialLoopback,
	}
	if s.Archive == nil {
		cases["each run has a fresh root"] = freshRoot
	} else {
		cases["runs share the root that the sandbox was made with"] = sharedRoot
	}
	for name, check := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, s.NewPod(t, corev1.PodSpec{}))
		})
	}
}

func runOrder(t *testing.T, p *Pod) {
	for _, attempt := range []int32{1, 0} {
		spec := p.Script("exit 0")
		spec.Attempt = attempt
		p.AwaitExit(p.Start(spec))
	}
	Equal(t, "the last attempt", p.State().Containers[1].Attempt, 1)
}

func outputAndExitCode(t *testing.T, p *Pod) {
	spec := p.Script("echo out; echo err >&2; exit 3")
	spec.Attempt, spec.Metadata = 2, map[string]string{"of": "container"}
	c := p.Start(spec)
	exit := p.AwaitExit(c)
	Equal(t, "exit", fmt.Sprint(exit.Code, " ", exit.Reason), "3 Error")
	Equal(t, "finished before it started", exit.FinishedAt.Before(c.StartedAt), false)
	Equal(t, "record", fmt.Sprint(c.Name, " ", c.Attempt, " ", c.ImageID, " ", c.Metadata["of"]), "main 2 "+p.Image.ID+" container")
	log, err := os.ReadFile(c.LogPath)
	Must(t, err)
	for _, want := range []string{" stdout F out\n", " stderr F err\n"} {
		if !strings.Contains(string(log), want) {
			t.Errorf("the log lacks %q:\n%s", want, log)
		}
	}
	Must(t, p.RemoveContainer(t.Context(), c.ID))
	Equal(t, "containers left", len(p.State().Containers), 0)
}

func processSettings(t *testing.T, p *Pod) {
	outer, inner := t.TempDir(), t.TempDir()
	Must(t, os.WriteFile(filepath.Join(inner, "file"), []byte("inner\n"), 0o644))
	spec := p.Script(`echo "$A|$B|$HOSTNAME|$(hostname)|$(pwd)"; cat /data/in/file; touch /data/in/x 2>/dev/null || echo refused; echo kept >/data/out`)
	spec.Env = []string{"A=first", "B=a 'b' $c=\"d\"", "A=last"}
	spec.Image.WorkingDir, spec.Container.WorkingDir = "/tmp", "/not/yet"
	spec.Mounts = []runtime.Mount{{HostPath: inner, ContainerPath: "/data/in", ReadOnly: true}, {HostPath: outer, ContainerPath: "/data"}}
	p.Provide(spec.Mounts...)
	Equal(t, "output", p.Output(spec), "last|a 'b' $c=\"d\"|web|web|/not/yet\ninner\nrefused")
	written, err := os.ReadFile(filepath.Join(outer, "out"))
	Must(t, err)
	Equal(t, "written", string(written), "kept\n")
}

// rawBytes lets a runtime choose between delivering a value and refusing it.
func rawBytes(t *testing.T, p *Pod) {
	const raw, hex, show = "hunter\xe9\xff", "68756e746572e9ff", `printf %s "$KEY$1" | xxd -p`
	refused := func(err error, about string) bool {
		if err != nil && (!strings.Contains(err.Error(), about) || !strings.Contains(err.Error(), "UTF-8") || strings.Contains(err.Error(), "hunter")) {
			t.Errorf("got %v; want an error that names %s and does not show it", err, about)
		}
		return err != nil
	}
	for about, give := range map[string]func(*runtime.ContainerSpec){
		"KEY":        func(s *runtime.ContainerSpec) { s.Env = []string{"KEY=" + raw} },
		"argument 4": func(s *runtime.ContainerSpec) { s.Argv = append(s.Argv, "sh", raw) },
	} {
		spec := p.Script(show)
		give(&spec)
		c, err := p.StartContainer(t.Context(), spec)
		if refused(err, about) {
			Equal(t, "the refusal is an ErrConfig", errors.Is(err, runtime.ErrConfig), true)
			continue
		}
		p.AwaitLog(c, hex)
		p.AwaitExit(c)
	}
	var out Buffer
	if _, err := p.Exec(t.Context(), p.StartIdle().ID, []string{"sh", "-c", show, "sh", raw}, runtime.Streams{Stdout: &out}); !refused(err, "argument 4") {
		Equal(t, "what exec got", out.String(), hex+"\n")
	}

	// Text is never refused, even the character that stands for what was not text.
	spec := p.Script(show)
	spec.Env = []string{"KEY=\u00e9\ufffd\u2028"}
	Equal(t, "text", p.Output(spec), "c3a9efbfbde280a8")
}

func freshRoot(t *testing.T, p *Pod) {
	for range 2 {
		Equal(t, "output", p.Output(p.Script("test -e /mark || echo fresh; touch /mark")), "fresh")
	}
}

func sharedRoot(t *testing.T, p *Pod) {
	const mark = "test -e /mark && echo marked || echo fresh; touch /mark"
	Equal(t, "outputs", p.Output(p.Script(mark))+" "+p.Output(p.Script(mark)), "fresh marked")
	Equal(t, "image", p.State().ImageID, p.Image.ID)
	otherImage, otherMount := p.Script("true"), p.Script("true")
	otherImage.Image.ID, otherMount.Mounts = "sha256:other", []runtime.Mount{{HostPath: t.TempDir(), ContainerPath: "/late"}}
	for _, spec := range []runtime.ContainerSpec{otherImage, otherMount} {
		if _, err := p.StartContainer(t.Context(), spec); !errors.Is(err, runtime.ErrConfig) {
			t.Errorf("got %v, want ErrConfig", err)
		}
	}
	p.Provide()
	Equal(t, "output in a new sandbox", p.Output(p.Script(mark)), "fresh")
}

func missingCommand(t *testing.T, p *Pod) {
	spec := p.Script("")
	spec.Argv = []string{"/no/such/program"}
	exit := p.AwaitExit(p.Start(spec))
	if exit.Code != 128 || exit.Reason != runtime.ReasonStartError || !strings.Contains(exit.Message, "/no/such/program") {
		t.Errorf("exit is %+v", exit)
	}
}

func refusedContainer(t *testing.T, p *Pod) {
	for want, spoil := range map[string]func(*runtime.ContainerSpec){
		"no command": func(s *runtime.ContainerSpec) { s.Argv = nil },
		"TOKEN":      func(s *runtime.ContainerSpec) { s.Env = []string{"TOKEN=hunter\x002"} },
		"SIGNOPE":    func(s *runtime.ContainerSpec) { s.Image.StopSignal = "SIGNOPE" },
		"runAsNonRoot": func(s *runtime.ContainerSpec) {
			s.Container = &corev1.Container{SecurityContext: &corev1.SecurityContext{RunAsNonRoot: new(true)}}
		},
	} {
		spec := p.Script("true")
		spoil(&spec)
		_, err := p.StartContainer(t.Context(), spec)
		if !errors.Is(err, runtime.ErrConfig) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("got %v; want ErrConfig about %s", err, want)
		}
	}
	Equal(t, "containers", len(p.State().Containers), 0)
}

func stopSignal(t *testing.T, p *Pod) {
	spec := p.Script("trap 'exit 42' USR1; " + Idle)
	spec.Image.StopSignal = "SIGUSR1"
	c := p.Start(spec)
	p.AwaitLog(c, "idle")
	Must(t, p.StopContainer(t.Context(), c.ID, Timeout))
	Equal(t, "code", p.Latest(c).Exit.Code, 42)
}

func killAfterGrace(t *testing.T, p *Pod) {
	c := p.Start(p.Script("trap 'echo staying' TERM; echo idle; while :; do sleep 1000 & wait; done"))
	p.AwaitLog(c, "idle")
	ctx, giveUp := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- p.StopContainer(ctx, c.ID, time.Hour) }()
	p.AwaitLog(c, "staying")
	giveUp()
	Equal(t, "the abandoned stop was cancelled", errors.Is(<-stopped, context.Canceled), true)
	Equal(t, "exec after it", p.Shell(c, "echo alive"), "alive")
	Must(t, p.StopContainer(t.Context(), c.ID, 50*time.Millisecond))
	Equal(t, "code", p.Latest(c).Exit.Code, 137)
}

func stoppedSandbox(t *testing.T, p *Pod) {
	c := p.StartIdle()
	before := p.State()
	Equal(t, "address after a second EnsureSandbox", p.Ensure().IP, before.IP)
	Equal(t, "still running", p.Latest(c).Running(), true)
	for range 2 {
		Must(t, p.StopSandbox(t.Context(), p.UID))
	}
	Equal(t, "ready", p.State().Ready, false)
	Equal(t, "code", p.Latest(c).Exit.Code, 137)
	_, err := p.StartContainer(t.Context(), p.Script("true"))
	Equal(t, "starting is ErrNotRunning", errors.Is(err, runtime.ErrNotRunning), true)
	_, err = p.Exec(t.Context(), c.ID, []string{"true"}, runtime.Streams{})
	Equal(t, "exec is ErrNotRunning", errors.Is(err, runtime.ErrNotRunning), true)

	Must(t, p.SetSandboxMetadata(p.UID, map[string]string{"of": "later"}))
	again := p.Ensure()
	Equal(t, "remade", fmt.Sprint(again.Ready, len(again.Containers), again.Metadata), "true 1 map[of:later]")
	Equal(t, "output", p.Output(p.Script("echo back")), "back")
	Must(t, p.RemoveSandbox(t.Context(), p.UID))
	_, found := p.Sandbox(p.UID)
	Equal(t, "found after removal", found, false)
}

func unknownThings(t *testing.T, p *Pod) {
	ctx := t.Context()
	Must(t, errors.Join(p.StopSandbox(ctx, "x"), p.RemoveSandbox(ctx, "x"), p.StopContainer(ctx, "x", 0), p.RemoveContainer(ctx, "x")))
	_, execErr := p.Exec(ctx, "x", []string{"true"}, runtime.Streams{})
	_, dialErr := p.Dial(ctx, "x", 80)
	for _, err := range []error{execErr, dialErr, p.Attach(ctx, "x", runtime.Streams{}), p.ReopenLog(ctx, "x"), p.SetSandboxMetadata("x", nil)} {
		if !errors.Is(err, runtime.ErrNotFound) {
			t.Errorf("got %v, want ErrNotFound", err)
		}
	}
}

func reopenLog(t *testing.T, p *Pod) {
	c := p.Start(p.Script("trap 'echo after' TERM; echo before; while :; do sleep 1000 & wait; done"))
	p.AwaitLog(c, "before")
	Must(t, p.ReopenLog(t.Context(), c.ID))
	Must(t, os.Rename(c.LogPath, c.LogPath+".1"))
	Must(t, p.ReopenLog(t.Context(), c.ID))
	go func() { _ = p.StopContainer(t.Context(), c.ID, time.Hour) }()
	p.AwaitLog(c, "after")
	Equal(t, "logs", Log(t, c.LogPath+".1")+"|"+Log(t, c.LogPath), "before|after")
}

// Takeover checks that a second runtime continues where a first left off. It closes s,
// and calls reopen for a new runtime on the same state.
func Takeover(t *testing.T, s Subject, reopen func() runtime.Runtime) {
	p := s.NewPod(t, corev1.PodSpec{})
	signals := t.TempDir()
	spec := p.Script("echo before; until test -e /signals/go; do sleep 0.05; done; echo meanwhile; exit 7")
	spec.Mounts = []runtime.Mount{{HostPath: signals, ContainerPath: "/signals"}}
	p.Provide(spec.Mounts...)
	done := p.Start(p.Script("exit 5"))
	p.AwaitExit(done)
	staying, leaving := p.StartIdle(), p.Start(spec)
	before := p.State()
	Must(t, p.Close())

	Must(t, os.WriteFile(filepath.Join(signals, "go"), nil, 0o644))
	Eventually(t, "the container logs unattended", func() bool { return Log(t, leaving.LogPath) == "before\nmeanwhile" })
	p.Runtime = reopen()
	Equal(t, "unattended exit", p.AwaitExit(leaving).Code, 7)
	before.Containers[2].Exit = p.Latest(leaving).Exit
	if diff := cmp.Diff(before, p.State(), cmpopts.EquateComparable(before.IP), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("the sandbox changed (-before +after):\n%s", diff)
	}
	if other := p.NewPod(t, corev1.PodSpec{}).State(); other.IP == before.IP {
		t.Errorf("%s was given out twice", other.IP)
	}
	Equal(t, "exec", p.Shell(staying, "echo here"), "here")
	Must(t, p.StopContainer(t.Context(), staying.ID, Timeout))
	Equal(t, "reason", p.Latest(staying).Exit.Reason, runtime.ReasonCompleted)
}
