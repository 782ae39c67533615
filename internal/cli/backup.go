package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/edit"
	"github.com/podstead/podstead/internal/cli/request"
	"github.com/podstead/podstead/internal/workload/backup"
)

func newBackup() *cobra.Command {
	command := &cobra.Command{
		Use:   "backup NAME",
		Short: "Take a backup now",
		Long: `Adds a request to spec.backups, follows the log of the Job, and exits with 1 if that fails or cannot begin.
Interrupting the command does not stop the backup. A restored Workload's first backup also starts its schedule.`,
		Example: "  podstead backup db\n  podstead backup db --verify",
	}
	verify := command.Flags().Bool("verify", false, "then prove that the backup can be restored, with backup.verify")
	waiting := addWaitFlags(command)
	onWorkload(command, func(ctx context.Context, t target, _ []string) error {
		asked, caveat := requestTime(), ""
		var at time.Time
		_, err := t.edit(ctx, func(workload *v1alpha1.Workload) (err error) {
			if at, err = edit.Backup(workload, *verify, asked); err == nil && backup.Suspended(workload) && workload.Spec.Backup.Suspend == nil {
				caveat = "; once that succeeds, this restored Workload's schedule begins"
			}
			return err
		})
		if err != nil {
			return err
		}
		if err := t.say("asked for a backup%s", caveat); err != nil || !*waiting.wait {
			return err
		}
		steps := []*request.Job{{Kind: v1alpha1.JobBackup, At: at}}
		if *verify {
			steps = append(steps, &request.Job{Kind: v1alpha1.JobVerify, At: at})
		}
		return t.followJobs(ctx, *waiting.timeout, request.StaysAsked, func(workload *v1alpha1.Workload) (request.JobProgress, bool, error) {
			progress, err := steps[0].Next(workload, time.Now())
			if progress.Done {
				steps = steps[1:]
			}
			return progress, len(steps) == 0, err
		})
	})
	return command
}

// followJobs prints each change in progress, and each Job's log before its result.
func (t target) followJobs(ctx context.Context, timeout time.Duration, ifLate string, next func(*v1alpha1.Workload) (request.JobProgress, bool, error)) error {
	logs := &jobLogs{target: t}
	defer logs.finish()
	return waiter{
		target: t, timeout: timeout, reached: true, watch: t.notifyOfWorkloads,
		look: func(ctx context.Context) (string, bool, error) {
			workload, err := t.workload(ctx)
			if err != nil {
				return "", false, err
			}
			progress, done, err := next(workload)
			if logs.follow(ctx, progress.Job); progress.Done || err != nil {
				logs.finish()
			}
			return progress.Line, done, err
		},
		late: func() error { return fmt.Errorf("not done after %s\n%s", timeout, ifLate) },
	}.wait(ctx)
}
