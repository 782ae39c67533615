// Package chart follows one installation on stock Kubernetes, from `helm install` to `helm uninstall`,
// and then installs without Helm.
package chart

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

func TestMain(m *testing.M) {
	if !cluster.IsStock() {
		fmt.Println("These tests are part of `make test-stock`.")
		return
	}
	cluster.Main(m, cluster.CLI)
}

// installation is the cluster, and a namespace with a Workload from the chart's values, listed, and one applied by hand, store.
type installation struct {
	*cluster.Cluster
	namespace string
}

func TestInstallation(t *testing.T) {
	c := cluster.StartStock(t)
	i := installation{c, c.Namespace(t).Name}
	for _, step := range []struct {
		name string
		run  func(*testing.T, *cluster.Namespace)
	}{
		{"a first install makes the listed Workloads", i.install},
		{"only restricted pods are admitted beside the operator", i.podSecurity},
		{"each role can do what it must and no more", i.roles},
		{"the Service leads to every metric that an alert uses", i.metrics},
		{"killing the leader in mid-rollout loses nothing", i.killLeader},
		{"an upgrade restarts no Workload's container", i.upgrade},
		{"an uninstall deletes no data and a reinstall adopts it", i.uninstall},
		{"manifests installs a working operator", i.manifests},
	} {
		if !t.Run(step.name, func(t *testing.T) { step.run(t, c.ExistingNamespace(t, i.namespace)) }) {
			return
		}
	}
}

// values lists a Workload with further fields in its spec.
func (i installation) values(t *testing.T, fields string) string {
	path := filepath.Join(t.TempDir(), "values.yaml")
	check(t, os.WriteFile(path, fmt.Appendf(nil, `
workloads:
  - name: listed
    namespace: %s
    spec:
      image: %s
      command: %s
      memory: 32Mi
      cpu: 1m
      hardening: {user: 1000}
      volumes: [{name: data, size: 16Mi, mountPath: /data}]
      volumeRetention: {whenDeleted: Delete}
      %s
`, i.namespace, i.Busybox(t, "1"), cluster.Idle, fields), 0o600))
	return "--values=" + path
}

func (i installation) install(t *testing.T, ns *cluster.Namespace) {
	i.InstallChart(t, i.values(t, "rollout: {progressDeadlineSeconds: 999}"))
	ns.Apply(`
apiVersion: podstead.dev/v1alpha1
kind: SecretClass
metadata: {name: internal}
spec: {allowedNamespaces: {}, autoTls: {ca: {secretName: authority, autoGenerate: true}}}`)
	i.applyStore(t, ns, "1")
	ns.AwaitWorkload("listed")
	ns.AwaitWorkload("store")

	var release corev1.Secret
	check(t, i.system(t).Get(t.Context(), "sh.helm.release.v1.podstead.v1", &release))
	size := len(release.Data["release"])
	t.Logf("the release takes %d KiB", size>>10)
	if size == 0 || size > corev1.MaxSecretSize/2 {
		t.Error("it must leave half of its Secret for users' Workloads")
	}
}

func (i installation) upgrade(t *testing.T, ns *cluster.Namespace) {
	// The next version of the chart has a change in a CRD.
	next := t.TempDir()
	check(t, os.CopyFS(next, os.DirFS(cluster.Chart(t))))
	file := filepath.Join(next, "generated", "podstead.dev_workloads.yaml")
	text, err := os.ReadFile(file)
	check(t, err)
	check(t, os.WriteFile(file, []byte(strings.Replace(string(text), "    - pw\n", "    - pw\n    - next\n", 1)), 0o600))

	before, image := i.inventory(t), i.OperatorImage(t, "2")
	i.Helm(t, "upgrade", "podstead", next, "--wait", cluster.ImageValues(t, image), i.values(t, "rollout: {minReadySeconds: 1}"))
	i.awaitOperators(t, image, image)
	i.awaitReconciled(t, ns)
	i.expectInventory(t, before)

	if names := i.shortNames(t); !slices.Contains(names, "next") {
		t.Errorf("the CRD was not upgraded: its short names are %v", names)
	}
	listed := ns.AwaitWorkload("listed")
	if diff := cmp.Diff(&v1alpha1.Rollout{MinReadySeconds: 1}, listed.Spec.Rollout); diff != "" {
		t.Errorf("the listed Workload does not follow its values:\n%s", diff)
	}
	if listed.Annotations["helm.sh/hook"] != "" {
		t.Errorf("it is still a hook: %v", listed.Annotations)
	}
}

func (i installation) uninstall(t *testing.T, ns *cluster.Namespace) {
	before := i.inventory(t)
	i.Helm(t, "uninstall", "podstead", "--wait")
	i.awaitOperators(t)
	i.expectInventory(t, before)

	// No replica is needed to see what Helm does.
	i.Helm(t, "install", "podstead", cluster.Chart(t), "--set=replicas=0", i.values(t, "rollout: {minReadySeconds: 2}"))
	var listed v1alpha1.Workload
	check(t, ns.Get(t.Context(), "listed", &listed))
	if names := i.shortNames(t); slices.Contains(names, "next") || listed.Spec.Rollout.MinReadySeconds != 2 {
		t.Errorf("the reinstall left the short names %v and %+v", names, listed.Spec.Rollout)
	}
	// This takes the Workload off the list.
	i.Helm(t, "upgrade", "podstead", cluster.Chart(t), "--set=replicas=0", "--set=crds.install=false")
	i.Helm(t, "uninstall", "podstead", "--wait")
	i.expectInventory(t, before)
}

func (i installation) manifests(t *testing.T, ns *cluster.Namespace) {
	before, image := i.inventory(t), i.OperatorImage(t, "1")
	printed := i.Run(t, cluster.Binary(t), "manifests", "--image="+image)
	kubectl := func(args ...string) {
		cmd := i.Command(t.Context(), cluster.Stock(t, "kubectl"), append(args, "-f", "-")...)
		cmd.Stdin = strings.NewReader(printed)
		_, err := cluster.Output(cmd)
		check(t, err)
	}
	kubectl("apply")
	i.awaitOperators(t, image, image)
	i.awaitReconciled(t, ns)
	i.ExistingNamespace(t, "default").ApplyStore("fresh", 1)

	kubectl("delete", "-l", "app.kubernetes.io/name=podstead-operator")
	if err := i.system(t).Get(t.Context(), "podstead-operator", &appsv1.Deployment{}); err == nil {
		t.Error("the operator was not removed")
	}
	i.expectInventory(t, before)
}

func (i installation) system(t *testing.T) *cluster.Namespace {
	return i.ExistingNamespace(t, cluster.OperatorNamespace)
}

// awaitOperators waits until the operator's pods are ready, and have exactly these images.
func (i installation) awaitOperators(t *testing.T, want ...string) {
	t.Helper()
	i.Eventually(t, fmt.Sprint("the operators to be ", want), func(ctx context.Context) error {
		var pods corev1.PodList
		err := i.system(t).Client().List(ctx, &pods)
		var got []string
		for _, pod := range pods.Items {
			got, err = append(got, pod.Spec.Containers[0].Image), errors.Join(err, cluster.Ready(&pod))
		}
		if !slices.Equal(got, want) {
			return fmt.Errorf("they are %v", got)
		}
		return err
	})
}

// awaitReconciled returns once the present leader has found nothing left to do for either Workload.
func (i installation) awaitReconciled(t *testing.T, ns *cluster.Namespace) {
	t.Helper()
	for _, name := range []string{"listed", "store"} {
		i.awaitObserved(t, ns, name)
		ns.AwaitWorkload(name)
	}
}

// awaitObserved returns once an operator has looked at a Workload anew. It changes a field that disturbs nothing.
func (i installation) awaitObserved(t *testing.T, ns *cluster.Namespace, name string) {
	t.Helper()
	workload := new(v1alpha1.Workload)
	check(t, ns.Get(t.Context(), name, workload))
	patch := fmt.Appendf(nil, `{"spec": {"offlineInstances": ["%s-%d"]}}`, name, 100+workload.Generation)
	check(t, ns.Client().Patch(t.Context(), workload, client.RawPatch(types.MergePatchType, patch)))
	ns.Eventually("the operator to see "+name, func(ctx context.Context) error {
		if err := ns.Get(ctx, name, workload); err != nil || workload.Status.ObservedGeneration == workload.Generation {
			return err
		}
		return fmt.Errorf("it has seen generation %d of %d", workload.Status.ObservedGeneration, workload.Generation)
	})
}

func (i installation) shortNames(t *testing.T) []string {
	t.Helper()
	var crd apiextensionsv1.CustomResourceDefinition
	check(t, i.Client.Get(t.Context(), client.ObjectKey{Name: "workloads.podstead.dev"}, &crd))
	return crd.Spec.Names.ShortNames
}

// inventory identifies each container, and each object that holds or guards data.
func (i installation) inventory(t *testing.T) map[string]string {
	t.Helper()
	found := map[string]string{}
	for _, where := range []struct{ apiVersion, kind, namespace string }{
		{"apiextensions.k8s.io/v1", "CustomResourceDefinition", ""},
		{"podstead.dev/v1alpha1", "SecretClass", ""},
		{"podstead.dev/v1alpha1", "Workload", i.namespace},
		{"v1", "PersistentVolumeClaim", i.namespace},
		{"v1", "Pod", i.namespace},
		{"v1", "Secret", cluster.OperatorNamespace},
	} {
		list := metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: where.apiVersion, Kind: where.kind + "List"}}
		check(t, i.Client.List(t.Context(), &list, client.InNamespace(where.namespace)))
		for _, object := range list.Items {
			if object.DeletionTimestamp == nil && object.Labels["owner"] != "helm" {
				found[where.kind+" "+object.Name] = string(object.UID)
			}
		}
	}
	var pods corev1.PodList
	check(t, i.Client.List(t.Context(), &pods, client.InNamespace(i.namespace)))
	for _, pod := range pods.Items {
		found["container of "+pod.Name] = cluster.ContainerStatus(&pod, "main").ContainerID
	}
	for _, name := range []string{"Workload listed", "PersistentVolumeClaim data-listed-0", "container of store-0", "Secret authority"} {
		if found[name] == "" {
			t.Fatalf("there is no %s in %v", name, found)
		}
	}
	return found
}

func (i installation) expectInventory(t *testing.T, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, i.inventory(t)); diff != "" {
		t.Fatalf("something was deleted or restarted (-before +after):\n%s", diff)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
