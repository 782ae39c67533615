package node

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

func TestPodsPullFromABusyRegistryWithStorageOfItsOwn(t *testing.T) {
	ns, _ := begin(t)
	registry := images.NewRegistry(t)
	registry.Push(t, "app:latest", images.Busybox(t))
	content := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: registry.Host})
	// Another loopback address is as private as any, and needs no certificate.
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		t.Fatal(err)
	}
	storage := &httptest.Server{Listener: listener, Config: &http.Server{Handler: content}}
	storage.Start()
	defer storage.Close()

	var gets atomic.Int32
	var refusedAt atomic.Pointer[time.Time]
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case refusedAt.CompareAndSwap(nil, new(time.Now())):
			w.Header().Set("Retry-After", "3")
			w.WriteHeader(http.StatusTooManyRequests)
		case time.Since(*refusedAt.Load()) < 3*time.Second:
			t.Error("the node asked again too soon")
		case strings.Contains(r.URL.Path, "/blobs/"):
			http.Redirect(w, r, storage.URL+r.URL.Path, http.StatusTemporaryRedirect)
		default:
			if r.Method == http.MethodGet && strings.Contains(r.URL.Path, "/manifests/") {
				gets.Add(1)
			}
			content.ServeHTTP(w, r)
		}
	}))
	defer front.Close()

	for _, name := range []string{"first", "second"} {
		ns.Apply(pod(name)+`
  restartPolicy: Never
  containers: [{name: main, image: %q, imagePullPolicy: Always, command: ["true"]}]
`, front.Listener.Addr().String()+"/app:latest")
		ns.AwaitPod(name, cluster.InPhase(corev1.PodSucceeded))
	}
	equal(t, "GETs of the manifest", gets.Load(), 1)
}
