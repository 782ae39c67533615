// Package supervise runs the long-lived parts of a process, so that the end of one is the end of all.
package supervise

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/klog/v2"
)

// A Group is a set of running parts. One goroutine starts and stops them.
type Group struct {
	fail  context.CancelCauseFunc
	parts []part
}

type part struct {
	name   string
	cancel context.CancelFunc
	done   chan struct{}
}

// New returns a group, and a context that ends with parent or when a part returns unasked.
// In the second case the context's cause names the part.
func New(parent context.Context) (*Group, context.Context) {
	ctx, fail := context.WithCancelCause(parent)
	return &Group{fail: fail}, ctx
}

// Start runs a part. Only Stop ends the part's context, so that it keeps what it depends on while it stops.
func (g *Group) Start(name string, run func(context.Context) error) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	g.parts = append(g.parts, part{name, cancel, done})
	go func() {
		defer close(done)
		err := run(ctx)
		if ctx.Err() != nil {
			klog.InfoS("Stopped", "part", name, "result", err)
			return
		}
		if err == nil {
			err = errors.New("it returned without being asked to")
		}
		g.fail(fmt.Errorf("the %s stopped: %w", name, err))
	}()
}

// Stop ends the parts, last first, and returns the names of those that took longer than timeout.
func (g *Group) Stop(timeout time.Duration) (stuck []string) {
	for _, p := range slices.Backward(g.parts) {
		p.cancel()
		select {
		case <-p.done:
		case <-time.After(timeout):
			stuck = append(stuck, p.name)
		}
	}
	return stuck
}
