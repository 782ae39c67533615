package probe

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/workload/plan"
)

// database answers as it is told, and counts what the prober does.
type database struct {
	result      atomic.Int64
	asks, wakes atomic.Int64
	prober      Prober
}

var workload = types.NamespacedName{Name: "w"}

func newDatabase() *database {
	d := &database{}
	d.result.Store(int64(plan.Yes))
	d.prober.Wake = func(types.NamespacedName) { d.wakes.Add(1) }
	d.prober.Ask = func(ctx context.Context, _ plan.Probe) (plan.Result, string) {
		d.asks.Add(1)
		result := plan.Result(d.result.Load())
		if result == plan.Unknown {
			<-ctx.Done()
		}
		return result, ""
	}
	return d
}

func (d *database) follow(t *testing.T, period time.Duration) {
	d.prober.Follow(t.Context(), workload, []plan.Probe{{Period: period}})
}

func (d *database) after(t *testing.T, period time.Duration, asks, wakes int64) plan.Answer {
	t.Helper()
	time.Sleep(period)
	synctest.Wait()
	if d.asks.Load() != asks || d.wakes.Load() != wakes {
		t.Fatalf("%d probes and %d wakes, want %d and %d", d.asks.Load(), d.wakes.Load(), asks, wakes)
	}
	return d.prober.Answers(workload)[plan.ProbeID{}]
}

func TestOnlyAChangeWakesTheWorkload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, began := newDatabase(), time.Now()
		d.follow(t, time.Second)
		if answer := d.after(t, 10*time.Second, 11, 1); answer.Result != plan.Yes || !answer.Since.Equal(began) || !answer.At.Equal(time.Now()) {
			t.Errorf("the answer is %+v", answer)
		}
		d.result.Store(int64(plan.No))
		if answer := d.after(t, time.Second, 12, 2); answer.Result != plan.No || !answer.Since.Equal(time.Now()) {
			t.Errorf("the answer is %+v", answer)
		}
	})
}

func TestAShorterPeriodTakesEffectAtOnceAndNoneEndsTheProbe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDatabase()
		d.follow(t, 10*time.Second)
		d.after(t, 2*time.Second, 1, 1)
		d.follow(t, 10*time.Second)
		d.after(t, 0, 1, 1)
		d.follow(t, time.Second)
		d.after(t, 0, 2, 1)
		d.prober.Follow(t.Context(), workload, nil)
		if answer := d.after(t, time.Minute, 2, 1); answer.Result != plan.NotAsked {
			t.Errorf("the answer is still %+v", answer)
		}
	})
}

func TestAProbeThatHangsIsSlowAndThenUnknown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDatabase()
		d.follow(t, time.Second)
		d.after(t, 0, 1, 1)
		d.result.Store(int64(plan.Unknown))
		if answer := d.after(t, time.Second+minSlow, 2, 2); answer.Result != plan.Yes || !answer.Slow {
			t.Errorf("the answer is %+v", answer)
		}
		if answer := d.after(t, timeout, 3, 3); answer.Result != plan.Unknown || answer.Slow || !strings.Contains(answer.Detail, "within 5s") {
			t.Errorf("the answer is %+v", answer)
		}
		// The programs that hang are started after 10, 20, 40 seconds and so on, and then every five minutes.
		d.after(t, time.Minute, 5, 3)
		d.after(t, time.Hour, 19, 3)
	})
}

func TestHTTPAnswers(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.RequestURI() {
		case "/replica?lag=1MB":
		case "/moved":
			http.Redirect(w, r, "/replica?lag=1MB", http.StatusFound)
		case "/garbled":
			connection, _, _ := http.NewResponseController(w).Hijack()
			_, _ = connection.Write([]byte("hush\r\n\r\n"))
			_ = connection.Close()
		default:
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	ask := func(url string, want plan.Result, detail string) {
		t.Helper()
		if got, said := Asker(nil)(t.Context(), plan.Probe{URL: url}); got != want || !strings.Contains(said, detail) || strings.Contains(said, "hush") {
			t.Errorf("%s gives %v, %q", url, got, said)
		}
	}
	ask(server.URL+"/replica?lag=1MB", plan.Yes, "")
	ask(server.URL+"/primary", plan.No, "")
	ask(server.URL+"/moved", plan.No, "")
	ask(server.URL+"/garbled", plan.Unknown, "no valid HTTP")
	// A pod with no address yet must not mean the operator's own.
	ask(strings.Replace(server.URL, "127.0.0.1", "", 1)+"/replica?lag=1MB", plan.Unknown, "no address")
	server.Close()
	ask(server.URL, plan.Unknown, "connection refused")
}
