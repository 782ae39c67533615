package host

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

// The ticker prints the numbers from 1 up, and serves the latest.
// The quitter ends with code 42 when someone connects to it.
const tickerAndQuitter = `
apiVersion: v1
kind: Pod
metadata: {name: ticker}
spec:
  containers:
    - name: main
      image: %[1]s
      command: [sh, -c, "httpd -p 8080 -h /tmp; while :; do n=$((n + 1)); echo $n; echo $n >/tmp/n; sleep 0.05; done"]
---
apiVersion: v1
kind: Pod
metadata: {name: quitter}
spec:
  restartPolicy: Never
  containers:
    - name: main
      image: %[1]s
      command: [sh, -c, "nc -l -p 8080; echo last words; exit 42"]
`

func TestKillingUpLosesNothing(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t)
		ns := s.Namespace(t)
		ns.Apply(tickerAndQuitter, s.Busybox(t, "1"))
		ns.ApplyStore("store", 1)
		ns.Store("store-0", "stored before the kill")
		ticker, quitter, store := ns.AwaitPod("ticker", cluster.Ready), ns.AwaitPod("quitter", cluster.Ready), ns.AwaitPod("store-0", cluster.Ready)

		acknowledged := writeWhile(t, ns, func() { s.Kill(t) })

		ns.Eventually("the quitter to take a connection", func(context.Context) error {
			connection, err := net.DialTimeout("tcp", quitter.Status.PodIP+":8080", 10*time.Second)
			if err != nil {
				return err
			}
			return connection.Close()
		})
		ns.Eventually("the quitter to end while nothing watches it", func(context.Context) error {
			if running := strings.Join(cluster.Processes(t), "\n"); strings.Contains(running, "last words") {
				return errors.New("it is among:\n" + running)
			}
			return nil
		})
		tick := awaitTick(ns, ticker, awaitTick(ns, ticker, 0)+20)

		s.Up(t)

		end := cluster.ContainerStatus(ns.AwaitPod("quitter", cluster.InPhase(corev1.PodFailed)), "main").State.Terminated
		if logs := ns.Logs("quitter", "main"); end.ExitCode != 42 || logs != "last words\n" {
			t.Errorf("the quitter ended with code %d and the log %q", end.ExitCode, logs)
		}
		tick = awaitTick(ns, ticker, tick+20)
		ns.AwaitLog("ticker", "main", fmt.Sprintf("\n%d\n", tick))
		for i, line := range strings.Fields(ns.Logs("ticker", "main")) {
			if line != strconv.Itoa(i+1) {
				t.Fatalf("line %d of the ticker's log is %q", i+1, line)
			}
		}
		for i := range acknowledged {
			check(t, ns.Get(t.Context(), fmt.Sprint("write-", i), &corev1.ConfigMap{}))
		}

		// A new instance shows that the operator, scheduler and node have all caught up.
		ns.ApplyStore("store", 2)
		for _, before := range []*corev1.Pod{ticker, store} {
			after := ns.AwaitPod(before.Name, cluster.Ready)
			was, is := cluster.ContainerStatus(before, "main"), cluster.ContainerStatus(after, "main")
			if is.ContainerID != was.ContainerID || is.RestartCount != 0 || after.Status.PodIP != before.Status.PodIP {
				t.Errorf("%s was disturbed: it had %s at %s, and has %s at %s after %d restarts",
					before.Name, was.ContainerID, before.Status.PodIP, is.ContainerID, after.Status.PodIP, is.RestartCount)
			}
		}
		if got := ns.Exec("store-0", "main", "cat", "/data/value"); got != "stored before the kill" {
			t.Errorf("the volume holds %q", got)
		}
	})
}

// writeWhile calls interrupt in the midst of a stream of writes, and returns how many were acknowledged.
func writeWhile(t *testing.T, ns *cluster.Namespace, interrupt func()) int {
	var acknowledged atomic.Int64
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("write-", acknowledged.Load())}}
			if ns.Client().Create(t.Context(), object) != nil {
				return
			}
			acknowledged.Add(1)
		}
	}()
	ns.Eventually("20 writes", func(context.Context) error {
		if n := acknowledged.Load(); n < 20 {
			return fmt.Errorf("%d were acknowledged", n)
		}
		return nil
	})
	interrupt()
	<-stopped
	return int(acknowledged.Load())
}

// awaitTick asks the ticker itself, not the cluster, until it has counted to least.
func awaitTick(ns *cluster.Namespace, ticker *corev1.Pod, least int) (tick int) {
	ns.Eventually(fmt.Sprint("the ticker to reach ", least), func(ctx context.Context) error {
		answer, err := cluster.Fetch(ctx, ticker.Status.PodIP, 8080, "/n")
		if err != nil {
			return err
		}
		if tick, err = strconv.Atoi(strings.TrimSpace(answer)); err == nil && tick < least {
			return fmt.Errorf("it is at %d", tick)
		}
		return err
	})
	return tick
}
