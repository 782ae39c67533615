package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/edit"
)

func newRestart() *cobra.Command {
	command := &cobra.Command{
		Use:     "restart NAME",
		Short:   "Restart containers, as the budget allows",
		Long:    `Adds a request to spec.restarts. "rollout status" waits until it is met.`,
		Example: "  podstead restart queue\n  podstead restart queue --instance queue-2 --container exporter",
	}
	instance := command.Flags().String("instance", "", "the one instance to restart")
	container := command.Flags().StringP("container", "c", "", "the one container to restart: main, or a sidecar")
	flags := onWorkload(command, func(ctx context.Context, t target, _ []string) error {
		if err := refuseEmpty(command, "instance", "container"); err != nil {
			return err
		}
		asked := requestTime()

		var at time.Time
		var caveat string
		_, err := t.edit(ctx, func(workload *v1alpha1.Workload) (err error) {
			var pods corev1.PodList
			if err := t.listOf(ctx, workload, &pods); err != nil {
				return err
			}
			if policy := workload.Spec.Rollout; policy != nil && policy.Manual {
				caveat = "; as rollout.manual is set, it waits for you to delete the pods"
			}
			at, err = edit.Restart(workload, pods.Items, *instance, *container, asked)
			return err
		})
		if err != nil {
			return err
		}
		return t.say("asked for %s of %s to restart at %s%s", cmp.Or(*container, "every container"), cmp.Or(*instance, "every instance"), at.UTC().Format(time.RFC3339), caveat)
	})
	completeFlag(command, "instance", flags.namesIn(instanceNames))
	completeFlag(command, "container", flags.namesIn(func(w *v1alpha1.Workload) []string { return edit.Containers(&w.Spec) }))
	return command
}

// refuseEmpty keeps a script's unset variable from widening a command to everything.
func refuseEmpty(command *cobra.Command, flags ...string) error {
	for _, name := range flags {
		if flag := command.Flag(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty; give it a name, or leave it out", name)
		}
	}
	return nil
}
