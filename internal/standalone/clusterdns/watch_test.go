package clusterdns

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/internal/standalone/clusterdns/dnsserver"
)

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	object := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestRecordsHoldOnlyWhatDNSMayHandOut(t *testing.T) {
	behind := []*discoveryv1.EndpointSlice{
		parse[discoveryv1.EndpointSlice](t, `{ports: [{name: sql, port: 5432}, {name: all}],
			endpoints: [{addresses: [10.244.0.2], hostname: db-0}, {addresses: [10.244.0.3], conditions: {ready: false}}]}`),
		parse[discoveryv1.EndpointSlice](t, `{addressType: FQDN, endpoints: [{addresses: [db.test]}]}`),
	}
	const ready, unready = "{10.244.0.2 db-0 [{sql tcp 5432}]}", "{10.244.0.3  [{sql tcp 5432}]}"
	for spec, want := range map[string]string{
		`{clusterIP: 10.96.0.5, clusterIPs: [10.96.0.5], ports: [{name: p, port: 80, protocol: UDP}]}`: " false [10.96.0.5] [{p udp 80}] [" + ready + "]",
		`{clusterIP: None, clusterIPs: [None]}`:                                                        " true [] [] [" + ready + "]",
		`{clusterIP: None, publishNotReadyAddresses: true}`:                                            " true [] [] [" + ready + " " + unready + "]",
		`{type: ExternalName, externalName: db.test}`:                                                  "db.test false [] [] []",
	} {
		r := recordsOf(&corev1.Service{Spec: *parse[corev1.ServiceSpec](t, spec)}, behind)
		if got := fmt.Sprintf("%s %t %v %v %v", r.ExternalName, r.Headless, r.ClusterIPs, r.Ports, r.Endpoints); got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

func TestASliceThatMovesChangesBothServices(t *testing.T) {
	slice := parse[discoveryv1.EndpointSlice](t, `{metadata: {namespace: ns, name: s, labels: {kubernetes.io/service-name: a}}, endpoints: [{addresses: [10.244.0.2]}]}`)
	client := fake.NewClientset(slice,
		parse[corev1.Service](t, `{metadata: {namespace: ns, name: a}}`), parse[corev1.Service](t, `{metadata: {namespace: ns, name: b}}`))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	w, err := Watch(ctx, client, dnsserver.Settings{ResolvConf: os.DevNull})
	if err != nil {
		t.Fatal(err)
	}
	endpoints := map[string]int{}
	apply := func(update dnsserver.Update) []int {
		for _, service := range update.Services {
			endpoints[service.Name] = len(service.Endpoints)
		}
		return []int{endpoints["a"], endpoints["b"]}
	}
	if got := apply(w.Zone()); !slices.Equal(got, []int{1, 0}) || len(endpoints) != 2 {
		t.Fatalf("the zone has the endpoints %v", endpoints)
	}

	slice.Labels[discoveryv1.LabelServiceName] = "b"
	if _, err := client.DiscoveryV1().EndpointSlices("ns").Update(ctx, slice, metav1.UpdateOptions{}); err != nil {
		t.Fatal(err)
	}
	moved := errors.New("moved")
	if err := w.Feed(ctx, func(update dnsserver.Update) error {
		if slices.Equal(apply(update), []int{0, 1}) {
			return moved
		}
		return nil
	}); !errors.Is(err, moved) {
		t.Errorf("%v, with the endpoints %v", err, endpoints)
	}
}
