package cluster

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// Timeout is how long any one wait lasts. It allows for a small, busy machine.
// PODSTEAD_TEST_TIMEOUT shortens it, for working on a test that fails.
var Timeout = func() time.Duration {
	timeout, err := time.ParseDuration(cmp.Or(os.Getenv("PODSTEAD_TEST_TIMEOUT"), "2m"))
	utilruntime.Must(err)
	return timeout
}()

// Eventually calls probe until it returns nil. Otherwise it fails the test with what
// it waited for and probe's last error, which should say what was seen instead.
func (c *Cluster) Eventually(t testing.TB, what string, probe func(context.Context) error) {
	t.Helper()
	check(t, c.await(t, what, probe))
}

// Consistently fails the test if probe returns an error at any time during period.
func (c *Cluster) Consistently(t testing.TB, what string, period time.Duration, probe func(context.Context) error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), period+Timeout)
	defer cancel()
	for start := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		if err := probe(ctx); err != nil {
			t.Fatalf("%s held for only %s: %v", what, time.Since(start).Round(time.Millisecond), err)
		}
		if time.Since(start) >= period {
			return
		}
	}
}

func (c *Cluster) await(t testing.TB, what string, probe func(context.Context) error) error {
	// The probe's context outlasts the wait, so that its last error is not a mere time-out.
	ctx, cancel := context.WithTimeout(t.Context(), Timeout+10*time.Second)
	defer cancel()
	start := time.Now()
	for {
		err := probe(ctx)
		if err == nil {
			return nil
		}
		if crash := c.crashed(); crash != nil {
			return fmt.Errorf("while waiting for %s, %w", what, crash)
		}
		waited := time.Since(start)
		if waited > Timeout {
			return fmt.Errorf("waited %s for %s: %w", Timeout, what, err)
		}
		time.Sleep(pause(t, waited))
	}
}

// pause grows with the wait. It adds at most a twentieth to what a benchmark measures.
// Tests poll less often: dozens of them wait at once, and each probe costs the cluster CPU.
func pause(t testing.TB, waited time.Duration) time.Duration {
	if _, measuring := t.(*testing.B); measuring {
		return min(5*time.Millisecond+waited/20, 500*time.Millisecond)
	}
	return min(50*time.Millisecond+waited/8, 500*time.Millisecond)
}

// awaitStart is Eventually for a step of the cluster's own start, where only its logs can explain a failure.
func (c *Cluster) awaitStart(t testing.TB, what string, probe func(context.Context) error) {
	t.Helper()
	if err := c.await(t, what, probe); err != nil {
		if c.crashed() == nil {
			t.Log(c.logTails(""))
		}
		t.Fatal(err)
	}
}
