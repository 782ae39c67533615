package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/overview"
	"github.com/podstead/podstead/internal/cli/request"
	"github.com/podstead/podstead/internal/workload/observe"
)

// followRecheck is for what only the passing of time changes, and for claims, which are not watched.
const followRecheck = 2 * time.Second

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
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var expired <-chan time.Time
	if *flags.timeout > 0 {
		expired = time.After(*flags.timeout)
	}
	changed, view := make(chan struct{}, 1), statusView{target: t}
	t.notifyOfWorkloads(ctx, changed)
	t.notify(ctx, changed, &corev1.PodList{}, client.InNamespace(t.namespace), view.labelled())

	for said := ""; ; time.Sleep(rereadDelay) {
		snapshots, err := view.observe(ctx)
		if err != nil && !apiServerRestarting(err) {
			return err
		} else if err == nil {
			progress, err := follower.Next(&snapshots[0].Workload.Spec, new(overview.Describe(snapshots[0])), time.Now())
			if err == nil && progress.Line != said {
				said, err = progress.Line, t.say("%s", progress.Line)
			}
			if err != nil || progress.Done {
				return err
			}
		}
		select {
		case <-changed:
		case <-time.After(followRecheck):
		case <-expired:
			return fmt.Errorf("the request is not met after %s\n%s", *flags.timeout, follower.Withdrawal(t.name))
		}
	}
}

func apiServerRestarting(err error) bool {
	return utilnet.IsConnectionRefused(err) || utilnet.IsProbableEOF(err)
}
