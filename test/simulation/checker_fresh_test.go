package simulation

import (
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	annotationCheckedAt = v1alpha1.Prefix + "checked-at"
	// checkLifetime is how long the operator may go by a check of its cache.
	checkLifetime = 1500 * time.Millisecond
)

// cacheCheck is a write that the operator waits to see in its cache, in place of a full read. What it then
// decides is as fresh as the pass that wrote, so the checker counts the passes from that one on as one.
type cacheCheck struct {
	process int
	at      time.Time
}

// watchCacheCheck takes any other write for the end of the wait.
func (c *checker) watchCacheCheck(change model.Change) {
	switch before, after := change.Before, change.After; {
	case c.actor != byOperator:
	case before != nil && after != nil && before.GetAnnotations()[annotationCheckedAt] != after.GetAnnotations()[annotationCheckedAt]:
		c.check = cacheCheck{c.operator.process, c.now}
	default:
		c.check = cacheCheck{}
	}
}

func (c *checker) continuesCheck() bool {
	return c.check.process == c.operator.process && c.Since(c.check.at) < checkLifetime
}
