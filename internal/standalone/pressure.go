package standalone

import (
	"context"

	"github.com/podstead/podstead/internal/standalone/tolerate"
)

func (c *cluster) runTolerations(ctx context.Context) error {
	client, err := c.serviceAccountClient(tolerateAccount)
	if err != nil {
		return err
	}
	return tolerate.Run(ctx, client, c.Node.Name)
}
