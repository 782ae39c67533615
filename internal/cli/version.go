package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/podstead/podstead/internal/shared/version"
)

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the versions of Podstead and of the Kubernetes in it",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(command.OutOrStdout(), "Podstead %s\nKubernetes %s\n%s %s/%s\n",
				version.Podstead(), version.Kubernetes(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		},
	}
}
