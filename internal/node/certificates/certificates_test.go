package certificates

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
)

// The rest is tested against a real API server, in package volume.

func clientOf(t *testing.T, handler http.HandlerFunc) kubernetes.Interface {
	t.Parallel()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return kubernetes.NewForConfigOrDie(&rest.Config{Host: server.URL})
}

func tracking(t *testing.T, client kubernetes.Interface) *Issuer {
	issuer := NewIssuer(t.Context(), client, clock.RealClock{}, nil)
	pod := &corev1.Pod{Spec: corev1.PodSpec{NodeName: "node"}}
	pod.UID = "uid"
	volume := &corev1.Volume{Name: "v"}
	volume.Projected = &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{{PodCertificate: &corev1.PodCertificateProjection{}}}}
	issuer.Track(pod, volume, 0, Credential{}, func() {})
	return issuer
}

func TestAClusterWithoutTheAPIsIsNamedAsTheCause(t *testing.T) {
	client := clientOf(t, http.NotFound)
	_, bundleErr := NewBundles(t.Context(), client).Get(t.Context(), &corev1.ClusterTrustBundleProjection{Name: new("b"), Optional: new(true)})
	_, certificateErr := tracking(t, client).Get(t.Context(), "uid", "v", 0)
	for resource, err := range map[string]error{"clustertrustbundles": bundleErr, "podcertificaterequests": certificateErr} {
		if !strings.Contains(fmt.Sprint(err), "does not serve "+resource) {
			t.Errorf("%s: got %v", resource, err)
		}
	}
}

func TestADeletionThatTheWatchMissedIsSurvived(t *testing.T) {
	var lists atomic.Int32
	tracking(t, clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("watch") || !strings.HasSuffix(r.URL.Path, "podcertificaterequests") {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		items := ""
		if lists.Add(1) == 1 {
			items = `{"metadata": {"name": "req"}, "spec": {"podUID": "uid"}}`
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"apiVersion": "certificates.k8s.io/v1", "kind": "PodCertificateRequestList", "items": [%s]}`, items)
	}))
	// A panic at the second list ends the program before the third.
	if err := wait.PollUntilContextTimeout(t.Context(), 10*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		return lists.Load() >= 3, nil
	}); err != nil {
		t.Fatal(err)
	}
}

func TestWarningsWaitForTheSignerAndAreRepeated(t *testing.T) {
	start, silent := time.Now(), errors.New("silent")
	held := Credential{Chain: []byte("held")}
	s := state{credential: held, expires: start.Add(time.Hour)}
	for _, step := range []struct {
		at     time.Duration
		answer answer
		want   string
	}{
		{0, answer{obstacle: silent}, ""},
		{50 * time.Second, answer{credential: held}, ""},
		{70 * time.Second, answer{obstacle: silent}, ""},
		{3 * time.Minute, answer{obstacle: silent}, reasonOverdue},
		{12 * time.Minute, answer{obstacle: silent}, ""},
		{59 * time.Minute, answer{obstacle: silent}, reasonOverdue},
		{61 * time.Minute, answer{obstacle: silent}, reasonExpired},
		{62 * time.Minute, answer{credential: Credential{Chain: []byte("new")}}, ""},
		{63 * time.Minute, answer{refusal: errors.New("denied")}, reasonOverdue},
	} {
		var due *warning
		var got string
		if s, _, due = s.after(step.answer, start.Add(step.at)); due != nil {
			got = due.reason
		}
		if got != step.want || s.credential.empty() {
			t.Errorf("after %s: warned of %q, want %q; holds %q", step.at, got, step.want, s.credential.Chain)
		}
	}
}
