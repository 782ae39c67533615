package faults

import (
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podstead/podstead/test/framework/isolate"
)

// A recorder is told of each start by the container itself, so its count owes nothing to the cluster.
type recorder struct {
	url string

	mu sync.Mutex
	// recorded and expected hold, by instance and container, what each run had when it started.
	recorded, expected map[string][]string
	// runs counts by pod UID, instance and container.
	runs map[[2]string]int32
}

func startRecorder(t *testing.T) *recorder {
	listener, err := net.Listen("tcp", isolate.Address+":0")
	check(t, err)
	r := &recorder{url: "http://" + listener.Addr().String(), recorded: map[string][]string{}, expected: map[string][]string{}, runs: map[[2]string]int32{}}
	go func() { _ = http.Serve(listener, r) }() // It ends with the private host.
	return r
}

func (r *recorder) ServeHTTP(_ http.ResponseWriter, request *http.Request) {
	who, pod, has := request.FormValue("who"), request.FormValue("pod"), request.FormValue("has")
	r.mu.Lock()
	defer r.mu.Unlock()
	r.recorded[who] = append(r.recorded[who], has)
	r.runs[[2]string{pod, who}]++
}

func (r *recorder) expect(who, has string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.expected[who] = append(r.expected[who], has)
}

func (r *recorder) runsIn(pod, who string) int32 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.runs[[2]string{pod, who}]
}

// audit fails the test at a start that no change accounts for. Otherwise it names one that is still due.
func (r *recorder) audit(t *testing.T) (due error) {
	t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	for who, recorded := range r.recorded {
		if expected := r.expected[who]; len(recorded) > len(expected) || !slices.Equal(recorded, expected[:len(recorded)]) {
			t.Fatalf("%s started without cause (-expected +recorded):\n%s", who, cmp.Diff(expected, recorded))
		}
	}
	for who, expected := range r.expected {
		if len(r.recorded[who]) < len(expected) {
			due = fmt.Errorf("%s has not started with %s", who, expected[len(r.recorded[who])])
		}
	}
	return due
}

func (r *recorder) starts() (count int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, recorded := range r.recorded {
		count += len(recorded)
	}
	return count
}
