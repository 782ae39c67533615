package render

import (
	"strings"
	"testing"
)

func TestFaultsNameTheirField(t *testing.T) {
	const small = `image: s, memory: 1Mi, cpu: 1m`
	for fragment, want := range map[string]string{
		`{memory: 10E}`: "spec.memory: Invalid value",
		`{pod: {extraVolumes: [{name: v, projected: {sources: [{podCertificate: {signerName: podstead.dev/c, userAnnotations: {a.b/c: d}}}]}}]}}`: "sources[0].podCertificate.userAnnotations",

		`{pod: {annotations: {restarter.stackable.tech/expires-at.a: x}}}`: "spec.pod.annotations",
		`{memory: 0}`:              "spec.memory: Invalid value",
		`{cpu: 1e19}`:              "spec.cpu: Invalid value",
		`{provides: {a: "70000"}}`: "spec.provides[a]: Invalid value",
		`{provides: {a: 53}, sidecars: [{name: s, ` + small + `, provides: {b: 53/TCP}}]}`:                                                  "spec.sidecars[0].provides[b]: Invalid value: \"53/TCP\": this port is provided twice",
		`{provides: {a: 1, b: 2}, hostPorts: {a: 9, b: 9}}`:                                                                                 "spec.hostPorts[b]",
		`{service: {ports: [{name: web}]}}`:                                                                                                 "spec.service.ports[0].name",
		`{provides: {a: 1, b: 2}, service: {ports: [{name: a}, {name: b, port: 1}]}}`:                                                       "spec.service.ports[b].port",
		`{provides: {a: 1, b: 2}, service: {ports: [{name: a}, {name: b, as: a}]}}`:                                                         "spec.service.ports[b].as",
		`{provides: {a: 1, b: 2}, service: {headless: {portNames: {a: b}}}}`:                                                                "spec.service.headless.portNames[a]",
		`{service: {headless: {portNames: {a: b}}}}`:                                                                                        "spec.service.headless.portNames[a]",
		`{pod: {labels: {a: "not valid"}}}`:                                                                                                 "spec.pod.labels",
		`{pod: {resources: {limits: {memory: 1Mi}}}}`:                                                                                       "spec.pod.resources.limits[memory]",
		`{volumes: [{name: v, size: 1}], pod: {extraVolumes: [{name: v}]}}`:                                                                 "spec.pod.extraVolumes[0].name",
		`{instances: [{name: a, volumes: [{name: new}]}]}`:                                                                                  "spec.instances[0].volumes[new].size",
		`{volumes: [{name: v, size: 1, mountPath: /d}], hardening: {writablePaths: [/d/]}}`:                                                 "are mounted here",
		`{env: [{name: A}], grants: [{name: g, secret: s, env: {A: key}}]}`:                                                                 "spec.grants[0].env",
		`{initContainers: [{name: i, ` + small + `, lifecycle: {}}]}`:                                                                       "spec.initContainers[0].lifecycle",
		`{sidecars: [{name: s, ` + small + `, volumeMounts: [{name: podstead-grant-0, mountPath: /g}]}]}`:                                   "spec.sidecars[0].volumeMounts",
		`{hardening: {user: 1}, sidecars: [{name: s, ` + small + `}], pod: {shareProcessNamespace: true, securityContext: {runAsUser: 1}}}`: "spec.pod.shareProcessNamespace",
		`{hardening: {user: 1}, sidecars: [{name: s, ` + small + `, hardening: {user: 2}}], pod: {shareProcessNamespace: true}}`:            "",
		`{grants: [{name: g, secret: s, rotation: {prepare: {key: k, command: [a, "$(LEADER)"]}}}]}`:                                        "spec.grants[0].rotation.prepare.command[1]",
		`{replication: {leave: [a, "$(member)"]}}`:                                                                                          "spec.replication.leave[1]",
		`{rebuilds: [{instance: "1"}]}`:                                                                                                     "spec.rebuilds[0].instance",
		`{switchovers: [{to: other-1}]}`:                                                                                                    "spec.switchovers[0].to",
		`{provides: {tcp: 53, udp: 53/UDP}}`:                                                                                                "",
	} {
		workload := workloadWith(t, fragment)
		problems := Validate(workload, Templates(&workload.Spec))
		if want == "" && len(problems) > 0 || want != "" && (len(problems) != 1 || !strings.Contains(problems[0].Error(), want)) {
			t.Errorf("%s gives %v, want %q", fragment, problems, want)
		}
	}
}
