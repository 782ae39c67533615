package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/edit"
	"github.com/podstead/podstead/internal/cli/request"
	"github.com/podstead/podstead/internal/workload/observe"
)

func newSwitchover() *cobra.Command {
	command := &cobra.Command{
		Use:   "switchover NAME",
		Short: "Have another instance lead",
		Long: `Adds a request to spec.switchovers, and waits until another instance leads. No pod is stopped.
Naming the present leader withdraws a request that has not been met.
Exits with 1 if the Workload stalls, or if the database chooses another instance than the one named.`,
		Example: "  podstead switchover db\n  podstead switchover db --to db-2",
	}
	to := command.Flags().String("to", "", "the `instance` that is to lead; by default, any follower that is caught up")
	waiting := addWaitFlags(command)
	flags := onWorkload(command, func(ctx context.Context, t target, _ []string) error {
		if err := refuseEmpty(command, "to"); err != nil {
			return err
		}
		asked := &request.Switchover{To: *to}
		wasStalled, err := t.addRequest(ctx, func(workload *v1alpha1.Workload, s *observe.State, now time.Time) (err error) {
			if asked.At, err = edit.Switchover(workload, s, *to, now); err == nil {
				asked.From = s.Replication.Leading.Name
			}
			return err
		})
		if err != nil {
			return err
		} else if asked.At.IsZero() {
			return t.say("%s leads already", asked.From)
		}
		if err := t.say("asked %s to hand over to %s", asked.From, cmp.Or(*to, "a follower")); err != nil {
			return err
		}
		return t.follow(ctx, &request.Follower{Request: asked, WasStalled: wasStalled}, waiting)
	})
	completeFlag(command, "to", flags.namesIn(followerNames))
	return command
}
