package cli

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/podstead/podstead/api/v1alpha1"
)

// fieldManager is who the API server records as the writer of what a command changes.
const fieldManager = "podstead-cli"

var errNoKubeconfig = errors.New(`there is no kubeconfig: set KUBECONFIG, pass --kubeconfig, or start a cluster with "podstead up"`)

// clusterFlags are kubectl's flags for choosing a cluster, a user and a namespace.
type clusterFlags struct {
	config  *genericclioptions.ConfigFlags
	command *cobra.Command
}

// cluster is a connection, and the namespace that the flags or the kubeconfig chose.
type cluster struct {
	client.WithWatch
	config    *rest.Config
	namespace string
	// namespaceGiven is set if it came from --namespace.
	namespaceGiven bool
}

// addClusterFlags gives a command the flags. Its help lists only those in daily use.
func addClusterFlags(command *cobra.Command) *clusterFlags {
	f := &clusterFlags{config: genericclioptions.NewConfigFlags(false), command: command}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.config.AddFlags(flags)
	flags.VisitAll(func(flag *pflag.Flag) {
		flag.Hidden = !slices.Contains([]string{"kubeconfig", "context", "namespace"}, flag.Name)
	})
	command.Flags().AddFlagSet(flags)
	completeFlag(command, "context", func([]string) []string { return slices.Sorted(maps.Keys(f.kubeconfig().Contexts)) })
	completeFlag(command, "namespace", func([]string) []string { return f.namespaceNames() })
	return f
}

func (f *clusterFlags) loader() clientcmd.ClientConfig {
	fallBackToStandalone()
	return f.config.ToRawKubeConfigLoader()
}

// kubeconfig is empty if it cannot be read.
func (f *clusterFlags) kubeconfig() clientcmdapi.Config {
	config, _ := f.loader().RawConfig()
	return config
}

// namespace needs no cluster. It is "default" if nothing says otherwise, and given if --namespace does.
func (f *clusterFlags) namespace() (name string, given bool, err error) {
	name, given, err = f.loader().Namespace()
	if clientcmd.IsEmptyConfig(err) {
		return "default", false, nil
	}
	return name, given, err
}

// connect sends no request yet.
func (f *clusterFlags) connect() (*cluster, error) {
	config, err := f.loader().ClientConfig()
	// With no kubeconfig, kubectl's loader falls back on an address that no cluster has used for years.
	if clientcmd.IsEmptyConfig(err) || err == nil && config.Host == clientcmd.ClusterDefaults.Server && *f.config.APIServer == "" && len(f.kubeconfig().Clusters) == 0 {
		return nil, errNoKubeconfig
	} else if err != nil {
		return nil, err
	}
	config.QPS = -1 // the API server paces its clients
	config.WarningHandler = rest.NewWarningWriter(f.command.ErrOrStderr(), rest.WarningWriterOptions{Deduplicate: true})
	log.SetLogger(logr.Discard())

	c := &cluster{config: config}
	if c.namespace, c.namespaceGiven, err = f.namespace(); err != nil {
		return nil, err
	}
	kinds := runtime.NewScheme()
	if err := errors.Join(scheme.AddToScheme(kinds), v1alpha1.AddToScheme(kinds)); err != nil {
		return nil, err
	}
	c.WithWatch, err = client.NewWithWatch(config, client.Options{Scheme: kinds, FieldOwner: fieldManager})
	return c, err
}

// explainMissingAPI says what to do about a cluster that does not know Workloads.
func explainMissingAPI(err error) error {
	if meta.IsNoMatchError(err) {
		return fmt.Errorf(`%w; if Podstead is not installed in this cluster, see "podstead manifests"`, err)
	}
	return err
}

// explainRefusal says what to do when nothing listens at a cluster's address on this machine.
func explainRefusal(err error) error {
	dial, ok := errors.AsType[*net.OpError](err)
	if !ok || !utilnet.IsConnectionRefused(err) {
		return err
	}
	if to, ok := dial.Addr.(*net.TCPAddr); ok && to.IP.IsLoopback() {
		return fmt.Errorf(`%w; if this is the standalone, start "podstead up" or its service`, err)
	}
	return err
}
