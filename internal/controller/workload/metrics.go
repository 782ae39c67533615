package workload

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
)

const scrapeTimeout = 5 * time.Second

var grantExpiry = prometheus.NewDesc("podstead_grant_expiry_timestamp_seconds",
	"When the content of a grant expires, in the instance where that is soonest.",
	[]string{"namespace", "workload", "container", "grant"}, nil)

// statusCollector reads the cache at each scrape, so that a deleted Workload leaves no series behind.
type statusCollector struct{ cache client.Reader }

func (statusCollector) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- grantExpiry
}

func (c statusCollector) Collect(samples chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	var workloads v1alpha1.WorkloadList
	if err := c.cache.List(ctx, &workloads, client.UnsafeDisableDeepCopy); err != nil {
		samples <- prometheus.NewInvalidMetric(grantExpiry, err)
		return
	}
	for i := range workloads.Items {
		workload := &workloads.Items[i]
		for _, grant := range workload.Status.Grants {
			if grant.ExpiresAt != nil {
				samples <- prometheus.MustNewConstMetric(grantExpiry, prometheus.GaugeValue, float64(grant.ExpiresAt.Unix()),
					workload.Namespace, workload.Name, grant.Container, grant.Name)
			}
		}
	}
}
