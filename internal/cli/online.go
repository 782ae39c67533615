package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/edit"
)

func newOnline() *cobra.Command {
	command := &cobra.Command{
		Use:     "online NAME INSTANCE...",
		Short:   "Bring offline instances back, with their claims",
		Long:    `Takes the instances off spec.offlineInstances, and raises replicas. "online --replace" reverses "offline --replace".`,
		Example: "  podstead online queue queue-1",
		Args:    argumentsOrUsage(cobra.MinimumNArgs(2)),
	}
	replace := command.Flags().Bool("replace", false, "keep replicas, so that the highest other instance of the template stops for each")
	flags := onWorkload(command, func(ctx context.Context, t target, instances []string) error {
		return t.editInstances(ctx, func(workload *v1alpha1.Workload) error { return edit.Online(workload, instances, *replace) })
	})
	command.ValidArgsFunction = flags.completeWorkload(func(workload *v1alpha1.Workload) []string { return workload.Spec.OfflineInstances })
	return command
}
