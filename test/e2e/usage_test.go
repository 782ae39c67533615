package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"testing"

	statsapi "k8s.io/kubelet/pkg/apis/stats/v1alpha1"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestTheNodeAndStatusReportMemory(t *testing.T) {
	const mi = 1 << 20
	ns, image := begin(t)
	ns.Apply(`
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: w}
spec: {image: %s, command: %s, memory: 64Mi, cpu: 1m, hardening: {user: 1000}}`, image, cluster.Idle)
	ns.AwaitWorkload("w")
	ns.Exec("w-0", "main", "dd", "if=/dev/zero", "of=/dev/shm/held", "bs=1M", "count=20")
	node := ns.AwaitPod("w-0", cluster.Ready).Spec.NodeName
	read := func(ctx context.Context, path string) ([]byte, error) {
		return ns.Cluster.Kube.CoreV1().RESTClient().Get().RequestURI("/api/v1/nodes/" + node + "/proxy" + path).DoRaw(ctx)
	}

	ns.Eventually("the summary", func(ctx context.Context) error {
		body, err := read(ctx, "/stats/summary?only_cpu_and_memory=true")
		if err != nil {
			return err
		}
		var summary statsapi.Summary
		check(t, json.Unmarshal(body, &summary))
		i := slices.IndexFunc(summary.Pods, func(p statsapi.PodStats) bool { return p.PodRef.Namespace == ns.Name && len(p.Containers) == 1 })
		if i < 0 {
			return fmt.Errorf("it lacks the pod: %s", body)
		}
		main := summary.Pods[i].Containers[0]
		if main.Memory == nil || main.Memory.WorkingSetBytes == nil || *main.Memory.WorkingSetBytes < 20*mi || *main.Memory.WorkingSetBytes > 32*mi {
			return fmt.Errorf("it does not show 20 MiB: %s", body)
		}
		expect(t, "the container", main.Name, "main")
		expect(t, "used and available memory", *main.Memory.WorkingSetBytes+*main.Memory.AvailableBytes, 64*mi)
		expect(t, "the node has used more CPU", *summary.Node.CPU.UsageCoreNanoSeconds > *main.CPU.UsageCoreNanoSeconds, true)
		expect(t, "disks are left out", summary.Node.Fs == nil && main.Rootfs == nil, true)
		return nil
	})

	matches := func(text []byte, err error, patterns ...string) error {
		for _, pattern := range patterns {
			if err == nil && !regexp.MustCompile("(?m)"+pattern).Match(text) {
				return fmt.Errorf("%s is not in:\n%s", pattern, text)
			}
		}
		return err
	}
	ns.Eventually("the resource metrics", func(ctx context.Context) error {
		pod := `namespace="` + ns.Name + `",pod="w-0"} `
		body, err := read(ctx, "/metrics/resource")
		return matches(body, err, `^node_cpu_usage_seconds_total \S+ \d{13}$`, `^node_memory_working_set_bytes \S+ \d{13}$`, `^resource_scrape_error 0$`,
			`^pod_cpu_usage_seconds_total{`+pod, `^pod_memory_working_set_bytes{`+pod, `^container_start_time_seconds{container="main",`+pod,
			`^container_cpu_usage_seconds_total{container="main",`+pod+`\S+ \d{13}$`, `^container_memory_working_set_bytes{container="main",`+pod+`[23]\.\d+e\+07 \d{13}$`)
	})
	ns.Eventually("status", func(ctx context.Context) error {
		out, err := ns.Cluster.Command(ctx, cluster.Binary(t), "status", "-n", ns.Name).CombinedOutput()
		return matches(out, err, `main +Running .*memory [23]\dMi of 64Mi`)
	})
}
