package probe

import (
	"net/http"
	"net/http/httptest"
	"os"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	kubeprobe "k8s.io/kubernetes/pkg/probe"
)

// awkward answers in ways that keep a connection open until the client gives it up.
func awkward(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/slow-loop":
		time.Sleep(300 * time.Millisecond)
		http.Redirect(w, r, r.URL.Path, http.StatusFound)
		return
	case "/long":
		_, _ = w.Write(make([]byte, 11<<10))
		_ = http.NewResponseController(w).Flush()
	case "/short":
		_, _ = w.Write(make([]byte, 1<<10))
		_ = http.NewResponseController(w).Flush()
	}
	<-r.Context().Done()
}

func TestOneTimeoutCoversTheChainAndTheFirstTenKibibytes(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(awkward))
	t.Cleanup(server.Close)
	for path, c := range map[string]struct {
		timeout time.Duration
		want    kubeprobe.Result
		errored bool
	}{
		"/long":      {time.Minute, kubeprobe.Success, false},
		"/short":     {2 * time.Second, kubeprobe.Failure, true},
		"/silent":    {time.Second, kubeprobe.Failure, false},
		"/slow-loop": {time.Second, kubeprobe.Failure, false},
	} {
		t.Run(path[1:], func(t *testing.T) {
			t.Parallel()
			got, message, err := loopback.checkHTTP(t.Context(), &corev1.HTTPGetAction{Path: path, Port: intstr.FromInt32(portOf(server.Listener))}, c.timeout)
			timedOut := strings.Contains(message, "Timeout") || strings.Contains(message, "deadline")
			if got != c.want || (err != nil) != c.errored || got == kubeprobe.Failure && err == nil && !timedOut {
				t.Errorf("got %s, %.200q, %v", got, message, err)
			}
		})
	}
}

func TestHundredsOfProbesLeaveNoSocketOpen(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // A finalizer would hide a leak.
	plain, secure := httptest.NewServer(http.HandlerFunc(awkward)), httptest.NewUnstartedServer(http.HandlerFunc(awkward))
	defer plain.Close()
	secure.EnableHTTP2 = true
	secure.StartTLS()
	defer secure.Close()
	descriptors := func() int {
		entries, err := os.ReadDir("/proc/self/fd")
		if err != nil {
			t.Fatal(err)
		}
		return len(entries)
	}
	handlers := []corev1.ProbeHandler{
		{HTTPGet: &corev1.HTTPGetAction{Path: "/long", Port: intstr.FromInt32(portOf(plain.Listener))}},
		{HTTPGet: &corev1.HTTPGetAction{Path: "/long", Port: intstr.FromInt32(portOf(secure.Listener)), Scheme: corev1.URISchemeHTTPS}},
		{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(portOf(plain.Listener))}},
		{GRPC: &corev1.GRPCAction{Port: serveHealth(t)}},
	}
	before := descriptors()
	for i := range 300 {
		if got, message, err := loopback.check(t.Context(), &corev1.Probe{ProbeHandler: handlers[i%len(handlers)], TimeoutSeconds: 600}); got != kubeprobe.Success {
			t.Fatalf("attempt %d: got %s, %q, %v", i, got, message, err)
		}
	}
	for deadline := time.Now().Add(30 * time.Second); descriptors() > before; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d descriptors are open, and %d were before", descriptors(), before)
		}
	}
}
