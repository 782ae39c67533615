package standalone

import (
	"context"
	"errors"
	"net"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"
	genericapiserver "k8s.io/apiserver/pkg/server"
	"k8s.io/apiserver/pkg/server/routes"
	"k8s.io/client-go/tools/cache"
	cliflag "k8s.io/component-base/cli/flag"
	apiserver "k8s.io/kubernetes/cmd/kube-apiserver/app"
	apiserveroptions "k8s.io/kubernetes/cmd/kube-apiserver/app/options"
	controllermanager "k8s.io/kubernetes/cmd/kube-controller-manager/app"
	controllermanageroptions "k8s.io/kubernetes/cmd/kube-controller-manager/app/options"
	scheduler "k8s.io/kubernetes/cmd/kube-scheduler/app"
	scheduleroptions "k8s.io/kubernetes/cmd/kube-scheduler/app/options"
	"k8s.io/kubernetes/pkg/controller/volume/attachdetach"
	controlplane "k8s.io/kubernetes/pkg/controlplane/apiserver"

	"github.com/podstead/podstead/internal/shared/version"
	"github.com/podstead/podstead/internal/standalone/credentials"
	"github.com/podstead/podstead/internal/standalone/metricsapi"
	_ "github.com/podstead/podstead/internal/standalone/noqueuemetrics" // for its init
	"github.com/podstead/podstead/internal/standalone/openapi"
	"github.com/podstead/podstead/internal/standalone/watchcache"
)

// The components are set up through their flags, which are their stable interface, but not run through
// their commands, each of which would take over the signals and the log.

func (c *cluster) runAPIServer(ctx context.Context, listener net.Listener, etcd string) error {
	shareEtcdConnection()
	// The lease lasts an hour, and is there for other API servers to read.
	controlplane.IdentityLeaseRenewIntervalPeriod = 10 * time.Minute
	authority := c.certs.AuthorityFile(credentials.Cluster)
	options := apiserveroptions.NewServerRunOptions()
	if err := parseFlags(options.Flags(),
		"--etcd-servers="+etcd,
		"--etcd-compaction-interval="+c.CompactionInterval.String(),
		"--bind-address="+c.APIAddress.String(),
		"--advertise-address="+c.advertisedAddress().String(),
		"--service-cluster-ip-range="+c.ServiceCIDR.String(),
		"--tls-cert-file="+c.certs.LeafFile(apiServingLeaf),
		"--tls-private-key-file="+c.certs.LeafFile(apiServingLeaf),

		"--anonymous-auth=false",
		"--client-ca-file="+authority,
		"--authorization-mode=Node,RBAC",
		"--enable-admission-plugins=NodeRestriction",
		"--allow-privileged=true",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file="+c.certs.ServiceAccountKeyFile(),
		"--service-account-signing-key-file="+c.certs.ServiceAccountKeyFile(),

		"--kubelet-certificate-authority="+authority,
		"--kubelet-client-certificate="+c.certs.LeafFile(apiToNodeLeaf),
		"--kubelet-client-key="+c.certs.LeafFile(apiToNodeLeaf),
		"--kubelet-preferred-address-types=InternalIP",

		"--requestheader-client-ca-file="+c.certs.AuthorityFile(credentials.FrontProxy),
		"--requestheader-allowed-names="+frontProxyUser,
		"--requestheader-username-headers=X-Remote-User",
		"--requestheader-uid-headers=X-Remote-Uid",
		"--requestheader-group-headers=X-Remote-Group",
		"--requestheader-extra-headers-prefix=X-Remote-Extra-",
		"--proxy-client-cert-file="+c.certs.LeafFile(frontProxyLeaf),
		"--proxy-client-key-file="+c.certs.LeafFile(frontProxyLeaf),
		"--enable-aggregator-routing=true",

		// This is for API servers of different versions to find each other, by writing to etcd every 10 s.
		"--feature-gates=UnknownVersionInteroperabilityProxy=false",

		// Without these, one open watch holds up a stop for a minute.
		"--shutdown-watch-termination-grace-period=1s",
		"--shutdown-send-retry-after=true",
	); err != nil {
		return err
	}
	options.SecureServing.Listener = listener
	options.SecureServing.BindPort = listener.Addr().(*net.TCPAddr).Port
	if err := options.GenericServerRunOptions.ComponentGlobalsRegistry.Set(); err != nil {
		return err
	}
	completed, err := options.Complete(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(completed.Validate()...); err != nil {
		return err
	}
	if completed.InformerName, err = cache.NewInformerName("kube-apiserver"); err != nil {
		return err
	}
	config, err := apiserver.NewConfig(completed)
	if err != nil {
		return err
	}
	generic := config.KubeAPIs.ControlPlane.Generic
	if config.KubeAPIs.EndpointReconcilerConfig.Reconciler, err = c.endpointReconciler(generic.LoopbackClientConfig); err != nil {
		return err
	}
	generic.RESTOptionsGetter = watchcache.Aligned{RESTOptionsGetter: generic.RESTOptionsGetter}
	generic.SkipOpenAPIInstallation = true
	server, err := metricsapi.NewServer(config)
	if err != nil {
		return err
	}
	builtIn, documents := server.GenericAPIServer.NextDelegate().(*genericapiserver.GenericAPIServer), routes.OpenAPI{Config: generic.OpenAPIConfig, V3Config: generic.OpenAPIV3Config}
	if err := openapi.Install(builtIn.Handler, documents, version.Podstead()+version.Kubernetes()); err != nil {
		return err
	}
	prepared, err := server.PrepareRun()
	if err != nil {
		return err
	}
	openapi.Release(documents)
	return prepared.Run(ctx)
}

// clientFlags are common to the scheduler and the controller manager. The directory's lock stands in for an election.
func clientFlags(kubeconfig string) []string {
	return []string{"--kubeconfig=" + kubeconfig, "--kube-api-qps=-1", "--leader-elect=false", "--secure-port=0"}
}

func (c *cluster) runScheduler(ctx context.Context) error {
	kubeconfig, err := c.kubeconfigFile(schedulerLeaf)
	if err != nil {
		return err
	}
	options := scheduleroptions.NewOptions()
	if err := parseFlags(*options.Flags, clientFlags(kubeconfig)...); err != nil {
		return err
	}
	config, instance, err := scheduler.Setup(ctx, options)
	if err != nil {
		return err
	}
	return scheduler.Run(ctx, config, instance)
}

func (c *cluster) runControllerManager(ctx context.Context) error {
	kubeconfig, err := c.kubeconfigFile(controllerManagerLeaf)
	if err != nil {
		return err
	}
	// It polls ten times a second, and the built-in node has no volumes to attach.
	attachdetach.DefaultTimerConfig.ReconcilerLoopPeriod = time.Second
	options, err := controllermanageroptions.NewKubeControllerManagerOptions()
	if err != nil {
		return err
	}
	known, disabled, aliases := controllermanager.KnownControllers(), controllermanager.ControllersDisabledByDefault(), controllermanager.ControllerAliases()
	if err := parseFlags(options.Flags(known, disabled, aliases), append(clientFlags(kubeconfig),
		"--controllers=*,-"+policyStatusController,
		"--use-service-account-credentials=true",
		"--service-account-private-key-file="+c.certs.ServiceAccountKeyFile(),
		"--root-ca-file="+c.certs.AuthorityFile(credentials.Cluster),
		"--cluster-signing-cert-file="+c.certs.AuthorityFile(credentials.Cluster),
		"--cluster-signing-key-file="+c.certs.AuthorityKeyFile(credentials.Cluster),
		// It would otherwise create a directory in /usr/libexec.
		"--flex-volume-plugin-dir="+filepath.Join(c.dir.Run(), "flexvolume"),
	)...); err != nil {
		return err
	}
	config, err := options.Config(ctx, known, disabled, aliases)
	if err != nil {
		return err
	}
	return controllermanager.Run(ctx, config.Complete())
}

func parseFlags(sets cliflag.NamedFlagSets, args ...string) error {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	for _, set := range sets.FlagSets {
		flags.AddFlagSet(set)
	}
	return flags.Parse(args)
}
