package watchcache

import (
	"time"

	"k8s.io/utils/clock"
)

// epoch has a monotonic reading, so setting the host's clock moves no timer.
var epoch = time.Now()

// align moves a wait that begins at now to end on the nearest whole second. Short ones, which a request may be behind, stay as they are.
func align(wait, now time.Duration) time.Duration {
	if wait < time.Second {
		return wait
	}
	return (now + wait).Round(time.Second) - now
}

type alignedClock struct{ clock.RealClock }

func (c alignedClock) NewTimer(wait time.Duration) clock.Timer {
	return alignedTimer{c.RealClock.NewTimer(align(wait, time.Since(epoch)))}
}

type alignedTimer struct{ clock.Timer }

func (t alignedTimer) Reset(wait time.Duration) bool {
	return t.Timer.Reset(align(wait, time.Since(epoch)))
}
