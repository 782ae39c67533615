package standalone

import (
	"context"
	"errors"

	"github.com/podstead/podstead/internal/node"
	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/standalone/serviceproxy"
)

// preflight reports all that keeps this host from running pods, and changes nothing.
func (c *cluster) preflight(ctx context.Context) error {
	if c.NoNode {
		return nil
	}
	if err := errors.Join(node.Preflight(c.Node), serviceproxy.Preflight()); err != nil {
		return err
	}
	if err := network.CheckFirewall(ctx); err != nil {
		c.tell("Warning: %v.", err)
	}
	return nil
}
