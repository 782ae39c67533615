package probe

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	kubeprobe "k8s.io/kubernetes/pkg/probe"
)

func TestLoopResults(t *testing.T) {
	type settled struct {
		Second int
		Passed bool
	}
	// Each letter of script is what the container answers for ten seconds, which is one
	// period: pass, fail, or an error that says nothing about it.
	for name, c := range map[string]struct {
		spec     corev1.Probe
		early    bool
		script   string
		want     []settled
		warnings int
	}{
		"early failures do not count":           {corev1.Probe{FailureThreshold: 3}, true, "ffff", []settled{{30, false}}, 3},
		"the first pass is seen at once":        {corev1.Probe{FailureThreshold: 3}, true, "p", []settled{{0, true}}, 0},
		"successes stay a period apart":         {corev1.Probe{SuccessThreshold: 3}, true, "ppp", []settled{{20, true}}, 0},
		"a pass breaks a run of failures":       {corev1.Probe{FailureThreshold: 2}, true, "pfpffp", []settled{{0, true}, {40, false}, {50, true}}, 3},
		"errors leave the run as it was":        {corev1.Probe{FailureThreshold: 2}, true, "pfeef", []settled{{0, true}, {40, false}}, 4},
		"the first attempt ends the delay":      {corev1.Probe{InitialDelaySeconds: 15}, true, "pp", []settled{{15, true}}, 0},
		"a long period does not add to a delay": {corev1.Probe{InitialDelaySeconds: 15, PeriodSeconds: 300}, false, "ff", []settled{{15, false}}, 1},
		"a failure breaks a run of successes":   {corev1.Probe{SuccessThreshold: 2, FailureThreshold: 9}, true, "pfpp", []settled{{30, true}}, 1},
		"liveness gives a new process a period": {corev1.Probe{}, false, "fp", []settled{{10, true}}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start, spec := time.Now(), c.spec
				spec.Exec, spec.PeriodSeconds, spec.TimeoutSeconds = &corev1.ExecAction{}, max(spec.PeriodSeconds, 10), 1
				spec.SuccessThreshold, spec.FailureThreshold = max(spec.SuccessThreshold, 1), max(spec.FailureThreshold, 1)
				exec := func(context.Context, []string, io.Writer) (int, error) {
					switch c.script[time.Since(start)/(10*time.Second)] {
					case 'p':
						return 0, nil
					case 'f':
						return 1, nil
					}
					return 0, errors.New("cannot run")
				}
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(len(c.script))*10*time.Second-time.Second)
				defer cancel()
				var got []settled
				var warnings int
				Loop{
					Target: Target{Container: &corev1.Container{}, Exec: exec}, Spec: &spec, StartedAt: start, Early: c.early,
					OnResult: func(passed bool) { got = append(got, settled{int(time.Since(start).Seconds()), passed}) },
					Warn:     func(string, string) { warnings++ },
				}.Run(ctx)
				if diff := cmp.Diff(c.want, got); diff != "" || warnings != c.warnings {
					t.Errorf("%d warnings, want %d\n%s", warnings, c.warnings, diff)
				}
			})
		})
	}
}

func TestEarlyAttemptsAreCloseTogetherYetFew(t *testing.T) {
	start := time.Now()
	s := newSchedule(&corev1.Probe{PeriodSeconds: 300, FailureThreshold: 3}, start, start, true)
	attempts := 0
	for ; !s.counts(s.next); attempts++ {
		at := s.next
		s.record(false, at, at)
		if gap, limit := s.next.Sub(at), max(at.Sub(start)/8, 10*time.Millisecond); gap > limit {
			t.Fatalf("%s in, the gap is %s", at.Sub(start), gap)
		}
	}
	if attempts > 100 {
		t.Errorf("%d early attempts in five minutes", attempts)
	}
}

func TestAClockThatIsSetBackDoesNotSuspendProbes(t *testing.T) {
	now := time.Now()
	s := newSchedule(&corev1.Probe{PeriodSeconds: 10}, now.AddDate(5, 0, 0), now, false)
	if wait := s.next.Sub(now); wait != 10*time.Second {
		t.Errorf("the first attempt is %s away", wait)
	}
}

func TestAHangingProbeEndsWithItsContext(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = silent.Close() }()
	port := portOf(silent)
	for _, handler := range []corev1.ProbeHandler{{GRPC: &corev1.GRPCAction{Port: port}}, {HTTPGet: &corev1.HTTPGetAction{Port: intstr.FromInt32(port)}}} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if got, _, _ := loopback.check(ctx, &corev1.Probe{ProbeHandler: handler, TimeoutSeconds: 86400}); got == kubeprobe.Success {
			t.Errorf("%s passed", &handler)
		}
		cancel()
	}
}

var loopback = Target{PodIP: "127.0.0.1", Container: &corev1.Container{}}

func portOf(l net.Listener) int32 { return int32(l.Addr().(*net.TCPAddr).Port) }

// serveHealth starts a gRPC health service and returns its port.
func serveHealth(t *testing.T) int32 {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	rpc := grpc.NewServer()
	grpc_health_v1.RegisterHealthServer(rpc, health.NewServer())
	go func() { _ = rpc.Serve(listener) }()
	t.Cleanup(rpc.Stop)
	return portOf(listener)
}

func TestMechanisms(t *testing.T) {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/ready" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	plain, secure := httptest.NewServer(handler), httptest.NewTLSServer(handler)
	defer plain.Close()
	defer secure.Close()
	rpcPort := serveHealth(t)

	target := Target{
		PodIP: "127.0.0.1",
		Container: &corev1.Container{
			Ports: []corev1.ContainerPort{{Name: "web", ContainerPort: portOf(plain.Listener)}},
			Env:   []corev1.EnvVar{{Name: "WORD", Value: "loud"}},
		},
		Exec: func(_ context.Context, argv []string, output io.Writer) (int, error) {
			if argv[0] != "loud" {
				return 0, context.DeadlineExceeded
			}
			_, err := io.WriteString(output, strings.Repeat("x", 1<<20))
			return 0, err
		},
	}
	web := intstr.FromString("web")
	type h = corev1.ProbeHandler
	for name, c := range map[string]struct {
		handler h
		want    kubeprobe.Result
	}{
		"HTTP on a named port":    {h{HTTPGet: &corev1.HTTPGetAction{Path: "/ready", Port: web}}, kubeprobe.Success},
		"HTTP 503":                {h{HTTPGet: &corev1.HTTPGetAction{Path: "/", Port: web}}, kubeprobe.Failure},
		"HTTPS":                   {h{HTTPGet: &corev1.HTTPGetAction{Scheme: "HTTPS", Path: "/ready", Port: intstr.FromInt32(portOf(secure.Listener))}}, kubeprobe.Success},
		"TCP":                     {h{TCPSocket: &corev1.TCPSocketAction{Port: web}}, kubeprobe.Success},
		"an unknown port name":    {h{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromString("none")}}, kubeprobe.Unknown},
		"gRPC":                    {h{GRPC: &corev1.GRPCAction{Port: rpcPort}}, kubeprobe.Success},
		"an unknown gRPC service": {h{GRPC: &corev1.GRPCAction{Port: rpcPort, Service: new("none")}}, kubeprobe.Failure},
		"exec with much output":   {h{Exec: &corev1.ExecAction{Command: []string{"$(WORD)"}}}, kubeprobe.Success},
		"exec that times out":     {h{Exec: &corev1.ExecAction{Command: []string{"slow"}}}, kubeprobe.Failure},
	} {
		if got, _, err := target.check(t.Context(), &corev1.Probe{ProbeHandler: c.handler, TimeoutSeconds: 30}); got != c.want {
			t.Errorf("%s: got %s (%v), want %s", name, got, err, c.want)
		}
	}
}
