// Package controller runs the operator: the controllers, and the caches that they share.
package controller

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/controller/source"
	"github.com/podstead/podstead/internal/controller/workload"
)

// DefaultNamespace is where the operator keeps what is its own.
const DefaultNamespace = "podstead-system"

// Options configure the operator.
type Options struct {
	// Namespace is the operator's own.
	Namespace string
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
	log.SetLogger(klog.Background())
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	utilruntime.Must(v1alpha1.AddToScheme(scheme))

	// The API server's priority and fairness does the limiting.
	config = rest.CopyConfig(config)
	config.QPS = -1

	mgr, err := manager.New(config, manager.Options{
		Scheme:                        scheme,
		Cache:                         cacheOptions(),
		Metrics:                       metricsserver.Options{BindAddress: "0"},
		LeaderElection:                options.LeaderElection,
		LeaderElectionID:              "podstead-operator",
		LeaderElectionNamespace:       options.Namespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return fmt.Errorf("connecting the operator: %w", err)
	}
	sources, err := source.NewStore(mgr)
	if err != nil {
		return fmt.Errorf("watching Secrets and ConfigMaps: %w", err)
	}
	if err := workload.Register(ctx, mgr, sources); err != nil {
		return fmt.Errorf("watching Workloads (are the CRDs installed?): %w", err)
	}
	if options.Ready != nil {
		if err := mgr.Add(manager.RunnableFunc(func(context.Context) error { options.Ready(); return nil })); err != nil {
			return err
		}
	}
	return mgr.Start(ctx)
}

// cacheOptions keep what has nothing to do with any Workload out of memory.
func cacheOptions() cache.Options {
	labelled, err := labels.Parse(v1alpha1.LabelWorkload)
	utilruntime.Must(err)
	ours := cache.ByObject{Label: labelled}
	return cache.Options{
		DefaultTransform: cache.TransformStripManagedFields(),
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Pod{}:                   ours,
			&corev1.PersistentVolumeClaim{}: ours,
			&corev1.Service{}:               ours,
			&corev1.Secret{}:                ours,
			&discoveryv1.EndpointSlice{}:    ours,
			&appsv1.ControllerRevision{}:    ours,
		},
	}
}
