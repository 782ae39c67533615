package storage_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/internal/node/storage"
	"github.com/podstead/podstead/internal/node/storage/loopfile"
	"github.com/podstead/podstead/test/framework/cluster"
)

func TestMain(m *testing.M) { cluster.Main(m) }

const user = "provisioner-under-test"

var controlPlane struct {
	once sync.Once
	*cluster.Cluster
}

// fixture is a provisioner with no permissions but Rules, for a node that is named like the test's namespace.
type fixture struct {
	*cluster.Namespace
	t    *testing.T
	dir  string
	stop func()
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	controlPlane.once.Do(func() {
		s := cluster.NewStandalone(t)
		s.Up(t, "--no-node")
		for _, object := range []client.Object{
			storage.Class(),
			&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: user}, Rules: storage.Rules()},
			&rbacv1.ClusterRoleBinding{
				ObjectMeta: metav1.ObjectMeta{Name: user},
				RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: user},
				Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user}},
			},
		} {
			check(t, client.IgnoreAlreadyExists(s.Client.Create(t.Context(), object)))
		}
		controlPlane.Cluster = s.Cluster
	})
	if controlPlane.Cluster == nil {
		t.Fatal("the control plane did not start")
	}
	f := &fixture{Namespace: controlPlane.Namespace(t), t: t, dir: filepath.Join(t.TempDir(), "a b,c:d")}
	t.Cleanup(func() { check(t, loopfile.UnmountAll(f.dir)) })
	check(t, controlPlane.Client.Create(t.Context(), &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: f.Name, Labels: map[string]string{corev1.LabelHostname: "host-" + f.Name}},
		Status:     corev1.NodeStatus{Capacity: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("10")}},
	}))
	return f
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// run starts the provisioner. before, if set, precedes each of its requests and may fail it.
func (f *fixture) run(before func(*http.Request) error) {
	config := rest.CopyConfig(controlPlane.REST)
	config.Impersonate.UserName = user
	if before != nil {
		config.Wrap(func(next http.RoundTripper) http.RoundTripper {
			return transportFunc(func(r *http.Request) (*http.Response, error) {
				if err := before(r); err != nil {
					return nil, err
				}
				return next.RoundTrip(r)
			})
		})
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() {
		done <- storage.Run(ctx, storage.Config{Client: kubernetes.NewForConfigOrDie(config), NodeName: f.Name, Dir: f.dir})
	}()
	f.stop = sync.OnceFunc(func() {
		cancel()
		check(f.t, <-done)
	})
	f.t.Cleanup(f.stop)
}

// claim applies a claim for which the scheduler has chosen this node.
func (f *fixture) claim(name, size, more string) {
	f.t.Helper()
	f.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s, annotations: {volume.kubernetes.io/selected-node: %s}},
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}, %s}}`, name, f.Name, size, more)
}

// bound waits for a claim to have a size, writes to it, and returns its volume and the file.
func (f *fixture) bound(name, size string) (*corev1.PersistentVolume, string) {
	f.t.Helper()
	var claim corev1.PersistentVolumeClaim
	f.Eventually("claim "+name+" to have "+size, func(ctx context.Context) error {
		if err := f.Get(ctx, name, &claim); err != nil || claim.Status.Capacity.Storage().String() != size {
			return errors.Join(err, fmt.Errorf("its status is %+v", claim.Status))
		}
		return nil
	})
	var pv corev1.PersistentVolume
	check(f.t, f.Cluster.Client.Get(f.t.Context(), client.ObjectKey{Name: claim.Spec.VolumeName}, &pv))
	file := filepath.Join(pv.Spec.Local.Path, "file")
	if storage.BackendOf(&pv) == storage.File {
		check(f.t, loopfile.Mount(f.t.Context(), pv.Spec.Local.Path))
	}
	check(f.t, os.WriteFile(file, nil, 0o600))
	return &pv, file
}

func (f *fixture) retain(pv *corev1.PersistentVolume) error {
	return f.Cluster.Client.Patch(f.t.Context(), pv.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(`{"spec": {"persistentVolumeReclaimPolicy": "Retain"}}`)))
}

func (f *fixture) awaitGone(pv *corev1.PersistentVolume) {
	f.t.Helper()
	f.Eventually("the volume to go", func(ctx context.Context) error {
		var now corev1.PersistentVolume
		if err := f.Cluster.Client.Get(ctx, client.ObjectKeyFromObject(pv), &now); !apierrors.IsNotFound(err) {
			return errors.Join(err, fmt.Errorf("it is %s with finalizers %v", now.Status.Phase, now.Finalizers))
		}
		return nil
	})
}

func (f *fixture) awaitEvent(object, text string) {
	f.t.Helper()
	f.Eventually("an event that says "+text, func(ctx context.Context) error {
		events, err := f.Cluster.Kube.CoreV1().Events("").List(ctx, metav1.ListOptions{FieldSelector: "involvedObject.name=" + object})
		if err != nil {
			return err
		}
		for _, event := range events.Items {
			if strings.Contains(event.Message, text) {
				return nil
			}
		}
		return fmt.Errorf("none of %d does", len(events.Items))
	})
}

func wantExists(t *testing.T, path string, want bool) {
	t.Helper()
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) == want {
		t.Errorf("%s: %v; should exist: %t", path, err, want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAClaimIsProvisionedExpandedAndErased(t *testing.T) {
	f := newFixture(t)
	f.run(nil)
	f.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 256Mi}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {nodeSelector: {kubernetes.io/hostname: host-%s}, tolerations: [{operator: Exists}], terminationGracePeriodSeconds: 0,
  containers: [{name: main, image: none}], volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}`, f.Name)
	pv, file := f.bound("data", "256Mi")
	f.Eventually("the scheduler to accept the volume", func(ctx context.Context) error {
		var pod corev1.Pod
		if err := f.Get(ctx, "p", &pod); err != nil || pod.Spec.NodeName != f.Name {
			return errors.Join(err, errors.New("the pod is not on the node"))
		}
		return nil
	})
	if info, err := os.Stat(filepath.Dir(file)); err != nil || info.Mode().Perm() != 0o777 {
		t.Errorf("the directory is %v, %v", info, err)
	}

	f.claim("data", "300Mi", "")
	if pv, _ := f.bound("data", "300Mi"); pv.Spec.Capacity.Storage().String() != "300Mi" {
		t.Errorf("the volume has %v", pv.Spec.Capacity.Storage())
	}

	f.Delete("p", &corev1.Pod{})
	f.Delete("data", &corev1.PersistentVolumeClaim{})
	f.awaitGone(pv)
	wantExists(t, filepath.Dir(file), false)
}

func TestAVolumeDeletedBeforeItsClaimWaitsForIt(t *testing.T) {
	f := newFixture(t)
	f.run(nil)
	f.claim("data", "1Mi", "")
	pv, file := f.bound("data", "1Mi")
	check(t, f.Cluster.Client.Delete(t.Context(), pv))
	f.claim("later", "1Mi", "")
	f.bound("later", "1Mi")
	wantExists(t, file, true)

	f.stop()
	f.Delete("data", &corev1.PersistentVolumeClaim{})
	f.run(nil)
	f.awaitGone(pv)
	wantExists(t, filepath.Dir(file), false)
}

func TestALastMomentRetainKeepsTheData(t *testing.T) {
	f := newFixture(t)
	f.run(nil)
	f.claim("data", "1Mi", "")
	pv, file := f.bound("data", "1Mi")
	f.stop()
	retained := make(chan error, 100)
	f.run(func(r *http.Request) error {
		if r.Method == http.MethodDelete {
			retained <- f.retain(pv)
		}
		return nil
	})
	f.Delete("data", &corev1.PersistentVolumeClaim{})
	f.Eventually("the provisioner to try a delete", func(context.Context) error {
		if len(retained) == 0 {
			return errors.New("it has not")
		}
		return <-retained
	})
	f.claim("later", "1Mi", "")
	f.bound("later", "1Mi")
	if check(t, f.Cluster.Client.Get(t.Context(), client.ObjectKeyFromObject(pv), pv)); pv.DeletionTimestamp != nil {
		t.Error("the retained volume is being deleted")
	}
	check(t, f.Cluster.Client.Delete(t.Context(), pv))
	f.awaitGone(pv)
	wantExists(t, file, true)
}

func TestOtherPeoplesDataIsNotErased(t *testing.T) {
	f := newFixture(t)
	f.run(nil)
	f.claim("data", "1Mi", "")
	pv, file := f.bound("data", "1Mi")
	theirs, inside := t.TempDir(), filepath.Join(filepath.Dir(file), "mounted")
	check(t, errors.Join(os.WriteFile(theirs+"/file", nil, 0o600), os.Mkdir(inside, 0o700), unix.Mount(theirs, inside, "", unix.MS_BIND, "")))

	f.Apply(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: %[1]s, annotations: {pv.kubernetes.io/provisioned-by: %[2]s, podstead.dev/node: %[1]s}},
  spec: {local: {path: %[3]q}, capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], persistentVolumeReclaimPolicy: Delete, claimRef: {namespace: %[1]s, name: gone, uid: gone},
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: any, operator: Exists}]}]}}}}`, f.Name, storage.Provisioner, theirs)
	f.awaitEvent(f.Name, "its data is left alone")

	f.Delete("data", &corev1.PersistentVolumeClaim{})
	f.awaitEvent(pv.Name, "busy")
	check(t, unix.Unmount(inside, 0))
	f.awaitGone(pv)
	wantExists(t, theirs+"/file", true)
}

func TestAnInterruptedProvisioningIsFinishedOrSwept(t *testing.T) {
	f := newFixture(t)
	f.run(func(r *http.Request) error {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/persistentvolumes") {
			return errors.New("cut off")
		}
		return nil
	})
	for _, name := range []string{"finished", "abandoned"} {
		f.claim(name, "1Mi", "")
		f.awaitEvent(name, "cut off")
	}
	f.stop()
	var abandoned corev1.PersistentVolumeClaim
	check(t, f.Get(t.Context(), "abandoned", &abandoned))
	f.Delete("abandoned", &corev1.PersistentVolumeClaim{})
	used := filepath.Join(f.dir, "pvc-used")
	check(t, errors.Join(loopfile.Create(t.Context(), used, 1), loopfile.Mount(t.Context(), used), loopfile.UnmountAll(f.dir)))
	retained := filepath.Join(f.dir, "pvc-retained", "data")
	check(t, os.MkdirAll(retained, 0o700))
	wantExists(t, filepath.Join(f.dir, storage.VolumeName(&abandoned)), true)

	f.run(nil)
	f.bound("finished", "1Mi")
	wantExists(t, filepath.Join(f.dir, storage.VolumeName(&abandoned)), false)
	wantExists(t, retained, true)
	wantExists(t, filepath.Join(used, loopfile.FileName), true)
}

func TestWhatAVolumeCannotBeIsRefused(t *testing.T) {
	f := newFixture(t)
	f.run(nil)
	f.Apply(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: tuned}, provisioner: %s, parameters: {iops: "9"}}`, storage.Provisioner)
	for name, c := range map[string]struct{ spec, want string }{
		"block":    {"volumeMode: Block", "spec.volumeMode"},
		"clone":    {"dataSource: {kind: PersistentVolumeClaim, name: other}", "spec.dataSource"},
		"selector": {"selector: {matchLabels: {a: b}}", "spec.selector"},
		"tuned":    {"storageClassName: tuned", "parameters"},
	} {
		f.claim(name, "1Mi", c.spec)
		f.awaitEvent(name, c.want)
	}
	if dirs, err := os.ReadDir(f.dir); err != nil || len(dirs) > 0 {
		t.Errorf("directories: %v, %v", dirs, err)
	}
}
