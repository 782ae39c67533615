package chart

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	discoveryv1 "k8s.io/api/discovery/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/test/framework/cluster"
)

// metrics scrapes the Service's endpoints, as the ServiceMonitor has Prometheus do.
func (i installation) metrics(t *testing.T, _ *cluster.Namespace) {
	ns := i.Namespace(t)
	// Some metrics are only of Workloads with replication, or with backups.
	ns.Apply(`{apiVersion: podstead.dev/v1alpha1, kind: Workload, metadata: {name: replicated},
		spec: {replicas: 1, image: %s, command: %s, memory: 32Mi, cpu: 1m, hardening: {user: 1000}, replication: {leader: {exec: {command: ["true"]}}},
		volumes: [{name: data, size: 1Mi, mountPath: /data}], backup: {image: %[1]s, memory: 32Mi, cpu: 1m, restore: ["true"], verify: {command: ["true"]}}}}`,
		ns.Cluster.Busybox(t, "1"), cluster.Idle)
	// That it gets Ready also shows that the role allows the probe.
	ns.AwaitWorkload("replicated")
	alerts, err := os.ReadFile(filepath.Join(cluster.Chart(t), "files", "alerts.yaml"))
	check(t, err)
	used := regexp.MustCompile(`(podstead|leader)_\w+(\{[^}]*\})?`).FindAllString(string(alerts), -1)
	if len(used) == 0 {
		t.Fatal("the alerts use no metric")
	}
	i.Eventually(t, "the metrics", func(ctx context.Context) error {
		var slices discoveryv1.EndpointSliceList
		if err := i.system(t).Client().List(ctx, &slices, client.MatchingLabels{discoveryv1.LabelServiceName: "podstead-operator"}); err != nil {
			return err
		}
		var scraped strings.Builder
		for _, slice := range slices.Items {
			for _, endpoint := range slice.Endpoints {
				page, err := cluster.Fetch(ctx, endpoint.Addresses[0], int(*slice.Ports[0].Port), "/metrics")
				if err != nil {
					return err
				}
				scraped.WriteString(page)
			}
		}
		for _, selector := range used {
			name, label, _ := strings.Cut(strings.TrimSuffix(selector, "}"), "{")
			if !regexp.MustCompile(`(?m)^` + name + `\{.*` + regexp.QuoteMeta(label)).MatchString(scraped.String()) {
				return fmt.Errorf("nothing matches %s", selector)
			}
		}
		return nil
	})
}
