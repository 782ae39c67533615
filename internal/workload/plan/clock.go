package plan

import (
	"time"

	"github.com/podstead/podstead/internal/shared/moment"
)

// TimestampPrecision is how much later than its timestamp something may have happened.
const TimestampPrecision = time.Second

// Clock is the time of one decision. It notes the earliest moment that it was asked about and that has yet to
// come, so that no rule can wait for a time without a new plan being made then.
type Clock struct {
	Now time.Time
	// Since is when this operator began to act.
	Since time.Time

	recheck time.Duration
}

// Reached reports whether a moment has come.
func (c *Clock) Reached(moment time.Time) bool {
	left := moment.Sub(c.Now)
	if left > 0 && (c.recheck == 0 || left < c.recheck) {
		c.recheck = left
	}
	return left <= 0
}

// Waited is Reached for a period that others get to act in. It starts again with the operator:
// the node and the Services may have been down for as long, as they are in the standalone.
func (c *Clock) Waited(from time.Time, period time.Duration) bool {
	return c.Reached(moment.Later(from, c.Since).Add(period))
}

// RecheckAfter is for what nothing watches.
func (c *Clock) RecheckAfter(period time.Duration) {
	c.Reached(c.Now.Add(period))
}

// Recheck is how soon the mere passing of time calls for a new plan, or zero for never.
func (c *Clock) Recheck() time.Duration {
	return c.recheck
}
