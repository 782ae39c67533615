package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"
)

func newSnapshot(standalone Standalone) *cobra.Command {
	command := &cobra.Command{
		Use:   "snapshot",
		Short: "Back up or restore the standalone's objects and keys, but not its volumes' data",
		// Without these two, cobra answers an unknown subcommand with help and success.
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newSnapshotSave(standalone), newSnapshotRestore(standalone))
	return command
}

func newSnapshotSave(standalone Standalone) *cobra.Command {
	command := &cobra.Command{
		Use:   "save FILE",
		Short: `Write the objects and keys to a file, whether or not "podstead up" is running`,
		Long: `Writes the API objects, as they are at one moment, and the cluster's keys to FILE, with mode 0600.
Whoever can read them has every Secret and can administer the cluster, so give --recipient to encrypt the file with age.

The data in volumes is NOT in the file, and neither are images. Back those up separately.`,
		Example: "  sudo podstead snapshot save /backup/podstead.snapshot --recipient \"$(age-keygen -y key.txt)\"",
	}
	var keys, files []string
	command.Flags().StringArrayVar(&keys, "recipient", nil, "encrypt for this age or SSH public `KEY`; may be repeated")
	command.Flags().StringArrayVar(&files, "recipients-file", nil, "encrypt for each public key in this `FILE`; may be repeated")
	return onSnapshotFile(func(ctx context.Context, dataDir, file string, out io.Writer) error {
		return standalone.SaveSnapshot(ctx, dataDir, file, keys, files, out)
	}, command)
}

func newSnapshotRestore(standalone Standalone) *cobra.Command {
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Make a new data directory from a snapshot",
		Long: `Restores the objects and keys into a data directory that is empty or absent, and lists the volumes that
it expects. Their data is not in a snapshot: put it back before "podstead up".

If the old standalone is on this host, stop it and run "podstead down" first.`,
		Example: "  sudo podstead snapshot restore /backup/podstead.snapshot --identity key.txt\n  sudo cp -a /backup/volumes /var/lib/podstead/\n  sudo podstead up",
	}
	var identities []string
	command.Flags().StringArrayVar(&identities, "identity", nil, "decrypt with an age or SSH private key in this `FILE`; may be repeated")
	return onSnapshotFile(func(ctx context.Context, dataDir, file string, out io.Writer) error {
		return standalone.RestoreSnapshot(ctx, dataDir, file, identities, out)
	}, command)
}

func onSnapshotFile(run func(ctx context.Context, dataDir, file string, out io.Writer) error, command *cobra.Command) *cobra.Command {
	dataDir := dataDirFlag(command)
	command.Args = cobra.ExactArgs(1)
	command.RunE = func(_ *cobra.Command, args []string) error {
		if args[0] == "-" || args[0] == "" {
			return errors.New("give the name of a file: a snapshot does not go through standard input or output")
		}
		ctx, stop := interruptible(command)
		defer stop()
		return run(ctx, *dataDir, args[0], command.OutOrStdout())
	}
	return command
}
