package volume

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/podstead/podstead/test/framework/cluster"
)

const (
	secretMount  = `[{name: v, mountPath: /v}]`
	secretVolume = `volumes: [{name: v, secret: {secretName: s}}]`
)

func TestFilesFollowTheirSourcesInMemory(t *testing.T) {
	f := newFixture(t)
	f.secret("s", "one")
	f.Apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: one, b: one}}`)
	pod := f.pod("p", `[{name: e, mountPath: /c/nested}, {name: s, mountPath: /s}, {name: c, mountPath: /c}, {name: d, mountPath: /d}]`, `
  securityContext: {fsGroup: 70}, volumes: [{name: e, emptyDir: {}}, {name: c, configMap: {name: c}},
  {name: s, secret: {secretName: s, defaultMode: 256, items: [{key: key, path: deep/file}]}},
  {name: unmounted, secret: {secretName: missing}},
  {name: d, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}},
    {path: memory, resourceFieldRef: {containerName: main, resource: limits.memory, divisor: 1Mi}}]}}]`)
	paths := f.start(pod)
	wantFile(t, paths["/s"]+"/deep/file", "one")
	wantOwner(t, paths["/s"]+"/deep/file", "440 0:70")
	wantFile(t, paths["/c"]+"/b", "one")
	wantFile(t, paths["/d"]+"/memory", "1024")
	must(os.ReadDir(paths["/c"] + "/nested"))
	var filesystem unix.Statfs_t
	if check(t, unix.Statfs(paths["/s"]+"/deep/file", &filesystem)); filesystem.Type != unix.TMPFS_MAGIC || f.mountCount() != 1 {
		t.Errorf("the Secret is on a filesystem of type %#x, among %d mounts", filesystem.Type, f.mountCount())
	}
	var order []string
	for _, mount := range must(f.mounts(pod, nil)) {
		order = append(order, fmt.Sprint(mount.ContainerPath, "=", mount.ReadOnly))
	}
	if got := strings.Join(order, " "); got != "/c=true /c/nested=false /d=true /s=true" {
		t.Errorf("mounts and whether they are read-only: %s", got)
	}

	f.secret("s", "two")
	f.awaitFile(paths["/s"]+"/deep/file", "two")
	wantOwner(t, paths["/s"]+"/deep/file", "440 0:70")
	f.Apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: two}}`)
	f.awaitFile(paths["/c"]+"/a", "two")
	wantFile(t, paths["/c"]+"/b", absent)
	pod = pod.DeepCopy()
	pod.Labels["tier"] = "two"
	check(t, f.manager.SetUp(t.Context(), pod))
	f.awaitFile(paths["/d"]+"/labels", `tier="two"`)

	check(t, f.manager.TearDown(pod.UID))
	if pods := must(f.manager.Pods()); len(pods)+f.mountCount()+len(f.manager.watches.active) != 0 {
		t.Errorf("left behind: pods %v, %d mounts, watches %v", pods, f.mountCount(), f.manager.watches.active)
	}
}

func TestASharedWatchOutlivesOneOfItsPods(t *testing.T) {
	f := newFixture(t)
	f.secret("s", "one")
	first, second := f.pod("first", secretMount, secretVolume), f.pod("second", secretMount, secretVolume)
	f.start(first)
	dir := f.start(second)["/v"]
	check(t, f.manager.TearDown(first.UID))
	f.secret("s", "two")
	f.awaitFile(dir+"/key", "two")
}

func TestALateSecretWakesThePod(t *testing.T) {
	f := newFixture(t)
	pod := f.pod("p", secretMount, secretVolume)
	wantError(t, f.manager.SetUp(t.Context(), pod), `volume "v": secrets "s" not found`)
	_, err := f.mounts(pod, nil)
	wantError(t, err, "not set up")
	f.secret("s", "late")
	select {
	case <-f.woken:
	case <-time.After(cluster.Timeout):
		t.Fatal("the pod was not woken")
	}
	check(t, f.manager.SetUp(t.Context(), pod))
	wantFile(t, f.start(pod)["/v"]+"/key", "late")
}

func TestFilesCatchUpAfterAnOutage(t *testing.T) {
	f := newFixture(t)
	pod := f.pod("p", secretMount, `volumes: [{name: v, secret: {secretName: s, optional: true}}]`)
	dir := f.start(pod)["/v"]
	wantFile(t, dir+"/key", absent)
	f.secret("s", "one")
	f.awaitFile(dir+"/key", "one")

	f.setOffline(true)
	f.Delete("s", &corev1.Secret{})
	wantFile(t, dir+"/key", "one")
	f.setOffline(false)
	f.awaitFile(dir+"/key", absent)
}

func TestARestartSeesAChangeThatNoWatchHasReported(t *testing.T) {
	f := newFixture(t)
	f.secret("s", "one")
	pod := f.pod("p", `[{name: v, mountPath: /key, subPath: key}]`, secretVolume)
	file := f.start(pod)["/key"]
	files := f.manager.pods[pod.UID].projections["v"]
	f.manager.watches.remove(files.objects()[0], files.changed)

	f.secret("s", "two")
	if got := must(f.manager.Secret(t.Context(), f.Name, "s")).Data["key"]; string(got) != "two" {
		t.Errorf("a read gave %q", got)
	}
	wantFile(t, file, "one")
	wantFile(t, f.start(pod)["/key"], "two")
}

func TestANewManagerKeepsFilesWhoseSourceIsGone(t *testing.T) {
	f := newFixture(t)
	f.secret("s", "one")
	pod := f.pod("p", secretMount, secretVolume)
	dir := f.start(pod)["/v"]
	f.restart()
	f.Delete("s", &corev1.Secret{})

	check(t, f.manager.SetUp(t.Context(), pod))
	wantFile(t, f.start(pod)["/v"]+"/key", "one")
	select {
	case event := <-f.events.Events:
		if !strings.Contains(event, `FailedMount Volume "v" keeps its old files`) {
			t.Errorf("event: %s", event)
		}
	case <-time.After(cluster.Timeout):
		t.Fatal("no event told of the missing Secret")
	}
	f.secret("s", "two")
	f.awaitFile(dir+"/key", "two")
}

func TestTokensAreBoundAndRenewed(t *testing.T) {
	f := newFixture(t)
	now := clocktesting.NewFakeClock(time.Now())
	f.manager.clock = now
	f.secret("s", "one")
	pod := f.pod("p", secretMount, `securityContext: {runAsUser: 70}, volumes: [{name: v, projected: {sources: [
  {serviceAccountToken: {path: token, audience: vault, expirationSeconds: 1000}}, {secret: {name: s}}]}}]`)
	dir := f.start(pod)["/v"]
	first := contentOf(dir + "/token")
	wantOwner(t, dir+"/token", "600 70:0")
	review := must(f.Cluster.Kube.AuthenticationV1().TokenReviews().Create(t.Context(), &authenticationv1.TokenReview{
		Spec: authenticationv1.TokenReviewSpec{Token: first, Audiences: []string{"vault"}},
	}, metav1.CreateOptions{})).Status
	if bound := review.User.Extra["authentication.kubernetes.io/pod-uid"]; len(bound) != 1 || bound[0] != string(pod.UID) {
		t.Errorf("review: %+v", review)
	}

	now.Step(799 * time.Second)
	f.secret("s", "two")
	f.awaitFile(dir+"/key", "two")
	if contentOf(dir+"/token") != first {
		t.Error("the token was renewed early")
	}
	f.Eventually("a new token", func(context.Context) error {
		if now.Step(time.Second); contentOf(dir+"/token") == first {
			return errors.New("it is unchanged")
		}
		return nil
	})
}

func TestOnlyAPodsOwnSecretsCanBeRead(t *testing.T) {
	f := newFixture(t)
	f.secret("s", "one")
	f.secret("unrelated", "one")
	pod := f.pod("p", "[]", `imagePullSecrets: [{name: missing}, {name: s}]`)
	if got, err := f.manager.PullSecrets(t.Context(), pod); len(got) != 1 || got[0].Name != "s" || !apierrors.IsNotFound(err) {
		t.Errorf("got %d secrets and the error %v", len(got), err)
	}
	if _, err := f.manager.Secret(t.Context(), f.Name, "unrelated"); !apierrors.IsForbidden(err) {
		t.Errorf("got %v, want Forbidden", err)
	}
}
