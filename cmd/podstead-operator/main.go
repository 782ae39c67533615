// Command podstead-operator runs the operator against any Kubernetes cluster.
package main

import (
	"flag"
	"fmt"
	"os"
	"time"

	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/podstead/podstead/internal/operator"
)

func main() {
	if os.Getenv("GOGC") == "" {
		paceGC(time.Now())
	}
	// Package config adds --kubeconfig, and honours KUBECONFIG.
	var options operator.Options
	flag.StringVar(&options.Namespace, "namespace", operator.DefaultNamespace, "the operator's own `namespace`")
	flag.StringVar(&options.ClusterDomain, "cluster-domain", "cluster.local", "the cluster's DNS `domain`, which ends the names in certificates")
	flag.StringVar(&options.MetricsAddress, "metrics-address", "", "the `host:port` for Prometheus metrics over plain HTTP, as in :8080 (default none)")
	flag.StringVar(&options.HealthAddress, "health-address", "", "the `host:port` for /healthz and /readyz, as in :8081 (default none)")
	flag.BoolVar(&options.LeaderElection, "leader-elect", false, "hold a lease in that namespace, so that several replicas can run")
	format := flag.String("log-format", "text", "the log's `format`: text or json")
	verbosity := flag.Uint("v", 0, "the `level` of detail in the log; 1 adds every write")
	flag.Parse()
	if flag.NArg() > 0 {
		refuse(fmt.Errorf("unexpected argument %q: there are only flags, which --help lists", flag.Arg(0)))
	}
	if err := startLog(os.Stderr, *format, *verbosity); err != nil {
		refuse(err)
	}
	if err := run(options); err != nil {
		klog.ErrorS(err, "The operator failed")
		os.Exit(1)
	}
}

// refuse exits as package flag does.
func refuse(err error) {
	fmt.Fprintln(os.Stderr, "podstead-operator:", err)
	os.Exit(2)
}

func run(options operator.Options) error {
	cluster, err := config.GetConfig()
	if err != nil {
		return fmt.Errorf("finding the cluster (set KUBECONFIG or --kubeconfig): %w", err)
	}
	return operator.Run(signals.SetupSignalHandler(), cluster, options)
}
