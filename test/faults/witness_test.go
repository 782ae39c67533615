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

// A witness hears of each start from the container itself, so its count owes nothing to the cluster.
type witness struct {
	url string

	mu sync.Mutex
	// heard and entitled hold, by instance and container, what each run had when it started.
	heard, entitled map[string][]string
	// runs counts by pod UID, instance and container.
	runs map[[2]string]int32
}

func startWitness(t *testing.T) *witness {
	listener, err := net.Listen("tcp", isolate.Address+":0")
	check(t, err)
	w := &witness{url: "http://" + listener.Addr().String(), heard: map[string][]string{}, entitled: map[string][]string{}, runs: map[[2]string]int32{}}
	go func() { _ = http.Serve(listener, w) }() // It ends with the private host.
	return w
}

func (w *witness) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	who, pod, has := r.FormValue("who"), r.FormValue("pod"), r.FormValue("has")
	w.mu.Lock()
	defer w.mu.Unlock()
	w.heard[who] = append(w.heard[who], has)
	w.runs[[2]string{pod, who}]++
}

func (w *witness) entitle(who, has string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.entitled[who] = append(w.entitled[who], has)
}

func (w *witness) runsIn(pod, who string) int32 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.runs[[2]string{pod, who}]
}

// audit fails the test at a start that no change accounts for. Otherwise it names one that is still due.
func (w *witness) audit(t *testing.T) (due error) {
	t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	for who, heard := range w.heard {
		if entitled := w.entitled[who]; len(heard) > len(entitled) || !slices.Equal(heard, entitled[:len(heard)]) {
			t.Fatalf("%s started without cause (-entitled +heard):\n%s", who, cmp.Diff(entitled, heard))
		}
	}
	for who, entitled := range w.entitled {
		if len(w.heard[who]) < len(entitled) {
			due = fmt.Errorf("%s has not started with %s", who, entitled[len(w.heard[who])])
		}
	}
	return due
}

func (w *witness) starts() (count int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, heard := range w.heard {
		count += len(heard)
	}
	return count
}
