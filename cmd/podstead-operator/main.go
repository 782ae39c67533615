// Command podstead-operator runs the operator against any Kubernetes cluster.
package main

import (
	"flag"
	"fmt"
	"os"

	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/podstead/podstead/internal/controller"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "podstead-operator:", err)
		os.Exit(1)
	}
}

func run() error {
	// Package config adds --kubeconfig, and honours KUBECONFIG.
	var options controller.Options
	flag.StringVar(&options.Namespace, "namespace", controller.DefaultNamespace, "the operator's own namespace")
	flag.StringVar(&options.ClusterDomain, "cluster-domain", "cluster.local", "the cluster's DNS domain, which ends the names in certificates")
	flag.StringVar(&options.MetricsAddress, "metrics-address", "", "where to serve Prometheus metrics over plain HTTP, as in :8080 (default none)")
	flag.BoolVar(&options.LeaderElection, "leader-elect", false, "hold a lease in that namespace, so that several replicas can run")
	klog.InitFlags(nil)
	flag.Parse()

	cluster, err := config.GetConfig()
	if err != nil {
		return fmt.Errorf("finding the cluster (set KUBECONFIG or --kubeconfig): %w", err)
	}
	return controller.Run(signals.SetupSignalHandler(), cluster, options)
}
