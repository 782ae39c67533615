package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/overview"
	"github.com/podstead/podstead/internal/cli/request"
	"github.com/podstead/podstead/internal/workload/observe"
)

// waitFlags are those of a command that makes a request and follows it.
type waitFlags struct {
	wait    *bool
	timeout *time.Duration
}

func addWaitFlags(command *cobra.Command) waitFlags {
	return waitFlags{
		wait:    command.Flags().Bool("wait", true, "wait until the request is met, and show progress"),
		timeout: command.Flags().Duration("timeout", 0, "how long to wait; 0 is for ever"),
	}
}

// requestTime returns the time at which it was called, once the next whole second has come. A request
// for that second is then never taken for one that is scheduled, about which the operator would say Ready.
func requestTime() time.Time {
	asked := time.Now()
	time.Sleep(time.Until(asked.Truncate(time.Second).Add(time.Second)))
	return asked
}

// addRequest makes an edit that depends on the pods and claims.
func (t target) addRequest(ctx context.Context, add func(*v1alpha1.Workload, *observe.State, time.Time) error) (wasStalled bool, err error) {
	asked := requestTime()
	_, err = t.edit(ctx, func(workload *v1alpha1.Workload) error {
		s, err := t.snapshot(ctx, workload.DeepCopy())
		if err != nil {
			return err
		}
		wasStalled = overview.Summarise(workload).State == overview.Stalled
		return add(workload, observe.Observe(s), asked)
	})
	return wasStalled, err
}

// follow prints each change in a request's progress, until it is done.
func (t target) follow(ctx context.Context, follower *request.Follower, flags waitFlags) error {
	if !*flags.wait {
		return nil
	}
	view := statusView{target: t}
	return waiter{
		target: t, timeout: *flags.timeout, reached: true,
		watch: view.notifyOfChanges,
		look: func(ctx context.Context) (string, bool, error) {
			snapshots, err := view.observe(ctx)
			if err != nil {
				return "", false, err
			}
			progress, err := follower.Next(&snapshots[0].Workload.Spec, new(overview.Describe(snapshots[0])), time.Now())
			return progress.Line, progress.Done, err
		},
		late: func() error {
			return fmt.Errorf("the request is not met after %s\n%s", *flags.timeout, follower.Withdrawal(t.name))
		},
	}.wait(ctx)
}
