package node

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

// serveTLS returns the port of a server with a certificate from the cluster's authority.
func serveTLS(t *testing.T, s *cluster.Standalone, handler http.HandlerFunc) int {
	file := servingCertificate(t, s)
	pair, err := tls.LoadX509KeyPair(file, file)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", isolate.Address+":0")
	if err != nil {
		t.Fatal(err)
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}, TLS: &tls.Config{Certificates: []tls.Certificate{pair}}}
	server.StartTLS()
	t.Cleanup(server.Close)
	return listener.Addr().(*net.TCPAddr).Port
}

// metricsVersions returns what the aggregated and the older form of discovery list, and fails if either is incomplete.
func metricsVersions(t *testing.T, s *cluster.Standalone) (string, error) {
	var found []string
	for _, legacy := range []bool{false, true} {
		client := discovery.NewDiscoveryClientForConfigOrDie(s.REST)
		client.UseLegacyDiscovery = legacy
		groups, _, err := client.ServerGroupsAndResources()
		if err != nil {
			return "", err
		}
		equal(t, "Workloads are listed", slices.ContainsFunc(groups, func(g *metav1.APIGroup) bool { return g.Name == "podstead.dev" }), true)
		for _, group := range groups {
			for _, version := range group.Versions {
				if group.Name == "metrics.k8s.io" {
					found = append(found, version.Version)
				}
			}
		}
	}
	return strings.Join(found, " "), nil
}

func TestTheMetricsAPIAsksOnlyWhenAskedAndYieldsToMetricsServer(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		const builtIn, installed = "v1 v1beta1 v1 v1beta1", "v1beta1 v1beta1"
		s.Up(t, "--no-node")
		if got, err := metricsVersions(t, s); got != builtIn {
			t.Errorf("as soon as up is ready, discovery has %q, %v", got, err)
		}
		ns := s.Namespace(t)
		awaitOutput(t, ns, "kubectl top pods", "No resources found")

		var scrapes atomic.Int64
		began := time.Now()
		for name, port := range map[string]int{
			"broken": serveTLS(t, s, http.NotFound),
			"well": serveTLS(t, s, func(w http.ResponseWriter, _ *http.Request) {
				scrapes.Add(1)
				now := time.Now().UnixMilli()
				_, _ = fmt.Fprintf(w, "# TYPE node_cpu_usage_seconds_total counter\nnode_cpu_usage_seconds_total %f %d\n", float64(now-began.UnixMilli())/4000, now)
				_, _ = fmt.Fprintf(w, "# TYPE node_memory_working_set_bytes gauge\nnode_memory_working_set_bytes %d %d\n", 64<<20, now)
			}),
		} {
			node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
			node.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: isolate.Address}}
			node.Status.DaemonEndpoints.KubeletEndpoint.Port = int32(port)
			if err := s.Client.Create(t.Context(), node); err != nil {
				t.Fatal(err)
			}
		}
		awaitOutput(t, ns, "kubectl get nodes", "well")
		equal(t, "scrapes before anyone asks", scrapes.Load(), 0)
		var readers sync.WaitGroup
		asked := time.Now()
		for range 20 {
			readers.Go(func() {
				body, err := s.Kube.Discovery().RESTClient().Get().AbsPath("/apis/metrics.k8s.io/v1/nodes/well").DoRaw(t.Context())
				if !strings.Contains(string(body), `"memory":"64Mi"`) {
					t.Errorf("a first reader got %s, %v", body, err)
				}
			})
		}
		readers.Wait()
		if took := time.Since(asked); scrapes.Load() > 2+int64(took/(2*time.Second)) {
			t.Errorf("20 readers in %s cost %d scrapes", took, scrapes.Load())
		}
		awaitOutput(t, ns, "kubectl top nodes", `^well +25[01]m .* 64Mi`, `^broken +<unknown>`, `usage of node broken: .*404`)

		port := serveTLS(t, s, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			switch r.URL.Path {
			case "/apis/metrics.k8s.io/v1beta1":
				_ = json.NewEncoder(w).Encode(metav1.APIResourceList{
					TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"}, GroupVersion: "metrics.k8s.io/v1beta1",
					APIResources: []metav1.APIResource{{Name: "nodes", Kind: "NodeMetrics", Verbs: []string{"get", "list"}}},
				})
			case "/apis/metrics.k8s.io/v1beta1/nodes":
				_, _ = fmt.Fprint(w, `{"apiVersion": "metrics.k8s.io/v1beta1", "kind": "NodeMetricsList", "items": [{"metadata": {"name": "well"}, "usage": {"cpu": "777m"}}]}`)
			default:
				http.NotFound(w, r)
			}
		})
		ns.Apply(`
{apiVersion: v1, kind: Service, metadata: {name: theirs}, spec: {ports: [{port: 443}]}}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: theirs, labels: {kubernetes.io/service-name: theirs}}
addressType: IPv4
endpoints: [{addresses: [%s], conditions: {ready: true}}]
ports: [{name: "", port: %d}]`, isolate.Address, port)
		// It is created, as by Helm, which refuses to take over an object.
		apiServices := "/apis/apiregistration.k8s.io/v1/apiservices"
		if err := s.Kube.Discovery().RESTClient().Post().AbsPath(apiServices).SetHeader("Content-Type", "application/yaml").Body(fmt.Appendf(nil, `
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.k8s.io}
spec: {group: metrics.k8s.io, version: v1beta1, service: {namespace: %s, name: theirs}, insecureSkipTLSVerify: true, groupPriorityMinimum: 100, versionPriority: 100}`,
			ns.Name)).Do(t.Context()).Error(); err != nil {
			t.Fatal(err)
		}
		await := func(versions, cpu string) {
			t.Helper()
			ns.Eventually("discovery to have "+versions, func(context.Context) error {
				if got, err := metricsVersions(t, s); got != versions {
					return fmt.Errorf("it has %q: %w", got, err)
				}
				return nil
			})
			awaitOutput(t, ns, "kubectl top nodes --cache-dir "+t.TempDir(), `^well +`+cpu)
		}
		await(installed, "777m")
		awaitOutput(t, ns, "kubectl delete apiservice v1beta1.metrics.k8s.io", "deleted")
		await(builtIn, "25[01]m")
	})
}
