package node

import (
	"context"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestASidecarThatFailsItsStartupProbeOnceDoesNotWedgeThePod(t *testing.T) {
	ns, image := begin(t)
	// Only the sidecar's second run makes the file that its probe looks for.
	ns.Apply(pod("p")+`
  restartPolicy: Never
  volumes: [{name: state, emptyDir: {}}]
  initContainers:
  - name: sidecar
    image: %[1]s
    restartPolicy: Always
    command: [sh, -c, "trap exit TERM; mkdir /state/ran || touch /state/up; sleep inf & wait"]
    startupProbe: {exec: {command: [test, -e, /state/up]}, periodSeconds: 1, failureThreshold: 3, timeoutSeconds: 30}
    volumeMounts: [{name: state, mountPath: /state}]
  containers:
  - name: main
    image: %[1]s
    command: %[2]s
    startupProbe: {exec: {command: ["true"]}, periodSeconds: 1, timeoutSeconds: 30}
`, image, cluster.Idle)
	p := ns.AwaitPod("p", cluster.Ready)
	equal(t, "the sidecar's restarts", cluster.ContainerStatus(p, "sidecar").RestartCount, 1)
	equal(t, "the main container's restarts", cluster.ContainerStatus(p, "main").RestartCount, 0)
}

func TestReadinessDoesNotWaitForALongPeriod(t *testing.T) {
	ns, image := begin(t)
	// The delayed container's probe fails for good if it is run in the container's first two seconds.
	ns.Apply(pod("p")+`
  terminationGracePeriodSeconds: 0
  containers:
  - name: delayed
    image: %[1]s
    command: [sleep, inf]
    readinessProbe:
      exec: {command: [sh, -c, "[ $(($(cut -d. -f1 /proc/uptime) - $(cut -d' ' -f22 /proc/1/stat) / 100)) -ge 2 ] || touch /tmp/early; ! [ -e /tmp/early ]"]}
      initialDelaySeconds: 3
      periodSeconds: 3600
      timeoutSeconds: 30
  - name: slow
    image: %[1]s
    command: [sh, -c, "sleep 2; httpd -f -p 80"]
    startupProbe: {tcpSocket: {port: 80}, periodSeconds: 3600, failureThreshold: 1}
`, image)
	equal(t, "restarts after failed early attempts", cluster.ContainerStatus(ns.AwaitPod("p", cluster.Ready), "slow").RestartCount, 0)
}

func TestAProbeOfADisguisedPathFailsAndSaysWhy(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  terminationGracePeriodSeconds: 0
  containers:
  - name: main
    image: %s
    command: [sh, -c, "touch '/tmp/re ady'; httpd -f -p 80 -h /tmp"]
    readinessProbe: {httpGet: {port: 80, path: %q}, periodSeconds: 1}
`, image, "/denied/%2e%2e/re ady")
	ns.Eventually("the probe's event", func(ctx context.Context) error {
		var events corev1.EventList
		if err := ns.Client().List(ctx, &events); err != nil {
			return err
		}
		for _, event := range events.Items {
			if event.Reason == "Unhealthy" && strings.Contains(event.Message, `Readiness probe failed: httpGet.path: "/denied/%2e%2e/re ady" mixes`) {
				return nil
			}
		}
		return fmt.Errorf("it is not among %d events", len(events.Items))
	})
	equal(t, "ready", cluster.ContainerStatus(ns.AwaitPod("p", runningAfter("main", 0)), "main").Ready, false)
}
