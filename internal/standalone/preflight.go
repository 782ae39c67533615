package standalone

import (
	"context"
	"errors"

	"github.com/podstead/podstead/internal/node"
	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/node/runtime/runc"
	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/standalone/serviceproxy"
)

// preflight fits the options to this host, or reports what keeps it from running pods. It creates nothing.
func (c *cluster) preflight(ctx context.Context, dataDir string, asked datadir.Settings) error {
	if c.NoNode {
		return nil
	}
	var fixed datadir.Settings
	// What is wrong with the directory itself is reported when it is created.
	if dir, err := datadir.Open(dataDir); err == nil {
		if fixed, err = dir.Settings(asked); err != nil {
			return err
		}
	}
	if err := c.settleRanges(asked, fixed); err != nil {
		return err
	}
	if err := errors.Join(node.Preflight(c.Node), serviceproxy.Preflight()); err != nil {
		return err
	}
	if err := runc.CheckControllers(); err != nil {
		if fixed.NodeName == "" {
			return err
		}
		// The node can start, and an upgrade must not take away the pods that have run here so far.
		c.tell("Warning: %v.", err)
	}
	if err := network.CheckFirewall(ctx); err != nil {
		c.tell("Warning: %v.", err)
	}
	return nil
}
