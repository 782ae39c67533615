// Package retry paces the node's requests to the API server.
package retry

import (
	"context"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"
)

const (
	// RequestTimeout bounds a request, so that a dead connection stalls nothing for long.
	RequestTimeout = 10 * time.Second
	// MaxDelay is the longest that Backoff waits.
	MaxDelay = 5 * time.Second
)

// Backoff gives the delays between tries of a request.
func Backoff() wait.Backoff {
	return wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Cap: MaxDelay, Steps: math.MaxInt}
}

// UntilSuccess calls try until it returns nil or ctx ends, and logs each failure under message.
func UntilSuccess(ctx context.Context, message string, try func(context.Context) error) {
	_ = Backoff().DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		err := try(ctx)
		if err != nil && ctx.Err() == nil {
			klog.FromContext(ctx).Error(err, message)
		}
		return err == nil, nil
	})
}
