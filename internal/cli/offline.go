package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/edit"
)

func newOffline() *cobra.Command {
	command := &cobra.Command{
		Use:     "offline NAME INSTANCE...",
		Short:   "Stop particular instances, and keep their claims",
		Long:    "Adds the instances to spec.offlineInstances, and lowers replicas so that no others start.",
		Example: "  podstead offline queue queue-1\n  podstead offline queue queue-1 --replace",
		Args:    argumentsOrUsage(cobra.MinimumNArgs(2)),
	}
	replace := command.Flags().Bool("replace", false, "keep replicas, so that another instance starts for each")
	flags := onWorkload(command, func(ctx context.Context, t target, instances []string) error {
		return t.editInstances(ctx, func(workload *v1alpha1.Workload) error { return edit.Offline(workload, instances, *replace) })
	})
	command.ValidArgsFunction = flags.completeWorkload(instanceNames)
	return command
}
