package standalone

import (
	"errors"

	"github.com/podstead/podstead/internal/node"
	"github.com/podstead/podstead/internal/standalone/serviceproxy"
)

// preflight reports all that keeps this host from running pods, and changes nothing.
func (c *cluster) preflight() error {
	if c.NoNode {
		return nil
	}
	return errors.Join(node.Preflight(c.Node), serviceproxy.Preflight())
}
