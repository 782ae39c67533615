package render

import (
	"testing"

	"github.com/podstead/podstead/internal/workload/instance"
)

func TestAPodCanBeLeftAsAStatefulSetHadIt(t *testing.T) {
	workload := workloadWith(t, `{hardening: {exceptions: [{allow: unlimitedMemory, reason: r}, {allow: sharedUser, reason: r}]},
		pod: {statefulSetLabels: true, keepVolumeOwnership: true, serviceAccountName: db, automountServiceAccountToken: false}}`)
	pod := Pod(workload, Templates(&workload.Spec)[""], instance.New(workload, "", 7))
	main := pod.Spec.Containers[0]
	wantYAML(t, main.Resources, `{requests: {memory: 1Gi, cpu: 100m}}`)
	wantYAML(t, main.SecurityContext.Capabilities, `{drop: [ALL]}`)
	wantYAML(t, main.VolumeMounts, `null`)
	wantYAML(t, pod.Spec.SecurityContext, `{}`)
	wantYAML(t, []string{pod.Labels["statefulset.kubernetes.io/pod-name"], pod.Labels["apps.kubernetes.io/pod-index"]}, `[db-7, "7"]`)
}

func TestTheMainServiceCanKeepItsAddressAndPortNames(t *testing.T) {
	main := Services(workloadWith(t, `{provides: {a: 1},
		service: {clusterIP: 10.0.0.10, publishNotReadyAddresses: true, labels: {team: x}, ports: [{name: a, as: ""}]}}`), nil)[1]
	wantYAML(t, main.Labels, `{team: x, podstead.dev/workload: db}`)
	main.Spec.Selector = nil
	wantYAML(t, main.Spec, `{type: ClusterIP, clusterIP: 10.0.0.10, publishNotReadyAddresses: true, ports: [{protocol: TCP, port: 1, targetPort: a}]}`)
}

func TestTheHeadlessServiceCanKeepItsRecords(t *testing.T) {
	services := Services(workloadWith(t, `{provides: {peer: 2380}, service: {headless: {labels: {team: x}, portNames: {peer: etcd-server}}}}`), nil)
	wantYAML(t, services[0].Labels, `{team: x, podstead.dev/workload: db}`)
	wantYAML(t, []string{services[0].Spec.Ports[0].Name, services[1].Spec.Ports[0].Name}, `[etcd-server, peer]`)
}

func TestTheHeadlessServiceCanLeaveOutTheUnready(t *testing.T) {
	plain := revisionOf(Templates(&workloadWith(t, `{}`).Spec)[""])
	for headless, want := range map[string]bool{`{}`: true, `{publishNotReadyAddresses: true}`: true, `{publishNotReadyAddresses: false}`: false} {
		workload := workloadWith(t, `{service: {headless: `+headless+`}}`)
		if got := Services(workload, nil)[0].Spec.PublishNotReadyAddresses; got != want {
			t.Errorf("%s gives %t", headless, got)
		}
		if revisionOf(Templates(&workload.Spec)[""]) != plain {
			t.Errorf("%s changes the revision", headless)
		}
	}
}

func TestSharingAUserNeedsTheConsentOfBoth(t *testing.T) {
	const consent, side = `hardening: {exceptions: [{allow: sharedUser, reason: r}]}`, `name: s, image: s, memory: 1Mi, cpu: 1m`
	for fragment, problems := range map[string]int{
		`{` + consent + `, sidecars: [{` + side + `, ` + consent + `}]}`:      0,
		`{` + consent + `, sidecars: [{` + side + `, hardening: {user: 2}}]}`: 1,
		`{hardening: {user: 2}, sidecars: [{` + side + `, ` + consent + `}]}`: 1,
	} {
		workload := workloadWith(t, fragment, `{pod: {shareProcessNamespace: true}}`)
		if got := Validate(workload, Templates(&workload.Spec)); len(got) != problems {
			t.Errorf("%s gives %v", fragment, got)
		}
	}
}
