package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/edit"
	"github.com/podstead/podstead/internal/cli/request"
	"github.com/podstead/podstead/internal/workload/observe"
)

func newRebuild() *cobra.Command {
	command := &cobra.Command{
		Use:   "rebuild NAME INSTANCE",
		Short: "Delete a follower's data, so that it copies the leader's again",
		Long: `DELETES THE DATA of one instance: its pod and all its claims, whatever volumeRetention says. This cannot be undone.
The instance starts again on empty claims, and the database copies the data from the leader.

Adds a request to spec.rebuilds, and waits until the instance has caught up. Interrupting the command does not
stop the rebuild. It refuses the leader, and any instance while none leads. Exits with 1 if the Workload stalls.`,
		Example: "  podstead rebuild db db-2",
		Args:    argumentsOrUsage(cobra.ExactArgs(2)),
	}
	waiting := addWaitFlags(command)
	flags := onWorkload(command, func(ctx context.Context, t target, rest []string) error {
		asked := &request.Rebuild{Instance: rest[0]}
		wasStalled, err := t.addRequest(ctx, func(workload *v1alpha1.Workload, s *observe.State, now time.Time) (err error) {
			asked.At, err = edit.Rebuild(workload, s, asked.Instance, now)
			return err
		})
		if err != nil {
			return err
		}
		if err := t.say("asked for %s to be rebuilt; its claims will be deleted, with their data", asked.Instance); err != nil {
			return err
		}
		return t.follow(ctx, &request.Follower{Request: asked, WasStalled: wasStalled}, waiting)
	})
	command.ValidArgsFunction = flags.completeWorkload(followerNames)
	return command
}
