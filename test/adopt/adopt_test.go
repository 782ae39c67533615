// Package adopt moves running StatefulSets to Workloads on a real cluster.
package adopt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/adopt"
	"github.com/podstead/podstead/test/framework/cluster"
)

func TestMain(m *testing.M) { cluster.Main(m, cluster.CLI) }

// store dies at once when told to stop, so only a drain saves its requests. It declares no port,
// its Services' ports have no names, and it would take its claims with it if it were deleted.
const store = `
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 3
  serviceName: peers
  podManagementPolicy: Parallel
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers:
        - name: store
          image: %s
          command: [sh, -c, "trap exit TERM; httpd -f -p 8080 -h / & wait"]
          readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1, timeoutSeconds: 10}
          volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
    - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 16Mi}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: peers}, spec: {clusterIP: None, selector: {app: db}, ports: [{port: 8080}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {selector: {app: db}, ports: [{port: 80, targetPort: 8080}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: public}, spec: {selector: {app: db}, ports: [{port: 80, targetPort: 8080}]}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s}, spec: {%s, selector: {matchLabels: {app: db}}}}
`

var pods = []string{"db-0", "db-1", "db-2"}

type fixture struct {
	*cluster.Namespace
	t *testing.T
}

// start returns once every pod holds data of its own. oldNew are pairs of words to replace in the manifest.
func start(t *testing.T, budgetName, budget string, oldNew ...string) fixture {
	t.Helper()
	t.Parallel()
	c := cluster.Shared(t)
	f := fixture{c.Namespace(t), t}
	f.Apply(strings.NewReplacer(oldNew...).Replace(store), c.Busybox(t, "1"), budgetName, budget)
	for _, pod := range pods {
		f.AwaitPod(pod, cluster.Ready)
		f.Exec(pod, "store", "sh", "-c", "umask 077; mkdir /data/private; head -c 1000000 /dev/urandom >/data/private/rows")
	}
	return f
}

func (f fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) key() client.ObjectKey {
	return client.ObjectKey{Namespace: f.Name, Name: "db"}
}

// skipCanary spares a test the time that the first new pod has to run before the second is made.
func skipCanary(adoption *adopt.Adoption) {
	spec := &adoption.Workload.Spec
	spec.Rollout = new(ptr.Deref(spec.Rollout, v1alpha1.Rollout{}))
	spec.Rollout.CanarySeconds = new(int32(0))
}

func run(ctx context.Context, steps []adopt.Step) error {
	for _, step := range steps {
		if err := step.Run(ctx); err != nil {
			return fmt.Errorf("%s: %w", step.Title, err)
		}
	}
	return nil
}

func (f fixture) podstead(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(f.t.Context(), 2*cluster.Timeout)
	defer cancel()
	return cluster.Output(f.Cluster.Command(ctx, cluster.Binary(f.t), append(args, "-n", f.Name)...))
}

// identity is all that an adoption must not change.
func (f fixture) identity() map[string]string {
	f.t.Helper()
	facts := map[string]string{}
	for _, name := range pods {
		pod, claim := f.AwaitPod(name, cluster.Ready), &corev1.PersistentVolumeClaim{}
		f.check(f.Get(f.t.Context(), "data-"+name, claim))
		maps.DeleteFunc(pod.Labels, func(key, _ string) bool {
			return strings.HasPrefix(key, v1alpha1.Prefix) || key == appsv1.StatefulSetRevisionLabel
		})
		facts[name+" labels"] = fmt.Sprint(pod.Labels)
		facts[name+" host"] = pod.Spec.Hostname + "." + pod.Spec.Subdomain
		facts[name+" claim"] = fmt.Sprint(claim.UID, claim.Spec.VolumeName, claim.DeletionTimestamp)
		facts[name+" data"] = f.Exec(name, pod.Spec.Containers[0].Name, "sh", "-c", "sha256sum /data/private/rows && stat -c '%a %u %g' /data/private /data/private/rows")
	}
	for _, name := range []string{"db", "peers", "public"} {
		service := &corev1.Service{}
		f.check(f.Get(f.t.Context(), name, service))
		facts["Service "+name] = fmt.Sprint(service.UID, service.Spec.ClusterIP, service.Spec.Ports[0].Port)
		if name == "public" {
			facts["selector"] = fmt.Sprint(service.Spec.Selector)
		}
	}
	return facts
}

// watchReady fails the test if two pods are ever down at once.
func (f fixture) watchReady() (stop func()) {
	var list corev1.PodList
	f.check(f.Client().List(f.t.Context(), &list))
	watcher, err := f.Cluster.Kube.CoreV1().Pods(f.Name).Watch(f.t.Context(), metav1.ListOptions{ResourceVersion: list.ResourceVersion})
	f.check(err)
	done := make(chan struct{})
	go func() {
		defer close(done)
		down := sets.New[string]()
		for event := range watcher.ResultChan() {
			if pod, ok := event.Object.(*corev1.Pod); ok && slices.Contains(pods, pod.Name) {
				if down.Delete(pod.Name); cluster.Ready(pod) != nil || pod.Labels[v1alpha1.LabelRouted] == "false" {
					down.Insert(pod.Name)
				}
				if len(down) > 1 {
					f.t.Errorf("%v are down together", sets.List(down))
					return
				}
			}
		}
	}()
	stop = func() { watcher.Stop(); <-done }
	f.t.Cleanup(stop)
	return stop
}

// adoptUnderTraffic checks all that must hold of an adoption, however it is run.
func (f fixture) adoptUnderTraffic(adopt func()) {
	f.t.Helper()
	before := f.identity()
	main, public, stopWatching := f.Traffic("db", 80, "/version"), f.Traffic("public", 80, "/version"), f.watchReady()
	adopt()
	stopWatching()
	f.WantNoFailure(main)
	f.WantNoFailure(public)
	if diff := cmp.Diff(before, f.identity()); diff != "" {
		f.t.Errorf("(-before +after)\n%s", diff)
	}

	workload := f.AwaitWorkload("db")
	if retention := workload.Spec.VolumeRetention; retention == nil || retention.WhenDeleted != v1alpha1.Delete || retention.WhenScaled != v1alpha1.Delete {
		f.t.Errorf("volumeRetention is %v, not the StatefulSet's", retention)
	}
	for _, name := range pods {
		if pod := f.AwaitPod(name, cluster.Ready); !metav1.IsControlledBy(pod, workload) || pod.Spec.Containers[0].Name != v1alpha1.MainContainer {
			f.t.Errorf("%s was not made by the Workload", name)
		}
	}
	var budgets policyv1.PodDisruptionBudgetList
	if f.check(f.Client().List(f.t.Context(), &budgets)); len(budgets.Items) != 1 || !metav1.IsControlledBy(&budgets.Items[0], workload) {
		f.t.Errorf("the budgets are %v", budgets.Items)
	}
	for name, object := range map[string]client.Object{"db": &appsv1.StatefulSet{}, "db.podstead-adoption": &corev1.ConfigMap{}} {
		if err := f.Get(f.t.Context(), name, object); !apierrors.IsNotFound(err) {
			f.t.Errorf("%T %s is left: %v", object, name, err)
		}
	}
}

func TestAdoptionLosesNeitherAByteNorARequest(t *testing.T) {
	f := start(t, "db", "maxUnavailable: 1")
	if out, err := f.podstead("drift"); err == nil || strings.Count(out, "W_UNDECLARED_CONTAINER") != len(pods) {
		t.Errorf("before the adoption, drift gives %v: %s", err, out)
	}
	out, err := f.podstead("adopt", "statefulset/db", "--dry-run")
	if f.check(err); !strings.Contains(out, "kind: Workload") || f.AwaitPod("db-0", cluster.Ready).Labels[v1alpha1.LabelWorkload] != "" {
		t.Errorf("the dry run changed a pod, or printed no Workload: %s", out)
	}

	f.adoptUnderTraffic(func() {
		_, err := f.podstead("adopt", "statefulset/db")
		f.check(err)
	})
	for _, args := range [][]string{{"adopt", "sts/db"}, {"drift"}} {
		_, err := f.podstead(args...)
		f.check(err)
	}
	if _, err := f.podstead("adopt", "sts/db", "--undo"); err == nil || !strings.Contains(err.Error(), "the adoption has ended") {
		t.Errorf("an undo after the end gives %v", err)
	}
}

var errInterrupted = errors.New("interrupted")

// crashingClient dies at the first write that none before it has made, before it learns the result. It then writes no more.
type crashingClient struct {
	client.Client
	made sets.Set[string]
	dead bool
}

func (c *crashingClient) write(what string, object client.Object, dryRun []string, send func() error) error {
	if c.dead {
		return errInterrupted
	}
	what = fmt.Sprintf("%T %s %s", object, object.GetName(), what)
	if err := send(); err != nil || len(dryRun) > 0 || c.made.Has(what) {
		return err
	}
	c.made.Insert(what)
	c.dead = true
	return errInterrupted
}

func (c *crashingClient) Create(ctx context.Context, object client.Object, options ...client.CreateOption) error {
	dryRun := new(client.CreateOptions).ApplyOptions(options).DryRun
	return c.write("create", object, dryRun, func() error { return c.Client.Create(ctx, object, options...) })
}

func (c *crashingClient) Patch(ctx context.Context, object client.Object, patch client.Patch, options ...client.PatchOption) error {
	return c.write(object.GetResourceVersion(), object, nil, func() error { return c.Client.Patch(ctx, object, patch, options...) })
}

func (c *crashingClient) Delete(ctx context.Context, object client.Object, options ...client.DeleteOption) error {
	dryRun := new(client.DeleteOptions).ApplyOptions(options).DryRun
	return c.write("delete", object, dryRun, func() error { return c.Client.Delete(ctx, object, options...) })
}

func (c *crashingClient) Status() client.SubResourceWriter {
	return crashingStatus{c.Client.Status(), c}
}

type crashingStatus struct {
	client.SubResourceWriter
	client *crashingClient
}

func (c crashingStatus) Patch(ctx context.Context, object client.Object, patch client.Patch, options ...client.SubResourcePatchOption) error {
	return c.client.write(object.GetResourceVersion(), object, nil, func() error { return c.SubResourceWriter.Patch(ctx, object, patch, options...) })
}

// crashAtEveryWrite repeats an attempt until that says that there is nothing left to do.
func (f fixture) crashAtEveryWrite(finished error, attempt func(context.Context, client.Client) error) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), 2*cluster.Timeout)
	defer cancel()
	made, err := sets.New[string](), errInterrupted
	for errors.Is(err, errInterrupted) {
		err = attempt(ctx, &crashingClient{Client: f.Cluster.Client, made: made})
		f.t.Log(err)
	}
	// There is a write for each pod and each claim at the least.
	if !errors.Is(err, finished) || len(made) < 2*len(pods) {
		f.t.Fatalf("after %d interruptions: %v", len(made), err)
	}
}

func TestAdoptionGoesOnAfterACrashAtEveryWrite(t *testing.T) {
	f := start(t, "quorum", "minAvailable: 2")
	f.adoptUnderTraffic(func() {
		f.crashAtEveryWrite(adopt.ErrAdopted, func(ctx context.Context, crashing client.Client) error {
			adoption, err := adopt.Prepare(ctx, crashing, f.key(), false)
			if err != nil {
				return err
			}
			skipCanary(adoption)
			return run(ctx, adoption.Steps())
		})
	})
	var workloads v1alpha1.WorkloadList
	if f.check(f.Client().List(t.Context(), &workloads)); len(workloads.Items) != 1 {
		t.Errorf("the Workloads are %v", workloads.Items)
	}
}

func TestUnderOnDeleteNoPodIsReplacedUnasked(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	f := fixture{c.Namespace(t), t}
	f.Apply(`---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: safe}, spec: {
		ordinals: {start: 5}, updateStrategy: {type: OnDelete}, selector: {matchLabels: {app: safe}},
		template: {metadata: {labels: {app: safe}}, spec: {containers: [{name: safe, image: %q, command: %s}]}}}}`, c.Busybox(t, "1"), cluster.Idle)
	before := f.AwaitPod("safe-5", cluster.Ready)
	_, err := f.podstead("adopt", "statefulset/safe")
	f.check(err)
	if after := f.AwaitPod("safe-5", cluster.Ready); after.UID != before.UID || metav1.GetControllerOf(after).Kind != v1alpha1.WorkloadKind.Kind {
		t.Errorf("the pod was replaced, or is not the Workload's: %v", after.ObjectMeta)
	}
	f.Delete("safe-5", &corev1.Pod{})
	f.AwaitWorkload("safe")
	f.AwaitPods("safe-5")
}
