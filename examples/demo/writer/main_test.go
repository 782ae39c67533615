package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"
)

func TestAFailoverThatLosesWritesIsReportedAndFails(t *testing.T) {
	const outage = 100 * time.Millisecond
	var (
		mu     sync.Mutex
		writes int
		kept   []byte
	)
	enough := make(chan struct{})
	// a acknowledges two writes that b never gets, and the third is refused.
	counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Method == http.MethodGet {
			_, _ = w.Write(kept)
			return
		}
		switch writes++; {
		case writes <= 2:
			_, _ = fmt.Fprint(w, "a: visit")
		case writes == 3:
			time.Sleep(outage)
			w.WriteHeader(http.StatusServiceUnavailable)
		case writes <= 6:
			name, _ := io.ReadAll(r.Body)
			kept = fmt.Appendf(kept, "%s\n", name)
			_, _ = fmt.Fprint(w, "b: visit")
		case writes == 7:
			close(enough)
			fallthrough
		default:
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer counter.Close()
	writer := httptest.NewServer(start(counter.URL))
	defer writer.Close()

	<-enough
	report, err := finish(writer.URL)
	match := regexp.MustCompile(`acknowledged: +5\n.*lost: +2\n.*leader: +1 \(a to b\)\n.*writes: +(\d+) ms\n`).FindStringSubmatch(report)
	if err == nil || match == nil {
		t.Fatalf("the error is %v, and the report:\n%s", err, report)
	}
	if gap, _ := strconv.ParseInt(match[1], 10, 64); gap < outage.Milliseconds() {
		t.Errorf("an outage of %s is reported as %d ms", outage, gap)
	}
}
