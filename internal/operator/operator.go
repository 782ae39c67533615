// Package operator runs the operator: the controllers, and the caches that they share.
package operator

import (
	"cmp"
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/certapi"
	"github.com/podstead/podstead/internal/operator/expiry"
	"github.com/podstead/podstead/internal/operator/metrics"
	"github.com/podstead/podstead/internal/operator/podcert"
	"github.com/podstead/podstead/internal/operator/secretclass"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/operator/workload"
)

// DefaultNamespace is where the operator keeps what is its own.
const DefaultNamespace = "podstead-system"

// Options configure the operator.
type Options struct {
	// Namespace is the operator's own.
	Namespace string
	// ClusterDomain ends the names in certificates.
	ClusterDomain string
	// MetricsAddress, if set, is where Prometheus metrics are served, over plain HTTP.
	MetricsAddress string
	// HealthAddress, if set, is where /healthz and /readyz are served.
	HealthAddress string
	// LeaderElection lets several replicas run, of which one acts.
	LeaderElection bool
	// Ready, if set, is called once the operator is at work.
	Ready func()
}

// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=create
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,resourceNames=podstead-operator,verbs=get;update
// +kubebuilder:rbac:groups="";events.k8s.io,resources=events,verbs=create;patch

// Run runs the operator until the context ends.
func Run(ctx context.Context, config *rest.Config, options Options) error {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	utilruntime.Must(v1alpha1.AddToScheme(scheme))

	// The API server's priority and fairness does the limiting.
	config = rest.CopyConfig(config)
	config.QPS = -1
	// As in Kubernetes' own controllers: within a cluster, compressing each watch event costs more than it saves.
	config.DisableCompression = true

	mgr, err := manager.New(config, manager.Options{
		Scheme:                        scheme,
		Cache:                         cacheOptions(),
		Metrics:                       metricsserver.Options{BindAddress: cmp.Or(options.MetricsAddress, "0")},
		HealthProbeBindAddress:        options.HealthAddress,
		LeaderElection:                options.LeaderElection,
		LeaderElectionID:              "podstead-operator",
		LeaderElectionNamespace:       options.Namespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return fmt.Errorf("connecting the operator: %w", err)
	}
	names, err := source.NewNames(ctx, mgr)
	if err != nil {
		return fmt.Errorf("watching Secrets and ConfigMaps: %w", err)
	}
	counters, err := metrics.Register(mgr, names)
	if err != nil {
		return err
	}
	if err := workload.Register(ctx, mgr, names, counters, options.Namespace, options.ClusterDomain); err != nil {
		return fmt.Errorf("watching Workloads (are the CRDs installed?): %w", err)
	}
	certificates, err := certapi.For(mgr)
	if err != nil {
		return fmt.Errorf("connecting to the certificates API: %w", err)
	}
	if err := secretclass.Register(ctx, mgr, names, certificates, options.Namespace); err != nil {
		return fmt.Errorf("watching SecretClasses: %w", err)
	}
	if err := podcert.Register(ctx, mgr, certificates, options.Namespace, options.ClusterDomain); err != nil {
		return fmt.Errorf("watching PodCertificateRequests: %w", err)
	}
	if err := expiry.Register(ctx, mgr, names, counters, options.Namespace); err != nil {
		return fmt.Errorf("watching pods for expiry: %w", err)
	}
	if err := addHealthChecks(mgr, mgr.GetCache(), names); err != nil {
		return err
	}
	if options.Ready != nil {
		if err := mgr.Add(manager.RunnableFunc(func(context.Context) error { options.Ready(); return nil })); err != nil {
			return err
		}
	}
	return mgr.Start(ctx)
}
