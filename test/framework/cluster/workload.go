package cluster

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
)

// AwaitWorkload returns the named Workload once it is Ready at its current generation.
func (ns *Namespace) AwaitWorkload(name string) *v1alpha1.Workload {
	ns.t.Helper()
	var workload *v1alpha1.Workload
	ns.Eventually("Workload "+name+" to be ready", func(ctx context.Context) error {
		workload = new(v1alpha1.Workload)
		if err := ns.Get(ctx, name, workload); err != nil {
			return err
		}
		status := workload.Status
		if status.ObservedGeneration != workload.Generation || !meta.IsStatusConditionTrue(status.Conditions, "Ready") {
			return fmt.Errorf("at generation %d of %d, its conditions are %v", status.ObservedGeneration, workload.Generation, status.Conditions)
		}
		return nil
	})
	return workload
}

// ApplyStore applies the smallest stateful Workload, and waits until it is ready.
// Each instance serves its volume, /data, over HTTP on port 8080.
func (ns *Namespace) ApplyStore(name string, replicas int) {
	ns.t.Helper()
	ns.Apply(`
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: %s}
spec:
  replicas: %d
  image: %s
  command: [sh, -c, "trap exit TERM; httpd -f -p 8080 -h /data & wait"]
  memory: 32Mi
  cpu: 10m
  provides: {http: 8080}
  hardening: {user: 1000}
  probes:
    readiness: {tcpSocket: {port: 8080}, periodSeconds: 1, timeoutSeconds: 10}
  volumes:
    - {name: data, size: 16Mi, mountPath: /data}
`, name, replicas, ns.Cluster.Busybox(ns.t, "1"))
	ns.AwaitWorkload(name)
}

// Store writes /data/value in an instance that ApplyStore made.
func (ns *Namespace) Store(pod, value string) {
	ns.t.Helper()
	ns.Exec(pod, "main", "sh", "-c", `printf %s "$0" >/data/value`, value)
}

// Stored asks such an instance for its value over the network, once it answers.
func (ns *Namespace) Stored(pod string) (value string) {
	ns.t.Helper()
	ns.Eventually("the value in "+pod, func(ctx context.Context) (err error) {
		value, err = Fetch(ctx, ns.AwaitPod(pod, Ready).Status.PodIP, 8080, "/value")
		return err
	})
	return value
}
