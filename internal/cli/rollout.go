package cli

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/edit"
	"github.com/podstead/podstead/internal/cli/overview"
	"github.com/podstead/podstead/internal/workload/render"
)

func newRollout() *cobra.Command {
	command := &cobra.Command{
		Use:   "rollout",
		Short: "Wait for, list, undo, pause and resume changes",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newRolloutStatus(), newRolloutHistory(), newRolloutUndo(),
		newRolloutPause("pause", "Keep every instance on the revision that it has", true),
		newRolloutPause("resume", "Let a paused rollout go on", false))
	return command
}

func (c *cluster) history(ctx context.Context, workload *v1alpha1.Workload) ([]appsv1.ControllerRevision, error) {
	var found appsv1.ControllerRevisionList
	err := c.listOf(ctx, workload, &found)
	return edit.History(workload, found.Items), err
}

func newRolloutHistory() *cobra.Command {
	command := &cobra.Command{
		Use:   "history NAME",
		Short: "List the revisions, and what each changed",
	}
	number := command.Flags().Int64("revision", 0, "print the spec of this revision")
	onWorkload(command, func(ctx context.Context, t target, _ []string) error {
		workload, err := t.workload(ctx)
		if err != nil {
			return err
		}
		history, err := t.history(ctx, workload)
		if err != nil {
			return err
		} else if *number == 0 {
			return overview.WriteHistory(command.OutOrStdout(), workload, history, time.Now())
		}
		revision, err := edit.Revision(workload, history, *number)
		if err != nil {
			return err
		}
		return writeSpec(command.OutOrStdout(), revision)
	})
	return command
}

func writeSpec(out io.Writer, revision *appsv1.ControllerRevision) error {
	text, err := yaml.JSONToYAML(revision.Data.Raw)
	if err == nil {
		_, err = out.Write(text)
	}
	return err
}

func newRolloutUndo() *cobra.Command {
	command := &cobra.Command{
		Use:   "undo NAME",
		Short: "Return the pods to an earlier revision",
		Long: `Puts an earlier revision's containers and pod settings back in the spec. Replicas, ordinals, rollout
policy, Services and the budget stay as they are today, and no volume shrinks.`,
	}
	number := command.Flags().Int64("to-revision", 0, `the revision, as "rollout history" numbers it; 0 is the previous one`)
	onWorkload(command, func(ctx context.Context, t target, _ []string) error {
		var caveat string
		changed, err := t.edit(ctx, func(workload *v1alpha1.Workload) error {
			history, err := t.history(ctx, workload)
			if err != nil {
				return err
			}
			revision, err := edit.Revision(workload, history, *number)
			if err != nil {
				return err
			}
			// Another's undo, at the same moment, must not have this one go back again from there.
			*number, caveat = revision.Revision, ""
			if err := edit.Undo(workload, revision); err != nil {
				return err
			}
			if render.HistoryName(workload, render.Templates(&workload.Spec)) != revision.Name {
				caveat = ", but for today's volume sizes and newer templates"
			}
			if policy := workload.Spec.Rollout; policy != nil && (policy.Paused || policy.Manual || policy.Partition > 0) {
				caveat += "; spec.rollout holds instances back"
			}
			return nil
		})
		if err != nil {
			return err
		} else if !changed {
			return t.say("already as in revision %d%s", *number, caveat)
		}
		return t.say("returning to revision %d%s", *number, caveat)
	})
	return command
}

func newRolloutPause(verb, short string, paused bool) *cobra.Command {
	command := &cobra.Command{Use: verb + " NAME", Short: short}
	onWorkload(command, func(ctx context.Context, t target, _ []string) error {
		changed, err := t.edit(ctx, func(workload *v1alpha1.Workload) error {
			edit.Pause(workload, paused)
			return nil
		})
		if err != nil {
			return err
		} else if !changed {
			return t.say("unchanged")
		}
		return t.say("%sd", verb)
	})
	return command
}
