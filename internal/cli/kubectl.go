package cli

import (
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // as in kubectl, for kubeconfigs that use OIDC
	"k8s.io/client-go/tools/clientcmd"
	componentcli "k8s.io/component-base/cli"
	"k8s.io/component-base/logs"
	kubectl "k8s.io/kubectl/pkg/cmd"
	kubectlutil "k8s.io/kubectl/pkg/cmd/util"

	"github.com/podstead/podstead/internal/shared/datadir"
)

func newKubectl() *cobra.Command {
	return &cobra.Command{
		Use:                "kubectl",
		Short:              "Run kubectl, on the standalone if you have no kubeconfig of your own",
		DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error {
			fallBackToStandalone()
			// kubectl finds its plugins, aliases and verbosity in os.Args.
			os.Args = append([]string{"kubectl"}, args...)
			_, _ = logs.GlogSetter(kubectl.GetLogVerbosity(os.Args)) // a bad level is reported when the flags are parsed
			kubectlutil.CheckErr(componentcli.RunNoErrOutput(kubectl.NewDefaultKubectlCommand()))
			return nil
		},
	}
}

// fallBackToStandalone puts the standalone's kubeconfig in the place of a missing ~/.kube/config,
// so that KUBECONFIG and --kubeconfig still win.
func fallBackToStandalone() {
	standalone := datadir.Dir(datadir.Locate()).Kubeconfig()
	if absent(clientcmd.RecommendedHomeFile) && !absent(standalone) {
		clientcmd.RecommendedHomeFile = standalone
	}
}

// absent is false for a file that we may not look at, so that the user is told of the permission.
func absent(file string) bool {
	_, err := os.Stat(file)
	return errors.Is(err, fs.ErrNotExist)
}
