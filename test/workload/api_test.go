package workload

import (
	"strings"
	"testing"
)

func TestTheAPIServerRefusesWhatItCanSee(t *testing.T) {
	f := newFixture(t)
	for fragment, want := range map[string]string{
		`{memory: null}`:                      "spec.memory",
		`{memory: 512m}`:                      "'m' means thousandths",
		`{memory: 2GB}`:                       "there is no 'B'",
		`{memory: -1}`:                        "spec.memory",
		`{cpu: "1e1.5"}`:                      "spec.cpu",
		`{cpu: "1e4294967296"}`:               "spec.cpu",
		`{image: "a b"}`:                      "white space",
		`{replicas: 10001}`:                   "spec.replicas",
		`{provides: {Web: 80}}`:               "a port's name",
		`{provides: {web: 0}}`:                "from 1 to 65535",
		`{provides: {web: 80/udp}}`:           "spec.provides.web",
		`{hostPorts: {other: 80}}`:            "spec.hostPorts",
		`{hardening: {user: 0}}`:              "allows runAsRoot",
		`{hardening: {writablePaths: [tmp]}}`: "absolute path",
		`{hardening: {exceptions: [{allow: runAsRoot, reason: " "}]}}`:           "say why",
		`{hardening: {exceptions: [{allow: "capability:CAP_KILL", reason: r}]}}`: "capability:NET_BIND_SERVICE",
		`{probes: {liveness: {tcpSocket: {port: 4294967296}}}}`:                  "spec.probes.liveness.tcpSocket.port",
		`{probes: {liveness: {periodSeconds: 4294967296}}}`:                      "spec.probes.liveness.periodSeconds",
		`{pod: {resources: {limits: {cpu: "1e999999999"}}}}`:                     "spec.pod.resources.limits.cpu",

		`{sidecars: [{name: main, image: i, SMALL}]}`:                                            "name of the main container",
		`{sidecars: [{name: s, image: i, SMALL, provides: {http: 81}}]}`:                         "port names are unique",
		`{sidecars: [{name: s, image: i, SMALL, probes: {readiness: {}}}]}`:                      "essential: true",
		`{sidecars: [{name: s, image: i, SMALL}], initContainers: [{name: s, image: i, SMALL}]}`: "same name",

		`{grants: [{name: g, mountPath: /g}]}`:                                                    "exactly one of secret",
		`{grants: [{name: g, secret: s}]}`:                                                        "set mountPath",
		`{grants: [{name: g, secret: s, mountPath: /g, mode: 640}]}`:                              "octal",
		`{grants: [{name: g, secret: s, env: {A: a}, rotation: {tolerates: reload}}]}`:            "cannot change under a running process",
		`{grants: [{name: g, secret: s, mountPath: /g, rotation: {command: [kill, -HUP, "1"]}}]}`: "tolerates: reload",

		`{grants: [{name: g, secret: s, mountPath: /g, scope: [pod]}]}`:                          "are for a secretClass",
		`{grants: [{name: g, secretClass: c, mountPath: /g, lifetime: 29s}]}`:                    "at least 30s",
		`{grants: [{name: g, secretClass: c, mountPath: /g, lifetime: 1d}]}`:                     "spec.grants[0].lifetime",
		`{grants: [{name: g, serviceAccount: a, mountPath: /g, lifetime: 9m}]}`:                  "10m for a serviceAccount",
		`{grants: [{name: g, serviceAccount: a, mountPath: /g, rotation: {tolerates: ignore}}]}`: "cannot be ignored",

		`{instances: [{name: a, replicas: 2}]}`:                                         "add up to more than spec.replicas",
		`{ordinals: {discrete: [-1]}}`:                                                  "spec.ordinals.discrete[0]",
		`{ordinals: {ranges: [{start: 2, end: 1}]}}`:                                    "swap them",
		`{replicas: 2, instances: [{name: a, replicas: 2, ordinals: {discrete: [1]}}]}`: "fewer ordinals than replicas",
		`{instances: [{name: ` + strings.Repeat("a", 51) + `}]}`:                        "at most 51 characters together",
		`{instances: [{name: a, labels: {podstead.dev/template: b}}]}`:                  "use another prefix",

		`{pod: {labels: {podstead.dev/workload: other}}}`:                 "use another prefix",
		`{pod: {disruptionBudget: {}}}`:                                   "exactly one of minAvailable and maxUnavailable",
		`{pod: {disruptionBudget: {minAvailable: 1, maxUnavailable: 1}}}`: "exactly one of minAvailable and maxUnavailable",
		`{pod: {disruptionBudget: {minAvailable: "1"}}}`:                  "percentage such as",
		`{rollout: {maxUnavailable: 0}}`:                                  "set paused",
		`{service: {ports: [{name: http, nodePort: 30000}]}}`:             "needs type NodePort",
		`{restarts: [{at: "2026-01-01t00:00:00z"}]}`:                      "spec.restarts[0].at",
		`{restarts: [{at: "2026-01-01T00:00:00Z", container: typo}]}`:     "name of a sidecar",
	} {
		if err := f.TryApply(t.Context(), f.manifest("w", server, fragment)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", fragment, err, want)
		}
	}
	for name, want := range map[string]string{strings.Repeat("a", 53): "at most 52 characters", "0a": "start it with a letter", "a.b": "use only a-z"} {
		if err := f.TryApply(t.Context(), f.manifest(name, server)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("name %s: got %v, want an error with %q", name, err, want)
		}
	}
}

func TestTheAPIServerRefusesEditsThatWouldStrandData(t *testing.T) {
	f := newFixture(t)
	f.create(`{replicas: 0, volumes: [{name: data, size: 1Gi}]}`)
	if err := f.tryEdit(`{podNamingRule: Combined}`); err == nil || !strings.Contains(err.Error(), "podNamingRule cannot change") {
		t.Errorf("got %v", err)
	}
}

// Only the claims know whether a size was ever granted.
func TestTheAPIServerLetsASizeBeTakenBack(t *testing.T) {
	f := newFixture(t)
	f.create(`{replicas: 0, volumes: [{name: data, size: 2Gi}, {name: log, size: 2000000}]}`)
	f.edit(`{volumes: [{name: data, size: 1Gi}, {name: log, size: 1000000}]}`)
}
