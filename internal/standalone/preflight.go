package standalone

import "github.com/podstead/podstead/internal/node"

// preflight reports all that keeps this host from running pods, and changes nothing.
func (c *cluster) preflight() error {
	if c.NoNode {
		return nil
	}
	return node.Preflight(c.Node)
}
