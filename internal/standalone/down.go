package standalone

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/podstead/podstead/internal/node"
	"github.com/podstead/podstead/internal/node/storage/loopfile"
	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/standalone/clusterdns"
	"github.com/podstead/podstead/internal/standalone/serviceproxy"
)

// Down stops the pods of a data directory and removes what they had on the host. It refuses while Up runs,
// which would only start them again.
func Down(ctx context.Context, dataDir string) error {
	dir, err := datadir.Open(dataDir)
	if err != nil {
		return err
	}
	release, err := dir.Lock()
	if err != nil {
		return err
	}
	defer release()
	if _, err := os.Stat(dir.Node()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	// Pods may need their Services and DNS in order to stop cleanly.
	if err := node.Down(ctx, dir.Node()); err != nil {
		return err
	}
	if err := clusterdns.Stop(string(dir)); err != nil {
		return err
	}
	table, err := serviceproxy.OpenTable(string(dir))
	if err != nil {
		return err
	}
	return errors.Join(table.Remove(ctx), loopfile.UnmountAll(dir.Volumes()))
}
