package faults

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

// A rig is a standalone with a Workload under traffic, and an account of what may happen to that.
type rig struct {
	*cluster.Standalone
	t       *testing.T
	ns      *cluster.Namespace
	witness *witness
	traffic *traffic
	base    []v1.Layer
	design  design
	// retired is the bundle of an authority that was told to go.
	retired string
	// idle is the host with no Workload on it.
	idle cluster.Footprint
	// startsMayFail allows for attempts that ended before the command ran.
	startsMayFail bool
}

func newRig(t *testing.T, s *cluster.Standalone) *rig {
	program, err := os.ReadFile(ledgerProgram.Path(t))
	check(t, err)
	s.Up(t)
	r := &rig{Standalone: s, t: t, ns: s.Namespace(t), witness: startWitness(t)}
	r.base = []v1.Layer{images.BusyboxLayer(t), images.Layer(t, images.File{Path: "/ledger", Content: string(program), Mode: 0o755})}

	// The first pod and claim leave directories that all later ones share.
	r.ns.ApplyStore("first", 1)
	uid := r.ns.AwaitPod("first-0", cluster.Ready).UID
	r.remove("first")
	r.ns.Eventually("the first pod's files to go", func(context.Context) error {
		if r.idle = s.Traces(t); strings.Contains(fmt.Sprint(r.idle), string(uid)) {
			return fmt.Errorf("the host has %v", r.idle)
		}
		return nil
	})
	r.idle = s.Traces(t)

	r.make(change{name: "the first instances", edit: func(d *design) { d.replicas = fewest }})
	r.traffic = startTraffic(t, r.ns)
	return r
}

func (r *rig) logf(format string, args ...any) {
	r.t.Helper()
	r.t.Log(time.Now().Format(time.StampMilli), fmt.Sprintf(format, args...))
}

func (r *rig) image(version int) string {
	return r.Image(r.t, fmt.Sprint("ledger:", version), func(t testing.TB) v1.Image {
		return images.New(t, v1.Config{}, append(slices.Clone(r.base), images.Layer(t, images.File{Path: "/version", Content: fmt.Sprint(version)}))...)
	})
}

// plan edits the design and enters the starts that this entitles to. It sends the manifests nowhere.
func (r *rig) plan(c change) {
	r.logf("%s", c.name)
	before := r.design
	c.edit(&r.design)
	for ordinal := range r.design.replicas {
		starts := c.restarts
		if ordinal >= before.replicas {
			starts = containers
		}
		for _, container := range starts {
			r.witness.entitle(instanceName(ordinal)+"/"+container, r.design.has(container))
		}
	}
	if r.design.authority != before.authority {
		var err error
		r.retired, err = r.bundle(r.t.Context())
		check(r.t, err)
		check(r.t, r.Client.Delete(r.t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "podstead-system", Name: r.ns.Name}}))
	}
}

// apply is safe to repeat.
func (r *rig) apply(ctx context.Context) error {
	return r.ns.TryApply(ctx, r.design.manifests(r.ns.Name, r.witness.url, r.image(r.design.image), r.image(0)))
}

// make sees a change through with no fault.
func (r *rig) make(c change) {
	r.t.Helper()
	r.plan(c)
	check(r.t, r.apply(r.t.Context()))
	r.ns.Eventually(c.name, r.converged)
}

func (r *rig) bundle(ctx context.Context) (string, error) {
	var published corev1.ConfigMap
	err := r.ns.Get(ctx, r.ns.Name+"-trust", &published)
	return published.Data["ca.crt"], err
}

// converged has no complaint once the design is what runs, and nothing else does.
func (r *rig) converged(ctx context.Context) error {
	r.t.Helper()
	if err := r.witness.audit(r.t); err != nil {
		return err
	}
	var workload v1alpha1.Workload
	if err := r.ns.Get(ctx, "ledger", &workload); err != nil {
		return err
	}
	status := workload.Status
	for _, condition := range status.Conditions {
		if (condition.Status == metav1.ConditionTrue) != (condition.Type == "Ready") {
			return fmt.Errorf("the Workload has %v", condition)
		}
	}
	if status.ObservedGeneration != workload.Generation || slices.ContainsFunc(status.Grants, func(g v1alpha1.GrantStatus) bool { return g.Pending > 0 }) {
		return fmt.Errorf("at generation %d the status is %+v", workload.Generation, status)
	}
	bundle, err := r.bundle(ctx)
	if err != nil || bundle == r.retired || strings.Count(bundle, "BEGIN") != 1 {
		return errors.Join(errors.New("the class is not on its new authority alone"), err)
	}
	addresses := sets.New[string]()
	for ordinal := range r.design.replicas {
		var pod corev1.Pod
		if err := r.ns.Get(ctx, instanceName(ordinal), &pod); err != nil {
			return err
		}
		if err := r.asDesigned(ctx, &pod, bundle); err != nil {
			return fmt.Errorf("%s: %w", pod.Name, err)
		}
		addresses.Insert(pod.Status.PodIP)
	}
	if addresses.Len() != r.design.replicas {
		return fmt.Errorf("%d instances share the addresses %v", r.design.replicas, sets.List(addresses))
	}
	return r.nothingSpare(ctx)
}

func (r *rig) asDesigned(ctx context.Context, pod *corev1.Pod, bundle string) error {
	if err := cluster.Ready(pod); err != nil {
		return err
	}
	for _, container := range containers {
		// The witness would miss a run that was ended at once.
		counted, heard := cluster.ContainerStatus(pod, container).RestartCount+1, r.witness.runsIn(string(pod.UID), pod.Name+"/"+container)
		if counted < heard || counted > heard && !r.startsMayFail {
			return fmt.Errorf("the node counts %d runs of %s, and the witness %d", counted, container, heard)
		}
	}
	if resources := cluster.ContainerStatus(pod, "main").Resources; resources == nil || resources.Limits.Memory().String() != r.design.memoryLimit() {
		return fmt.Errorf("main has the resources %v", resources)
	}
	for path, want := range map[string]string{"/page/value": fmt.Sprint(r.design.page), "/tls/ca.crt": bundle} {
		if got, err := cluster.Fetch(ctx, pod.Status.PodIP, 8080, "/files"+path); err != nil || got != want {
			return errors.Join(fmt.Errorf("%s holds %q", path, got), err)
		}
	}
	return nil
}

// nothingSpare finds what removing the Workload would clear away before anyone saw it.
func (r *rig) nothingSpare(ctx context.Context) error {
	var secrets corev1.SecretList
	if err := r.ns.Client().List(ctx, &secrets); err != nil {
		return err
	}
	got, want := sets.New[string](), sets.New("password", "key", "page")
	for _, secret := range secrets.Items {
		got.Insert(secret.Name)
	}
	for ordinal := range r.design.replicas {
		for _, grant := range []string{".main.password", ".main.page", ".main.tls", ".side.key"} {
			want.Insert(instanceName(ordinal) + grant)
		}
	}
	if !got.Equal(want) {
		return fmt.Errorf("the Secrets are %v", sets.List(got))
	}
	running := map[string]int{}
	for _, command := range cluster.Processes(r.t) {
		running[filepath.Base(strings.SplitN(command, " ", 2)[0])]++
	}
	if want := r.design.replicas * len(containers); running["conmon"] != want || running["ledger"] != want {
		return fmt.Errorf("for %d containers, the processes are %v", want, running)
	}
	return nil
}

// finish checks that all has come to rest and that nothing was lost, and then that nothing is left.
func (r *rig) finish() {
	r.t.Helper()
	r.make(change{name: "every instance, to read back its entries", edit: func(d *design) { d.replicas = most }})
	r.Consistently(r.t, "convergence", 5*time.Second, r.converged)
	r.traffic.expectNothingLost(r.t, r.ns)
	r.logf("each of %d starts had its cause", r.witness.starts())

	r.remove("ledger")
	r.AwaitTraces(r.t, r.idle)
}

// remove deletes a Workload and its data, and waits for all its objects to go.
func (r *rig) remove(name string) {
	r.t.Helper()
	own := client.MatchingLabels{v1alpha1.LabelWorkload: name}
	r.ns.Delete(name, &v1alpha1.Workload{})
	r.ns.AwaitPods()
	check(r.t, r.ns.Client().DeleteAllOf(r.t.Context(), &corev1.PersistentVolumeClaim{}, own))
	r.ns.Eventually("the objects of "+name+" to go", func(ctx context.Context) error {
		var volumes corev1.PersistentVolumeList
		var secrets corev1.SecretList
		var services corev1.ServiceList
		err := errors.Join(r.Client.List(ctx, &volumes), r.Client.List(ctx, &secrets, own), r.Client.List(ctx, &services, own))
		if err == nil && len(volumes.Items)+len(secrets.Items)+len(services.Items) > 0 {
			return fmt.Errorf("%d volumes, %d Secrets and %d Services are left", len(volumes.Items), len(secrets.Items), len(services.Items))
		}
		return err
	})
}

// afterWrites returns a channel that is closed at the nth write from now to the Workload's pods and Secrets.
// Counting these, not seconds, spreads faults over the steps of a change on a machine of any speed.
func (r *rig) afterWrites(ctx context.Context, n int) <-chan struct{} {
	r.t.Helper()
	writes, reached := make(chan struct{}), make(chan struct{})
	for _, list := range []client.ObjectList{&corev1.PodList{}, &corev1.SecretList{}} {
		check(r.t, r.ns.Client().List(ctx, list))
		from := &client.ListOptions{Namespace: r.ns.Name, Raw: &metav1.ListOptions{ResourceVersion: list.GetResourceVersion()}}
		watcher, err := r.Client.Watch(ctx, list, from)
		check(r.t, err)
		go func() {
			for range watcher.ResultChan() {
				select {
				case writes <- struct{}{}:
				case <-ctx.Done():
				}
			}
		}()
	}
	go func() {
		for range n {
			select {
			case <-writes:
			case <-ctx.Done():
				return
			}
		}
		close(reached)
	}()
	return reached
}

// interrupt applies the design, and reports whether n writes were made before it converged.
func (r *rig) interrupt(n int) (underWay bool) {
	r.t.Helper()
	ctx, cancel := context.WithCancel(r.t.Context())
	defer cancel()
	reached := r.afterWrites(ctx, n)
	check(r.t, r.apply(ctx))
	for patience := time.After(cluster.Patience); ; {
		select {
		case <-reached:
			return true
		case <-patience:
			r.t.Fatalf("waited %s for convergence: %v", cluster.Patience, r.converged(ctx))
		case <-time.After(300 * time.Millisecond):
			if r.converged(ctx) == nil {
				return false
			}
		}
	}
}
