package standalone

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/openapi"
	"k8s.io/client-go/rest"
	"k8s.io/kube-openapi/pkg/handler3"

	"github.com/podstead/podstead/test/framework/isolate"
)

// These check the parts of Kubernetes that `up` runs in a way of its own, and that an upgrade of Kubernetes could undo.

func servesOpenAPI(t *testing.T, config *rest.Config) {
	discovery := client(t, config).Discovery()
	paths, err := discovery.OpenAPIV3().Paths()
	check(t, err)
	for path, kind := range map[string]string{
		"api/v1": "io.k8s.api.core.v1.Pod", "apis/apps/v1": "io.k8s.api.apps.v1.StatefulSet", "apis/podstead.dev/v1alpha1": "dev.podstead.v1alpha1.Workload",
		"apis/apiextensions.k8s.io/v1": "v1.CustomResourceDefinition", "apis/apiregistration.k8s.io/v1": "v1.APIService",
	} {
		if paths[path] == nil {
			t.Fatalf("%s is not listed", path)
		}
		for _, format := range []string{"application/json", openapi.ContentTypeOpenAPIV3PB} {
			if document, err := paths[path].Schema(format); err != nil || !strings.Contains(string(document), kind) {
				t.Errorf("%s as %s lacks %s: %v", path, format, kind, err)
			}
		}
	}
	for range 2 { // The second time, the aggregator is told that nothing has changed.
		document, err := discovery.RESTClient().Get().AbsPath("/openapi/v2").DoRaw(t.Context())
		if text := string(document); err != nil || !strings.Contains(text, `"io.k8s.api.core.v1.Pod"`) || !strings.Contains(text, `"dev.podstead.v1alpha1.Workload"`) {
			t.Errorf("version 2 lacks a Pod or a Workload: %v", err)
		}
	}

	listing, err := discovery.RESTClient().Get().AbsPath("/openapi/v3").DoRaw(t.Context())
	check(t, err)
	var index handler3.OpenAPIV3Discovery
	check(t, json.Unmarshal(listing, &index))
	direct, err := rest.HTTPClientFor(config)
	check(t, err)
	for url, cached := range map[string]bool{index.Paths["apis/apps/v1"].ServerRelativeURL: true, "/openapi/v3/apis/apps/v1?hash=OLD": false} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, config.Host+url, nil)
		check(t, err)
		response, err := direct.Do(request)
		check(t, err)
		check(t, response.Body.Close())
		if control := response.Header.Get("Cache-Control"); response.StatusCode != http.StatusOK || strings.Contains(control, "immutable") != cached {
			t.Errorf("%s: %s, with Cache-Control %q", url, response.Status, control)
		}
	}
}

func checksPolicies(t *testing.T, up *process, admin kubernetes.Interface) {
	policies := admin.AdmissionregistrationV1().ValidatingAdmissionPolicies()
	_, err := policies.Create(t.Context(), &admissionv1.ValidatingAdmissionPolicy{
		ObjectMeta: metav1.ObjectMeta{Name: "mistyped"},
		Spec: admissionv1.ValidatingAdmissionPolicySpec{
			MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
				Operations: []admissionv1.OperationType{admissionv1.Create},
				Rule:       admissionv1.Rule{APIGroups: []string{"apps"}, APIVersions: []string{"v1"}, Resources: []string{"deployments"}},
			}}}},
			Validations: []admissionv1.Validation{{Expression: "object.spec.replicas > 1"}, {Expression: "object.spec.copies > 1"}},
		},
	}, metav1.CreateOptions{})
	check(t, err)
	var checked *admissionv1.TypeChecking
	up.await(t, "the policy to be checked", func() bool {
		policy, err := policies.Get(t.Context(), "mistyped", metav1.GetOptions{})
		check(t, err)
		checked = policy.Status.TypeChecking
		return checked != nil
	})
	if warnings := checked.ExpressionWarnings; len(warnings) != 1 || !strings.Contains(warnings[0].Warning, "undefined field 'copies'") {
		t.Errorf("the warnings are %+v", warnings)
	}
}

func restsLightly(t *testing.T, admin kubernetes.Interface) {
	get := func(path string) string {
		text, err := admin.Discovery().RESTClient().Get().AbsPath(path).Param("debug", "2").DoRaw(t.Context())
		check(t, err)
		return string(text)
	}
	goroutines := get("/debug/pprof/goroutine")
	if !strings.Contains(goroutines, "util/workqueue.(*Typed[...]).Get(") || strings.Contains(goroutines, "util/workqueue.(*Typed[...]).updateUnfinishedWorkLoop") {
		t.Error("client-go's work queues have metrics, or other names")
	}
	metrics := get("/metrics")
	if !strings.Contains(metrics, `etcd_requests_total{group="",operation="create",resource="configmaps"}`) || strings.Contains(metrics, `resource="apiServer`) {
		t.Error("the API server keeps its address in etcd, or counts its requests otherwise")
	}
	if !strings.Contains(metrics, "\napiserver_storage_size_bytes{") ||
		!strings.Contains(metrics, `apiserver_watch_cache_consistent_read_total{fallback="false"`) {
		t.Error("the API server does not know etcd's size, or serves no consistent list from its cache")
	}
}

// sharesOneConnection deletes a CRD, which closes that kind's client of etcd.
func sharesOneConnection(t *testing.T, up *process, admin kubernetes.Interface, crd string) {
	request := admin.Discovery().RESTClient()
	path := "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/" + crd
	check(t, request.Delete().AbsPath(path).Do(t.Context()).Error())
	up.await(t, "the CRD to go", func() bool { return apierrors.IsNotFound(request.Get().AbsPath(path).Do(t.Context()).Error()) })
	_, err := admin.CoreV1().ConfigMaps("default").Get(t.Context(), "menu", metav1.GetOptions{})
	check(t, err)

	sockets, err := exec.Command(isolate.Need(t, "ss"), "-Hxp").Output()
	check(t, err)
	var connections int
	for line := range strings.Lines(string(sockets)) {
		if strings.Contains(line, "etcd.sock") && strings.Contains(line, fmt.Sprintf("pid=%d,", up.cmd.Process.Pid)) {
			connections++
		}
	}
	if connections != 1 {
		t.Errorf("etcd has %d connections", connections)
	}
}
