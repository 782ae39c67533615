package simulation

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	annotation "github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	plainPrefix   = "plain-"
	plainReplicas = 3
	// watched is the Secret of the pods that are labelled restart-on-change.
	watched = "watched"
	// theirExpiry is an expiry annotation that another tool puts on a pod.
	theirExpiry = v1alpha1.AnnotationExpiresAtPrefix + "theirs"
)

var changeExpiry = annotation.Key(v1alpha1.LabelRestartOnChange)

// addPlainPods makes some that have another owner, which replaces each that goes.
func (s *scenario) addPlainPods() {
	s.plain = true
	for i := range plainReplicas {
		s.keepPlainPod(fmt.Sprint(plainPrefix, i))
	}
	s.watchers = append(s.watchers, func(change model.Change) {
		if gone := change.Object().GetName(); change.After == nil && strings.HasPrefix(gone, plainPrefix) {
			s.schedule(gone, byNeighbour, s.lag(time.Second), func() { s.keepPlainPod(gone) })
		}
	})
}

func (s *scenario) keepPlainPod(name string) {
	for _, object := range []model.Object{&corev1.PersistentVolumeClaim{ObjectMeta: named(name)}, s.plainPod(name)} {
		if s.Current(object) == nil {
			s.neighbour(object)
		}
	}
}

func (s *scenario) plainPod(name string) *corev1.Pod {
	data := corev1.Volume{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}}}
	pod := &corev1.Pod{ObjectMeta: named(name), Spec: corev1.PodSpec{
		Containers: []corev1.Container{{Name: "theirs", Image: "theirs"}}, Volumes: []corev1.Volume{data, s.watchedVolume()},
	}}
	// The cache keeps far less of the others.
	if pod.OwnerReferences = s.otherOwner(); name == plainPrefix+"0" {
		pod.Labels = map[string]string{v1alpha1.LabelRestartOnChange: "true"}
	}
	return pod
}

func (s *scenario) plainPods() []*corev1.Pod {
	return slices.DeleteFunc(model.All[corev1.Pod](s.Objects), func(pod *corev1.Pod) bool { return !strings.HasPrefix(pod.Name, plainPrefix) })
}

func (s *scenario) watchedVolume() corev1.Volume {
	if s.Get("Secret", namespace, watched) == nil {
		s.changeWatched()
	}
	return corev1.Volume{Name: watched, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: watched}}}
}

// changeWatched has every pod owe a restart of which the operator has recorded what it started with.
func (s *scenario) changeWatched() {
	s.changes++
	s.save(&corev1.Secret{ObjectMeta: named(watched), Data: map[string][]byte{sourceKey: fmt.Append(nil, s.changes)}})
	for _, seen := range model.All[corev1.Pod](s.operator.cache.objects) {
		if seen.Annotations[v1alpha1.Prefix+"consumed"] != "" && seen.Status.Phase == corev1.PodRunning {
			s.checker.expiry.owed[seen.UID] = true
		}
	}
}

// expirePlainPods gives them all an expiry annotation, and may first give one a reason to stay.
func (s *scenario) expirePlainPods() {
	pods := s.plainPods()
	if len(pods) == 0 {
		return
	}
	switch pod := pick(s.world, pods...); s.random.IntN(5) {
	case 0:
		if claim := s.Get("PersistentVolumeClaim", namespace, pod.Name); claim != nil {
			s.delete(claim)
		}
	case 1:
		restored := s.plainPod(pod.Name)
		addRestoreWait(restored)
		s.as(byDisaster, func() { s.Purge(pod) })
		s.neighbour(restored)
	}
	at := annotation.Format(s.now.Add(s.upTo(10 * time.Second)))
	for _, pod := range s.plainPods() {
		if pod.Annotations[theirExpiry] == "" {
			annotated := pod.DeepCopy()
			metav1.SetMetaDataAnnotation(&annotated.ObjectMeta, theirExpiry, at)
			s.as(byNeighbour, func() { s.Put(annotated) })
		}
	}
}

type expiryTracker struct {
	// out holds the plain pods that were evicted and have no ready successor yet, each with the process that did it.
	out map[string]int
	// lastBack is when one of them last got a ready successor, and lastBy the process that had evicted it.
	lastBack time.Time
	lastBy   int
	// owed holds the pods that started before their Secret changed.
	owed map[types.UID]bool
}

func newExpiryTracker() expiryTracker {
	return expiryTracker{out: map[string]int{}, owed: map[types.UID]bool{}}
}

func (c *checker) watchExpiry(change model.Change) {
	tracker := &c.expiry
	if pod, isPod := change.After.(*corev1.Pod); isPod {
		c.note(annotatedForChange, c.actor == byAnnotator && pod.Annotations[changeExpiry] != "")
		if by, out := tracker.out[pod.Name]; out && model.Ready(pod) && pod.DeletionTimestamp == nil {
			tracker.lastBack, tracker.lastBy = c.now, by
			delete(tracker.out, pod.Name)
		}
	}
	pod := removedPod(change)
	if pod == nil || c.actor != byEvictor {
		return
	}
	c.reached[plainEvicted] = true
	switch {
	case !c.theirs[pod.UID]:
		c.fail(evictsInTurn, "%s was evicted past its Workload, with no drain and no regard for rollout.maxUnavailable", pod.Name)
	case !c.expired(pod):
		c.fail(evictsInTurn, "%s was evicted before its expiry annotation", pod.Name)
	case model.Ready(pod):
		// A process that has just started may not see yet what the last one did, and then counts too few pods to wait for.
		by := c.operator.process
		if tracker.lastBack.After(c.operator.began) {
			by = tracker.lastBy
		}
		for _, other := range slices.Sorted(maps.Keys(tracker.out)) {
			if tracker.out[other] == c.operator.process {
				c.fail(evictsInTurn, "%s was evicted while %s, of the same owner, was still out", pod.Name, other)
			}
			by = tracker.out[other]
		}
		// Nor can it count a pod that others have removed, whose successor then passes for this one's.
		if len(c.plainPods()) < plainReplicas {
			by = 0
		}
		tracker.out[pod.Name] = by
		c.note(plainHeld, slices.ContainsFunc(c.plainPods(), func(other *corev1.Pod) bool { return other.Name != pod.Name && c.expired(other) }))
	}
}

func (c *checker) expired(pod *corev1.Pod) bool {
	return slices.ContainsFunc([]string{theirExpiry, changeExpiry}, func(key string) bool {
		at, err := time.Parse(time.RFC3339, pod.Annotations[key])
		return err == nil && !at.After(c.now)
	})
}

func (c *checker) unmetExpiry() string {
	for _, pod := range model.All[corev1.Pod](c.Objects) {
		if c.expired(pod) {
			return pod.Name + " is past its expiry annotation"
		} else if c.expiry.owed[pod.UID] {
			return pod.Name + " has not restarted for its Secret"
		}
	}
	return ""
}
