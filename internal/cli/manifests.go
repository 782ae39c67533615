package cli

import (
	"github.com/spf13/cobra"

	"github.com/podstead/podstead/internal/shared/manifests"
	"github.com/podstead/podstead/internal/shared/version"
)

func newManifests() *cobra.Command {
	command := &cobra.Command{
		Use:   "manifests",
		Short: "Print what installs the operator on Kubernetes",
		Long:  "Print a namespace, the CustomResourceDefinitions and the operator, as the Helm chart installs them by default.",
		Example: `  podstead manifests | kubectl apply -f -

  # Remove the operator. Without the selector, this would delete every Workload too.
  podstead manifests | kubectl delete -l app.kubernetes.io/name=podstead-operator -f -`,
		Args: cobra.NoArgs,
	}
	crds := command.Flags().Bool("crds", false, "print only the CustomResourceDefinitions")
	namespace := command.Flags().StringP("namespace", "n", manifests.DefaultNamespace, "the operator's `namespace`")
	image := command.Flags().String("image", manifests.Image(version.Podstead()), "the operator's `image`")
	command.MarkFlagsMutuallyExclusive("crds", "image")
	command.RunE = func(*cobra.Command, []string) (err error) {
		text := manifests.CRDYAML()
		if !*crds {
			if text, err = manifests.Install(*namespace, *image); err != nil {
				return err
			}
		}
		_, err = command.OutOrStdout().Write(text)
		return err
	}
	return command
}
