package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/podstead/podstead/internal/manifests"
)

func newManifests() *cobra.Command {
	command := &cobra.Command{
		Use:     "manifests --crds",
		Short:   "Print Podstead's CustomResourceDefinitions",
		Example: "  podstead manifests --crds | kubectl apply -f -",
		Args:    cobra.NoArgs,
	}
	crds := command.Flags().Bool("crds", false, "print the CustomResourceDefinitions")
	command.RunE = func(*cobra.Command, []string) error {
		if !*crds {
			return errors.New("say what to print: --crds")
		}
		_, err := command.OutOrStdout().Write(manifests.CRDYAML())
		return err
	}
	return command
}
