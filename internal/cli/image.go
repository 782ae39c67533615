package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func newImage(standalone Standalone) *cobra.Command {
	command := &cobra.Command{
		Use:   "image",
		Short: "Manage the standalone's images",
		// Without these two, cobra answers an unknown subcommand with help and success.
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newImageImport(standalone), newImageList(standalone), newImageRemove(standalone))
	return command
}

func newImageImport(standalone Standalone) *cobra.Command {
	command := &cobra.Command{
		Use:   "import FILE.tar",
		Short: `Load a "docker save" or OCI archive, whether or not "podstead up" is running`,
		Args:  cobra.ExactArgs(1),
	}
	dataDir := dataDirFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		ctx, stop := interruptible(command)
		defer stop()
		names, err := standalone.ImportImages(ctx, *dataDir, args[0])
		if err != nil {
			return err
		}
		for _, name := range names {
			if _, err := fmt.Fprintln(command.OutOrStdout(), "Imported", name); err != nil {
				return err
			}
		}
		return nil
	}
	return command
}
