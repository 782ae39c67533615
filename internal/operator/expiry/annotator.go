package expiry

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	annotationConsumed = v1alpha1.Prefix + "consumed"
	// digestKeySecret keys the digests, so that one who can read a pod cannot test guesses of a password against them.
	digestKeySecret = "podstead-digest-key"
	digestKeyName   = "key"
)

var sourcesChanged = expiry.Key(v1alpha1.LabelRestartOnChange)

// consumed records, on the pod, the content that it started with. That is what makes a change
// count even if the operator was down for it, and the operator's own restart count for nothing.
type consumed struct {
	// Key identifies the key of the digests. Under another they say nothing.
	Key string `json:"key"`
	// Digests are by kind and name. That of a source which does not exist is empty.
	Digests map[string]string `json:"digests"`
}

type annotator struct {
	client    client.Client
	sources   *source.Store
	namespace string
	clock     clock.PassiveClock
}

func newAnnotator(cluster Cluster) *annotator {
	return &annotator{client: cluster.Client, sources: source.NewStore(cluster.Names, cluster.Live), namespace: cluster.Namespace, clock: cluster.Clock}
}

func (m *annotator) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	pod := &corev1.Pod{}
	if err := m.client.Get(ctx, request.NamespacedName, pod); err != nil || pod.DeletionTimestamp != nil || render.Ended(pod) {
		m.sources.Forget(request.NamespacedName)
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	now := m.clock.Now()
	view := m.sources.View(request.NamespacedName, now)
	defer view.Done()

	marked := pod.DeepCopy()
	if RestartsOnChange(pod) {
		current, err := m.observe(ctx, view, pod)
		if err != nil {
			return reconcile.Result{}, err
		}
		if err := judge(marked, current, now); err != nil {
			return reconcile.Result{}, err
		}
	} else {
		delete(marked.Annotations, annotationConsumed)
		delete(marked.Annotations, sourcesChanged)
	}
	if maps.Equal(marked.Annotations, pod.Annotations) {
		return reconcile.Result{}, nil
	}
	// The cache may hold only our annotations. With none left, the patch must not read as clearing them all.
	for _, each := range []*corev1.Pod{pod, marked} {
		metav1.SetMetaDataAnnotation(&each.ObjectMeta, "unchanged", "")
	}
	err := m.client.Patch(ctx, marked, client.MergeFromWithOptions(pod, client.MergeFromWithOptimisticLock{}))
	if apierrors.IsConflict(err) {
		return reconcile.Result{}, nil // the change that caused it brings another pass
	}
	return reconcile.Result{}, client.IgnoreNotFound(err)
}

// judge records what a pod has consumed, and annotates it if that has changed since it started.
func judge(pod *corev1.Pod, current consumed, now time.Time) error {
	var recorded consumed
	started := slices.ContainsFunc(slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses), func(s corev1.ContainerStatus) bool {
		return s.ContainerID != ""
	})
	if json.Unmarshal([]byte(pod.Annotations[annotationConsumed]), &recorded) != nil || recorded.Key != current.Key || !started {
		recorded = consumed{}
	}
	changed := false
	for name, digest := range current.Digests {
		if before, known := recorded.Digests[name]; known {
			// A pod whose source is gone could not start again.
			changed = changed || digest != before && digest != ""
			current.Digests[name] = before
		}
	}

	text, err := json.Marshal(current)
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, annotationConsumed, string(text))
	if !changed {
		delete(pod.Annotations, sourcesChanged)
	} else if pod.Annotations[sourcesChanged] == "" {
		pod.Annotations[sourcesChanged] = expiry.Format(now.Add(diff.QuietPeriod + time.Second))
	}
	return err
}

func (m *annotator) observe(ctx context.Context, view *source.View, pod *corev1.Pod) (consumed, error) {
	key, err := m.digestKey(ctx, view)
	if err != nil {
		return consumed{}, fmt.Errorf("keeping Secret %s/%s: %w", m.namespace, digestKeySecret, err)
	}
	current := consumed{Key: digest(key, "", nil, use{}), Digests: map[string]string{}}
	for ref, used := range usesOf(pod) {
		name := types.NamespacedName{Namespace: pod.Namespace, Name: ref.Name}
		seen, err := view.Metadata(ctx, ref.Kind, name)
		if err != nil {
			return consumed{}, err
		}
		if seen != nil && seen.Labels[v1alpha1.LabelIgnoreChanges] == "true" {
			continue
		}
		content, err := view.Content(ctx, ref.Kind, name)
		if err != nil {
			return consumed{}, err
		}
		id := string(ref.Kind) + "/" + ref.Name
		if current.Digests[id] = ""; content != nil {
			current.Digests[id] = digest(key, string(pod.UID)+id, content.Data, used)
		}
	}
	return current, nil
}

// digest is salted, so that two pods' digests do not show whether their secrets are the same.
func digest(key []byte, salt string, data map[string][]byte, used use) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(salt))
	for _, name := range slices.Sorted(maps.Keys(data)) {
		if used.everyKey || used.keys.Has(name) {
			mac.Write(fmt.Appendf(nil, "\n%s %d ", name, len(data[name])))
			mac.Write(data[name])
		}
	}
	return hex.EncodeToString(mac.Sum(nil)[:12])
}

func (m *annotator) digestKey(ctx context.Context, view *source.View) ([]byte, error) {
	name := types.NamespacedName{Namespace: m.namespace, Name: digestKeySecret}
	stored, err := view.Content(ctx, grant.SourceSecret, name)
	switch {
	case err != nil:
		return nil, err
	case stored == nil:
		key := []byte(rand.Text())
		return key, m.client.Create(ctx, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name}, Immutable: new(true), Data: map[string][]byte{digestKeyName: key},
		})
	case len(stored.Data[digestKeyName]) == 0:
		return nil, fmt.Errorf("it has no %s; delete it, and another will be made", digestKeyName)
	}
	return stored.Data[digestKeyName], nil
}
