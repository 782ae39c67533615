package registration

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	nodeutil "k8s.io/component-helpers/node/util"

	"github.com/podstead/podstead/internal/node/retry"
)

// registerAgainst registers with a server that has a Node without a status, and answers writes with onPatch.
func registerAgainst(ctx context.Context, t *testing.T, onPatch http.HandlerFunc) error {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v1/nodes/attic", answerWithNode)
	mux.HandleFunc("PATCH /api/v1/nodes/attic/status", onPatch)
	server := httptest.NewServer(mux)
	defer server.Close()
	client, err := kubernetes.NewForConfig(&rest.Config{Host: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	return New(client, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "attic", Labels: map[string]string{"rack": "top"}}}).Register(ctx)
}

func answerWithNode(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, `{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "attic"}}`)
}

func TestRegisterRetriesAnOutageAndPatchesLabelsAndStatus(t *testing.T) {
	var tries atomic.Int32
	var patch corev1.Node
	err := registerAgainst(t.Context(), t, func(w http.ResponseWriter, r *http.Request) {
		if tries.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		if err := json.NewDecoder(r.Body).Decode(&patch); err != nil {
			t.Error(err)
		}
		answerWithNode(w, r)
	})
	if err != nil || tries.Load() != 2 {
		t.Fatalf("got the error %v after %d tries", err, tries.Load())
	}
	if _, ready := nodeutil.GetNodeCondition(&patch.Status, corev1.NodeReady); ready == nil || ready.Status != corev1.ConditionTrue || patch.Labels["rack"] != "top" {
		t.Errorf("the patch has the labels %v and the conditions %v", patch.Labels, patch.Status.Conditions)
	}
}

func TestRegisterFailsIfTheStatusIsForbidden(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), retry.RequestTimeout)
	defer cancel()
	err := registerAgainst(ctx, t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	if !apierrors.IsForbidden(err) {
		t.Errorf("got the error %v", err)
	}
}

func TestAStatusWriteEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := registerAgainst(ctx, t, func(_ http.ResponseWriter, r *http.Request) {
		// The server notices a closed connection only once the body has been read.
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		select {
		case <-r.Context().Done():
		case <-time.After(retry.RequestTimeout):
			t.Error("the request outlived its context")
		}
	})
	if err != nil {
		t.Errorf("got the error %v", err)
	}
}
