package cli

import "github.com/spf13/cobra"

func newUp(standalone Standalone) *cobra.Command {
	command := &cobra.Command{
		Use:   "up",
		Short: "Run a one-node cluster in the foreground",
		Long: `Runs etcd, the Kubernetes control plane, the operator and a node in one process, and writes a
kubeconfig in the data directory. Stopping it leaves pods running; "podstead down" stops those.`,
		Example: "  sudo podstead up -f postgres.yaml\n  podstead up --no-node --data-dir ./data",
		Args:    cobra.NoArgs,
	}
	dataDir := dataDirFlag(command)
	standalone.AddUpFlags(command.Flags())
	command.RunE = func(*cobra.Command, []string) error {
		ctx, stop := interruptible(command)
		defer stop()
		return standalone.Up(ctx, *dataDir, command.OutOrStdout(), command.ErrOrStderr())
	}
	return command
}
