package render

import (
	"strings"
	"testing"

	"github.com/podstead/podstead/internal/workload/instance"
)

func TestWhichServicesAreMade(t *testing.T) {
	for fragment, want := range map[string]string{
		`{}`:                             "db-headless",
		`{service: {perInstance: true}}`: "db-headless",
		`{provides: {a: 1}}`:             "db-headless db",
		`{provides: {a: 1}, service: {headlessName: db}}`:                       "db",
		`{provides: {a: 1}, service: {headlessName: peers, perInstance: true}}`: "peers db db-0",
	} {
		var names []string
		for _, service := range Services(workloadWith(t, fragment), []instance.Instance{first}) {
			names = append(names, service.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s gives %q, want %q", fragment, got, want)
		}
	}
}

func TestMergingAServiceKeepsWhatOthersSet(t *testing.T) {
	const ports = `provides: {dns: 53/UDP, metrics: 9153}`
	live := Services(workloadWith(t, `{`+ports+`, service: {type: NodePort, annotations: {old: ours}}}`), nil)[1]
	live.Spec.Ports[0].NodePort = 30053
	live.Annotations["theirs"] = "kept"

	MergeService(live, Services(workloadWith(t, `{`+ports+`, service: {type: LoadBalancer, ports: [{name: dns, port: 5353}]}}`), nil)[1])
	wantYAML(t, live.Annotations, `{theirs: kept}`)
	wantYAML(t, live.Spec.Ports, `[{name: dns, protocol: UDP, port: 5353, targetPort: dns, nodePort: 30053}]`)
}
