package cli

import "github.com/spf13/cobra"

func newDown(standalone Standalone) *cobra.Command {
	command := &cobra.Command{
		Use:   "down",
		Short: "Stop the standalone's pods, and keep the data",
		Long: `Stops the pods and removes their mounts, cgroups and network. Objects, images and volumes stay, so the
next "podstead up" starts the pods again. Stop "podstead up" first: this command refuses while it runs.`,
		Args: cobra.NoArgs,
	}
	dataDir := dataDirFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		ctx, stop := interruptible(command)
		defer stop()
		return standalone.Down(ctx, *dataDir)
	}
	return command
}
