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

// A fixture is a standalone with a Workload under traffic, and an account of what may happen to that.
type fixture struct {
	*cluster.Standalone
	t        *testing.T
	ns       *cluster.Namespace
	recorder *recorder
	traffic  *traffic
	base     []v1.Layer
	design   design
	// retired is the bundle of an authority that was told to go.
	retired string
	// idle is the host with no Workload on it.
	idle cluster.Footprint
	// startsMayFail allows for attempts that ended before the command ran.
	startsMayFail bool
}

func newFixture(t *testing.T, s *cluster.Standalone) *fixture {
	program, err := os.ReadFile(ledgerProgram.Path(t))
	check(t, err)
	s.Up(t)
	f := &fixture{Standalone: s, t: t, ns: s.Namespace(t), recorder: startRecorder(t)}
	f.base = []v1.Layer{images.BusyboxLayer(t), images.Layer(t, images.File{Path: "/ledger", Content: string(program), Mode: 0o755})}

	// The first pod and claim leave directories that all later ones share.
	f.ns.ApplyStore("first", 1)
	uid := f.ns.AwaitPod("first-0", cluster.Ready).UID
	f.remove("first")
	f.ns.Eventually("the first pod's files to go", func(context.Context) error {
		if f.idle = s.Footprint(t); strings.Contains(fmt.Sprint(f.idle), string(uid)) {
			return fmt.Errorf("the host has %v", f.idle)
		}
		return nil
	})
	f.idle = s.SettledFootprint(t)

	f.make(change{name: "the first instances", edit: func(d *design) { d.replicas = fewest }})
	f.traffic = startTraffic(t, f.ns)
	return f
}

func (f *fixture) logf(format string, args ...any) {
	f.t.Helper()
	f.t.Log(time.Now().Format(time.StampMilli), fmt.Sprintf(format, args...))
}

func (f *fixture) image(version int) string {
	return f.Image(f.t, fmt.Sprint("ledger:", version), func(t testing.TB) v1.Image {
		return images.New(t, v1.Config{}, append(slices.Clone(f.base), images.Layer(t, images.File{Path: "/version", Content: fmt.Sprint(version)}))...)
	})
}

// plan edits the design and enters the starts that this allows. It sends the manifests nowhere.
func (f *fixture) plan(c change) {
	f.logf("%s", c.name)
	before := f.design
	c.edit(&f.design)
	for ordinal := range f.design.replicas {
		starts := c.restarts
		if ordinal >= before.replicas {
			starts = containers
		}
		for _, container := range starts {
			f.recorder.expect(instanceName(ordinal)+"/"+container, f.design.has(container))
		}
	}
	if f.design.authority != before.authority {
		var err error
		f.retired, err = f.bundle(f.t.Context())
		check(f.t, err)
		check(f.t, f.Client.Delete(f.t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "podstead-system", Name: f.ns.Name}}))
	}
}

// apply is safe to repeat.
func (f *fixture) apply(ctx context.Context) error {
	return f.ns.TryApply(ctx, f.design.manifests(f.ns.Name, f.recorder.url, f.image(f.design.image), f.image(0)))
}

// make sees a change through with no fault.
func (f *fixture) make(c change) {
	f.t.Helper()
	f.plan(c)
	check(f.t, f.apply(f.t.Context()))
	f.ns.Eventually(c.name, f.converged)
}

func (f *fixture) bundle(ctx context.Context) (string, error) {
	var published corev1.ConfigMap
	err := f.ns.Get(ctx, f.ns.Name+"-trust", &published)
	return published.Data["ca.crt"], err
}

// converged has no complaint once the design is what runs, and nothing else does.
func (f *fixture) converged(ctx context.Context) error {
	f.t.Helper()
	if err := f.recorder.audit(f.t); err != nil {
		return err
	}
	var workload v1alpha1.Workload
	if err := f.ns.Get(ctx, "ledger", &workload); err != nil {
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
	bundle, err := f.bundle(ctx)
	if err != nil || bundle == f.retired || strings.Count(bundle, "BEGIN") != 1 {
		return errors.Join(errors.New("the class is not on its new authority alone"), err)
	}
	addresses := sets.New[string]()
	for ordinal := range f.design.replicas {
		var pod corev1.Pod
		if err := f.ns.Get(ctx, instanceName(ordinal), &pod); err != nil {
			return err
		}
		if err := f.asDesigned(ctx, &pod, bundle); err != nil {
			return fmt.Errorf("%s: %w", pod.Name, err)
		}
		addresses.Insert(pod.Status.PodIP)
	}
	if addresses.Len() != f.design.replicas {
		return fmt.Errorf("%d instances share the addresses %v", f.design.replicas, sets.List(addresses))
	}
	return f.nothingSpare(ctx)
}

func (f *fixture) asDesigned(ctx context.Context, pod *corev1.Pod, bundle string) error {
	if err := cluster.Ready(pod); err != nil {
		return err
	}
	for _, container := range containers {
		// The recorder would miss a run that was ended at once.
		counted, recorded := cluster.ContainerStatus(pod, container).RestartCount+1, f.recorder.runsIn(string(pod.UID), pod.Name+"/"+container)
		if counted < recorded || counted > recorded && !f.startsMayFail {
			return fmt.Errorf("the node counts %d runs of %s, and the recorder %d", counted, container, recorded)
		}
	}
	if resources := cluster.ContainerStatus(pod, "main").Resources; resources == nil || resources.Limits.Memory().String() != f.design.memoryLimit() {
		return fmt.Errorf("main has the resources %v", resources)
	}
	for path, want := range map[string]string{"/page/value": fmt.Sprint(f.design.page), "/tls/ca.crt": bundle} {
		if got, err := cluster.Fetch(ctx, pod.Status.PodIP, 8080, "/files"+path); err != nil || got != want {
			return errors.Join(fmt.Errorf("%s holds %q", path, got), err)
		}
	}
	return nil
}

// nothingSpare finds what removing the Workload would clear away before anyone saw it.
func (f *fixture) nothingSpare(ctx context.Context) error {
	var secrets corev1.SecretList
	if err := f.ns.Client().List(ctx, &secrets); err != nil {
		return err
	}
	got, want := sets.New[string](), sets.New("password", "key", "page")
	for _, secret := range secrets.Items {
		got.Insert(secret.Name)
	}
	for ordinal := range f.design.replicas {
		for _, grant := range []string{".main.password", ".main.page", ".main.tls", ".side.key"} {
			want.Insert(instanceName(ordinal) + grant)
		}
	}
	if !got.Equal(want) {
		return fmt.Errorf("the Secrets are %v", sets.List(got))
	}
	running := map[string]int{}
	for _, command := range cluster.Processes(f.t) {
		running[filepath.Base(strings.SplitN(command, " ", 2)[0])]++
	}
	if want := f.design.replicas * len(containers); running["conmon"] != want || running["ledger"] != want {
		return fmt.Errorf("for %d containers, the processes are %v", want, running)
	}
	return nil
}

// finish checks that all has come to rest and that nothing was lost, and then that nothing is left.
func (f *fixture) finish() {
	f.t.Helper()
	f.make(change{name: "every instance, to read back its entries", edit: func(d *design) { d.replicas = most }})
	f.Consistently(f.t, "convergence", 5*time.Second, f.converged)
	f.traffic.expectNothingLost(f.t, f.ns)
	f.logf("each of %d starts had its cause", f.recorder.starts())

	f.remove("ledger")
	f.AwaitFootprint(f.t, f.idle)
}

// remove deletes a Workload and its data, and waits for all its objects to go.
func (f *fixture) remove(name string) {
	f.t.Helper()
	own := client.MatchingLabels{v1alpha1.LabelWorkload: name}
	f.ns.Delete(name, &v1alpha1.Workload{})
	f.ns.AwaitPods()
	check(f.t, f.ns.Client().DeleteAllOf(f.t.Context(), &corev1.PersistentVolumeClaim{}, own))
	f.ns.Eventually("the objects of "+name+" to go", func(ctx context.Context) error {
		var volumes corev1.PersistentVolumeList
		var secrets corev1.SecretList
		var services corev1.ServiceList
		err := errors.Join(f.Client.List(ctx, &volumes), f.Client.List(ctx, &secrets, own), f.Client.List(ctx, &services, own))
		if err == nil && len(volumes.Items)+len(secrets.Items)+len(services.Items) > 0 {
			return fmt.Errorf("%d volumes, %d Secrets and %d Services are left", len(volumes.Items), len(secrets.Items), len(services.Items))
		}
		return err
	})
}

// afterWrites returns a channel that is closed at the nth write from now to the Workload's pods and Secrets.
// Counting these, not seconds, spreads faults over the steps of a change on a machine of any speed.
func (f *fixture) afterWrites(ctx context.Context, n int) <-chan struct{} {
	f.t.Helper()
	writes, reached := make(chan struct{}), make(chan struct{})
	for _, list := range []client.ObjectList{&corev1.PodList{}, &corev1.SecretList{}} {
		check(f.t, f.ns.Client().List(ctx, list))
		from := &client.ListOptions{Namespace: f.ns.Name, Raw: &metav1.ListOptions{ResourceVersion: list.GetResourceVersion()}}
		watcher, err := f.Client.Watch(ctx, list, from)
		check(f.t, err)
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
func (f *fixture) interrupt(n int) (underWay bool) {
	f.t.Helper()
	ctx, cancel := context.WithCancel(f.t.Context())
	defer cancel()
	reached := f.afterWrites(ctx, n)
	check(f.t, f.apply(ctx))
	for timeout := time.After(cluster.Timeout); ; {
		select {
		case <-reached:
			return true
		case <-timeout:
			f.t.Fatalf("waited %s for convergence: %v", cluster.Timeout, f.converged(ctx))
		case <-time.After(300 * time.Millisecond):
			if f.converged(ctx) == nil {
				return false
			}
		}
	}
}
