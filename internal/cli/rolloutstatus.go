package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/overview"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/rollout"
)

const (
	// noticePeriod is how long the operator is given to report a changed source that the user may not read.
	noticePeriod = 3 * time.Second
	// annotatePeriod is for a pod under restart-on-change, which one controller annotates before another reports it.
	annotatePeriod = 2 * noticePeriod
	// exitWaitsForWindow lets a pipeline tell an update that is put off from one that has failed.
	exitWaitsForWindow = 3
)

func newRolloutStatus() *cobra.Command {
	command := &cobra.Command{
		Use:   "status NAME",
		Short: "Wait until a Workload is Ready and its rotations are done; fail if it is Stalled",
		Long: `Exits with 0 once the Workload is Ready and its rotations are done, and with 1 if it is Stalled or time is up.
Also exits with 1 once several instances have said for 10 s that they lead.
Exits with 3 if what is left waits for one of rollout.windows, unless that opens within --timeout.`,
	}
	watch := command.Flags().BoolP("watch", "w", true, "wait; if false, say how it stands and fail unless it is done")
	timeout := command.Flags().Duration("timeout", 0, "how long to wait; 0 is for ever")
	onWorkload(command, func(ctx context.Context, t target, _ []string) error {
		// What was changed before the command began is reported within a period of that.
		began := time.Now()
		allow := func(period time.Duration) { time.Sleep(min(cmp.Or(*timeout, period), period) - time.Since(began)) }
		var rivalry overview.Rivalry
		look := func(ctx context.Context) (string, bool, error) {
			now, err := t.progress(ctx, allow)
			switch {
			case err != nil:
				return "", false, err
			case now.State == overview.Stalled:
				return "", false, fmt.Errorf("%s is stalled: %s", t.name, now.Why())
			case now.done():
			case now.opens.After(time.Now()) && (!*watch || now.opens.After(began.Add(*timeout))):
				err = exitError{exitWaitsForWindow, fmt.Errorf("%s waits for the window that opens at %s; to wait with it, give a --timeout that ends later", t.name, now.opens.Format(time.RFC3339))}
			case !*watch:
				err = exitError{code: 1}
			default:
				err = rivalry.Check(&now.Workload, time.Now())
			}
			return now.String(), now.done(), err
		}
		late := func() error { return fmt.Errorf("%s is not ready after %s", t.name, *timeout) }
		return waiter{target: t, timeout: *timeout, watch: t.notifyOfWorkloads, look: look, late: late}.wait(ctx)
	})
	return command
}

// progress is a Workload's status, and the rotations that are pending although that has nothing under way.
type progress struct {
	overview.Workload
	rotations []rollout.ContentChange
	// opens is zero unless all that is left waits for a window.
	opens time.Time
}

func progressOf(workload *v1alpha1.Workload, rotations []rollout.ContentChange) progress {
	p := progress{Workload: overview.Summarise(workload), rotations: rotations}
	if p.Held != nil && p.Held.Reason == v1alpha1.ReasonWaitingForWindow && workload.Spec.Rollout != nil {
		p.opens = render.NextWindow(workload.Spec.Rollout.Windows, time.Now())
	}
	return p
}

func (p progress) idle() bool {
	return p.State == overview.Ready || p.State == overview.Degraded
}

// awaited is the first rotation that the operator will carry out by itself, or -1.
func (p progress) awaited() int {
	return slices.IndexFunc(p.rotations, func(each rollout.ContentChange) bool { return !each.Manual })
}

func (p progress) done() bool {
	return p.idle() && p.awaited() < 0 && p.opens.IsZero()
}

func (p progress) String() string {
	why := p.Why()
	if !p.opens.IsZero() {
		why = p.Held.String()
	} else if i := p.awaited(); i >= 0 {
		why = fmt.Sprintf("%s has yet to get the new content of %s", grantIn(p.rotations[i]), p.rotations[i].Source)
	} else if len(p.rotations) > 0 {
		why += fmt.Sprintf("; rollout.manual is set, so %s keeps the old content of %s until you delete the pod", grantIn(p.rotations[0]), p.rotations[0].Source)
	} else if p.idle() && p.Held != nil && p.Held.Reason == v1alpha1.ReasonWaitingForManualRestart {
		why += "; " + p.Held.Message
	}
	return fmt.Sprintf("%d of %d updated, %d available; %s", p.Replicas.Updated, p.Replicas.Desired, p.Replicas.Available, why)
}

func grantIn(change rollout.ContentChange) string {
	return fmt.Sprintf("grant %s of %s in %s", change.Grant, change.Container, change.Instance)
}

// progress does not take an idle status for the end. A source has no generation, so nothing says whether the operator has seen it.
func (t target) progress(ctx context.Context, allow func(time.Duration)) (progress, error) {
	workload, err := t.workload(ctx)
	if err != nil {
		return progress{}, err
	}
	now := progressOf(workload, nil)
	if !now.done() {
		return now, nil
	}
	if now.rotations, err = t.pendingRotations(ctx, workload); apierrors.IsForbidden(err) {
		t.command.PrintErrf("Cannot compare the grants with their sources, so the operator is given a moment to report a change: %v\n", err)
		allow(noticePeriod)
	} else if err != nil || !now.done() {
		return now, err
	}
	if restartsOnChange(workload) {
		allow(annotatePeriod)
	}
	// A rotation may have begun meanwhile, and left its instance not yet serving.
	workload, err = t.workload(ctx)
	return progressOf(workload, now.rotations), err
}

// restartsOnChange is true if a pod follows sources by digests that only the operator can check.
func restartsOnChange(workload *v1alpha1.Workload) bool {
	for _, template := range render.Templates(&workload.Spec) {
		if template.Pod.Labels[v1alpha1.LabelRestartOnChange] == "true" {
			return true
		}
	}
	return false
}

// pendingRotations reads the instances' Secrets before their pods, in the order that content takes.
func (c *cluster) pendingRotations(ctx context.Context, workload *v1alpha1.Workload) ([]rollout.ContentChange, error) {
	if len(workload.Status.Grants) == 0 {
		return nil, nil
	}
	var secrets corev1.SecretList
	if err := c.listOf(ctx, workload, &secrets); err != nil {
		return nil, err
	}
	s, err := c.snapshot(ctx, workload)
	if err != nil {
		return nil, err
	}
	s.Secrets, s.Sources, s.Classes = observe.Pointers(secrets.Items), map[grant.SourceRef]grant.Source{}, map[string]grant.Class{}
	// The sources of a backup's grants rotate nothing, and may be closed to whoever deploys.
	s.Catalog.JobGrants = nil
	var forbidden error
	for ref := range s.Catalog.Sources() {
		if err := c.readSource(ctx, s, ref); apierrors.IsForbidden(err) {
			forbidden = err
		} else if err != nil {
			return nil, err
		}
	}
	pending := rollout.PendingRotations(s)
	if (progress{rotations: pending}).awaited() >= 0 {
		return pending, nil
	}
	return pending, forbidden
}
