package bench

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podstead/podstead/test/framework/cluster"
)

// syncPeriod is the least time between a kubelet's refreshes of a pod's files. It adds up to half as much again.
const syncPeriod = time.Minute

const (
	podWithSecret = `
apiVersion: v1
kind: Pod
metadata: {name: %[1]s-0}
spec:
  containers: [{name: main, image: %[2]q, command: %[3]s, volumeMounts: [{name: secret, mountPath: /secret}]}]
  volumes: [{name: secret, secret: {secretName: %[1]s}}]
`
	workloadWithSecret = `
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: %[1]s}
spec:
  image: %[2]s
  command: %[3]s
  memory: 32Mi
  cpu: 10m
  hardening: {user: 1000}
  grants: [{name: secret, secret: %[1]s, mountPath: /secret, rotation: {tolerates: reload}}]
`
)

// secretChange gives each of several pods a Secret, and changes them in turn. For the kubelet left
// alone the turns are spread over its period, since a change right after a pod's start waits the longest.
func secretChange(h *host, record func(finding)) {
	const runs = 7
	manifest, gap := workloadWithSecret, relistPeriod+relistPeriod/runs
	if h.stack == stock {
		manifest, gap = podWithSecret, syncPeriod/runs
	}
	ns, names, addresses := h.Namespace(h.b), make([]string, runs), make([]string, runs)
	for i := range runs {
		names[i] = fmt.Sprint("reader", i)
		check(h.b, ns.Client().Create(h.b.Context(), secret(names[i], "old")))
		ns.Apply(manifest, names[i], h.image("1"), inline(serve))
	}
	for i, name := range names {
		addresses[i] = ns.AwaitPod(name+"-0", cluster.Ready).Status.PodIP
		check(h.b, awaitValue(h.b.Context(), addresses[i], "old", gap/100))
	}

	h.waiting.Go(func() error {
		f := finding{Samples: make([]float64, runs)}
		var group errgroup.Group
		for i, name := range names {
			time.Sleep(gap)
			group.Go(func() error {
				began := time.Now()
				if err := ns.Client().Update(h.b.Context(), secret(name, "new")); err != nil {
					return err
				}
				err := awaitValue(h.b.Context(), addresses[i], "new", gap/50)
				f.Samples[i] = time.Since(began).Seconds()
				return err
			})
		}
		defer func() { record(f) }()
		return group.Wait()
	})
	if h.stack != stock {
		check(h.b, h.waiting.Wait())
	}
}

func secret(name, value string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, StringData: map[string]string{"value": value}}
}

// awaitValue asks the container's own server for the file.
func awaitValue(ctx context.Context, address, want string, interval time.Duration) error {
	var got string
	var last error
	err := wait.PollUntilContextTimeout(ctx, interval, 2*syncPeriod+cluster.Timeout, true, func(ctx context.Context) (bool, error) {
		got, last = cluster.Fetch(ctx, address, port, "/secret/value")
		return got == want, nil
	})
	if err != nil {
		return fmt.Errorf("the file at %s holds %q, not %q (%v): %w", address, got, want, last, err)
	}
	return nil
}
