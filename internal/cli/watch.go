package cli

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// rewatchDelay is the pause after a watch has ended, as the API server has each do.
	rewatchDelay = time.Second
	// rereadDelay lets changes that come together cost one read.
	rereadDelay = 200 * time.Millisecond
)

// notify signals on changed, which has room for one, whenever the listed objects may have changed, until ctx ends.
// A watch that fails counts, so the read that follows reports the fault, and a user who may not watch polls.
func (c *cluster) notify(ctx context.Context, changed chan<- struct{}, list client.ObjectList, options ...client.ListOption) {
	signal := func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		defer signal()
		watch, err := c.Watch(ctx, list, options...)
		if err != nil {
			return
		}
		defer watch.Stop()
		for range watch.ResultChan() {
			signal()
		}
	}, rewatchDelay)
}
