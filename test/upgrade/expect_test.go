package upgrade

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// wantResumed checks that the new build waits where the old one did, and then does only what was left.
func (f *fixture) wantResumed(atStop map[string]string) {
	f.awaitOperator()
	f.Cluster.Consistently(f.t, "every change being halfway", 5*time.Second, f.halfway)
	f.wantKept("while the changes were blocked", atStop, func(string) bool { return true })

	f.unblock()
	f.Eventually("every change to finish", f.finished)
	changed := map[string]bool{}
	for _, w := range workloads {
		for i := range w.replicas {
			pod := w.instance(i)
			f.check(f.hasStarted(f.t.Context(), w, pod, w.secondStart != ""))
			changed["main of "+pod], changed["side of "+pod], changed["Pod "+pod] = w.secondStart != "", w.replacesPods, w.replacesPods
			changed["certificate of "+pod] = w.replacesPods || w.name == "new-authority"
		}
	}
	f.wantKept("since the start", f.atRest, func(key string) bool { return !changed[key] })
}

// wantRestored checks a cluster from the old build's snapshot, in which every container has had to start again.
func (f *fixture) wantRestored(atStop map[string]string) {
	f.awaitOperator()
	f.endDrain()
	f.Eventually("every change to finish after the restore", f.finished)
	f.wantKept("by the restore", atStop, func(key string) bool {
		return !strings.HasPrefix(key, "Pod ") && !strings.Contains(key, " of ")
	})
}

// halfway says what is not as the old release should leave it: each change begun, and none finished.
func (f *fixture) halfway(ctx context.Context) error {
	for _, w := range workloads {
		for i := range w.replicas {
			name, restarted := w.instance(i), i >= w.replicas-w.restarted
			var pod corev1.Pod
			if err := errors.Join(f.Get(ctx, name, &pod), f.hasStarted(ctx, w, name, restarted)); err != nil {
				return err
			}
			mainReady := !restarted || name != w.blocked
			if got := cluster.ContainerStatus(&pod, "main"); got.Ready != mainReady || got.State.Running == nil {
				return fmt.Errorf("main of %s is ready: %v, in the state %v", name, got.Ready, &got.State)
			}
			if err := cluster.Ready(&pod); (err == nil) != (mainReady && name != drained) {
				return fmt.Errorf("%s has the conditions %v", name, pod.Status.Conditions)
			}
		}
	}
	for pod, roots := range map[string]int{"new-authority-0": 1, "new-authority-1": 2} {
		loaded, err := f.loadedCertificates(ctx, pod)
		if err != nil {
			return err
		}
		if len(loaded)-1 != roots {
			return fmt.Errorf("%s has loaded %d roots, not %d", pod, len(loaded)-1, roots)
		}
	}
	return f.classIsRotating(ctx, true)
}

// finished says what has yet to reach an instance, or which data is lost.
func (f *fixture) finished(ctx context.Context) error {
	if err := f.classIsRotating(ctx, false); err != nil {
		return err
	}
	for _, w := range workloads {
		var got v1alpha1.Workload
		if err := f.Get(ctx, w.name, &got); err != nil {
			return err
		}
		conditions := got.Status.Conditions
		if got.Status.ObservedGeneration != got.Generation || !meta.IsStatusConditionTrue(conditions, v1alpha1.ConditionReady) ||
			!meta.IsStatusConditionFalse(conditions, v1alpha1.ConditionReconciling) || !meta.IsStatusConditionFalse(conditions, v1alpha1.ConditionDegraded) {
			return fmt.Errorf("%s says %v", w.name, conditions)
		}
	}
	for _, w := range workloads {
		for i := range w.replicas {
			if err := f.isUpToDate(ctx, w, w.instance(i)); err != nil {
				return fmt.Errorf("%s: %w", w.instance(i), err)
			}
		}
	}
	return nil
}

func (f *fixture) isUpToDate(ctx context.Context, w workload, name string) error {
	var pod corev1.Pod
	if err := f.Get(ctx, name, &pod); err != nil {
		return err
	}
	if value, err := cluster.Fetch(ctx, pod.Status.PodIP, 8080, "/value"); err != nil || value != name {
		return errors.Join(fmt.Errorf("its volume holds %q", value), err)
	}
	want := w.secondStart
	if want == "" {
		want = firstStart
	}
	if starts, err := cluster.Fetch(ctx, pod.Status.PodIP, 8080, "/main"); err != nil || !strings.HasSuffix(starts, want+"\n") {
		return errors.Join(fmt.Errorf("main has started with %q", starts), err)
	}
	loaded, err := f.loadedCertificates(ctx, name)
	if err != nil {
		return err
	}
	if len(loaded) != 2 || bytes.Equal(loaded[1].Raw, f.oldAuthority) {
		return errors.New("it still trusts the old authority")
	}
	return errors.Join(loaded[0].CheckSignatureFrom(loaded[1]), cluster.Ready(&pod))
}

// hasStarted compares an instance's own notes of its starts with one start, or with that and the change's.
func (f *fixture) hasStarted(ctx context.Context, w workload, pod string, twice bool) error {
	want := []string{firstStart, "started"}
	if twice {
		want = slices.Insert(want, 1, w.secondStart)
	}
	if twice && w.replacesPods {
		want = append(want, "started")
	}
	notes, err := f.TryExec(ctx, pod, "side", "cat", "/data/main", "/data/side")
	if got := strings.Split(notes, "\n"); err == nil && !slices.Equal(got, want) {
		return fmt.Errorf("%s has noted the starts %q, not %q", pod, got, want)
	}
	return err
}

// loadedCertificates returns what main read at its start or last reload: its certificate, and then its roots.
func (f *fixture) loadedCertificates(ctx context.Context, pod string) ([]*x509.Certificate, error) {
	text, err := f.TryExec(ctx, pod, "side", "cat", "/data/loaded")
	if err != nil {
		return nil, err
	}
	return certutil.ParseCertsPEM([]byte(text))
}

func (f *fixture) classIsRotating(ctx context.Context, want bool) error {
	var class v1alpha1.SecretClass
	if err := f.Cluster.Client.Get(ctx, client.ObjectKey{Name: "new-authority"}, &class); err != nil {
		return err
	}
	if meta.IsStatusConditionTrue(class.Status.Conditions, v1alpha1.ConditionRotating) != want {
		return fmt.Errorf("the class says %v", class.Status.Conditions)
	}
	return nil
}

// inventory identifies each object, each run of a container, and each certificate.
func (f *fixture) inventory() map[string]string {
	f.t.Helper()
	found := map[string]string{}
	for kind, version := range map[string]string{
		"Workload": "podstead.dev/v1alpha1", "ControllerRevision": "apps/v1", "PodDisruptionBudget": "policy/v1",
		"Pod": "v1", "Service": "v1", "PersistentVolumeClaim": "v1",
	} {
		list := metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: version, Kind: kind + "List"}}
		f.check(f.Cluster.Client.List(f.t.Context(), &list, client.InNamespace(f.Name)))
		if len(list.Items) < len(workloads) {
			f.t.Fatalf("there are only %d of the kind %s", len(list.Items), kind)
		}
		for _, object := range list.Items {
			found[kind+" "+object.Name] = string(object.UID)
		}
	}
	var pods corev1.PodList
	f.check(f.Client().List(f.t.Context(), &pods))
	for _, pod := range pods.Items {
		for _, container := range []string{"main", "side"} {
			found[container+" of "+pod.Name] = cluster.ContainerStatus(&pod, container).ContainerID
		}
		var secret corev1.Secret
		f.check(f.Get(f.t.Context(), pod.Name+".main.tls", &secret))
		found["certificate of "+pod.Name] = fmt.Sprintf("%x", sha256.Sum256(secret.Data[corev1.TLSCertKey]))
	}
	return found
}

// wantKept checks that the chosen entries of an earlier inventory are as they were.
func (f *fixture) wantKept(when string, before map[string]string, chosen func(key string) bool) {
	f.t.Helper()
	want, got := maps.Clone(before), f.inventory()
	maps.DeleteFunc(want, func(key, _ string) bool { return !chosen(key) })
	maps.DeleteFunc(got, func(key, _ string) bool { _, wanted := want[key]; return !wanted })
	if diff := cmp.Diff(want, got); diff != "" {
		f.t.Fatalf("something was deleted, restarted or issued again %s (-before +after):\n%s", when, diff)
	}
}
