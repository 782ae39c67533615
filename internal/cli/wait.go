package cli

import (
	"context"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
)

// recheckPeriod is for what no watch shows: the passing of time, claims, and a source that is changed back before the operator has seen it.
const recheckPeriod = 2 * time.Second

// waiter looks at a Workload until something is done, and prints each change in its progress.
type waiter struct {
	target
	// timeout is for ever if it is 0.
	timeout time.Duration
	// reached is set once the API server has answered. From then on, the wait outlasts its restart.
	reached bool
	// watch signals on changed, as notify does, when another look is due.
	watch func(ctx context.Context, changed chan<- struct{})
	// look ends the wait with done or an error. Its line, if any, is printed first.
	look func(ctx context.Context) (line string, done bool, err error)
	// late makes the error for when time is up.
	late func() error
}

func (w waiter) wait(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var expired <-chan time.Time
	if w.timeout > 0 {
		expired = time.After(w.timeout)
	}
	changed := make(chan struct{}, 1)
	w.watch(ctx, changed)

	for said := ""; ; time.Sleep(rereadDelay) {
		line, done, err := w.look(ctx)
		if line != "" && line != said {
			said = line
			if err := w.say("%s", line); err != nil {
				return err
			}
		}
		if done || err != nil && (!w.reached || !apiServerRestarting(err)) {
			return err
		}
		w.reached = true
		select {
		case <-changed:
		case <-time.After(recheckPeriod):
		case <-expired:
			return w.late()
		}
	}
}

func apiServerRestarting(err error) bool {
	return utilnet.IsConnectionRefused(err) || utilnet.IsProbableEOF(err)
}
