package check_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/check"
	"github.com/podstead/podstead/internal/workload/input"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/test/framework/cluster"
)

// outcome is how far a manifest gets.
type outcome string

const (
	refused        outcome = "the API server refuses it"
	objectsRefused outcome = "the API server refuses what it renders"
	accepted       outcome = "all is accepted"
)

var specsByOutcome = map[outcome][]string{
	accepted: {
		`{}`, `{cpu: 0.5}`, `{cpu: "0.5"}`, `{memory: 1288490188800m}`, `{cpu: 2, memory: 1.5Gi}`, `{memory: 1e9}`, `{replicas: 2.0}`, `{replicas: null, placement: null}`,
		`{provides: {dns: 53/UDP, tcp: 53}, hostPorts: {dns: 53}}`,
		`{provides: {a: 8080}, service: {type: LoadBalancer, externalTrafficPolicy: Local, perInstance: true}}`,
		`{replicas: 3, podNamingRule: Combined, instances: [{name: a, ordinals: {ranges: [{start: 5, end: 9}]}}]}`,
		`{volumes: [{name: d, size: 1Gi, mountPath: /d}], placement: {arch: [arm64], disk: {media: [nvme, ssd]}}}`,
		`{grants: [{name: g, secretClass: c, mountPath: /g, lifetime: 1h, mode: 0640, rotation: {tolerates: reload}}]}`,
		`{sidecars: [{name: s, SMALL, essential: true, probes: {startup: {exec: {command: [a]}}}}], initContainers: [{name: i, SMALL}]}`,
		`{hardening: {user: 0, exceptions: [{allow: runAsRoot, reason: r}]}}`,
		`{pod: {containerSecurityContext: {privileged: true}, hostNetwork: true, disruptionBudget: {minAvailable: 50%}}}`,
		`{pod: {resources: {limits: {example.com/gpu: 1}}, tolerations: [{operator: Exists}]}}`,
		`{restarts: [{at: "2026-01-01T00:00:00Z", container: main}]}`,
	},
	refused: {
		`{cpu: true}`, `{cpu: {}}`, `{cpu: []}`, `{memory: 512m}`, `{memory: 2GB}`, `{memory: null}`, `{memory: -1}`, `{image: "a b"}`, `{image: ""}`,
		`{replcias: 1}`, `{Replicas: 1}`, `{pod: {affinity: {nodeAfinity: {}}}}`, `{replicas: "1"}`, `{replicas: 1.5}`, `{replicas: 10001}`,
		`{args: [null]}`, `{args: [1]}`, `{env: [{name: A, value: yes}]}`, `{env: [{name: A}, {name: A}]}`, `{env: [{value: a}]}`,
		`{placement: {arch: [a, a]}}`, `{placement: {os: plan9}}`, `{provides: {Web: 80}}`, `{provides: {web: 0}}`, `{hostPorts: {other: 80}}`,
		`{hardening: {user: 0}}`, `{hardening: {user: 0, exceptions: [{allow: seccompUnconfined, reason: r}]}}`,
		`{hardening: {exceptions: [{allow: runAsRoot, reason: " "}]}}`, `{probes: {liveness: {periodSeconds: 4294967296}}}`,
		`{sidecars: [{name: main, SMALL}]}`, `{sidecars: [{name: s, SMALL, probes: {readiness: {}}}]}`,
		`{provides: {a: 80}, sidecars: [{name: s, SMALL, provides: {a: 81}}]}`, `{sidecars: [{name: i, SMALL}], initContainers: [{name: i, SMALL}]}`,
		`{grants: [{name: g, mountPath: /g}]}`, `{grants: [{name: g, secret: s, mountPath: /g, mode: 640}]}`,
		`{grants: [{name: g, secret: s, env: {A: a}, rotation: {tolerates: reload}}]}`, `{grants: [{name: g, secretClass: c, mountPath: /g, lifetime: 29s}]}`,
		`{instances: [{name: a}, {name: b}]}`, `{replicas: 2, instances: [{name: a, replicas: 2, ordinals: {discrete: [1]}}]}`,
		`{instances: [{name: ` + strings.Repeat("a", 51) + `}]}`, `{pod: {labels: {podstead.dev/workload: other}}}`, `{pod: {disruptionBudget: {}}}`,
		`{service: {ports: [{name: a, nodePort: 30000}]}}`, `{restarts: [{at: yesterday}]}`, `{restarts: [{at: "2026-01-01T00:00:00Z", container: c}]}`,
	},
	objectsRefused: {
		`{probes: {liveness: {}}}`, `{probes: {liveness: {tcpSocket: {port: 1}, successThreshold: 2}}}`, `{lifecycle: {preStop: {}}}`,
		`{env: [{name: "A=B"}]}`, `{env: [{name: A, valueFrom: {fieldRef: {fieldPath: spec.nothing}}}]}`, `{envFrom: [{}]}`,
		`{pod: {tolerations: [{key: a, operator: Is}]}}`, `{pod: {nodeSelector: {"a b": c}}}`, `{pod: {dnsPolicy: None}}`,
		`{pod: {hostAliases: [{ip: nowhere}]}}`, `{pod: {resources: {requests: {example.com/gpu: 1}}}}`,
		`{pod: {topologySpreadConstraints: [{maxSkew: 0, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]}}`,
		`{pod: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: []}}}}}`,
		`{pod: {extraVolumes: [{name: v, emptyDir: {}, secret: {secretName: s}}]}}`,
		`{pod: {hostNetwork: true}, provides: {a: 8080}, hostPorts: {a: 8081}}`,
		`{volumes: [{name: d, size: 1Gi}], volumeMounts: [{name: d, mountPath: /d, subPath: ../up}]}`,
		`{volumes: [{name: d, size: 1Gi, accessModes: [ReadWriteOncePod, ReadWriteMany]}]}`,
		`{provides: {a: 8080, b: 8081}, service: {type: NodePort, ports: [{name: a, nodePort: 30001}, {name: b, nodePort: 30001}]}}`,
	},
}

var classSpecsByOutcome = map[outcome][]string{
	accepted: {`{k8sSearch: {}}`, `{autoTls: {ca: {secretName: s, autoGenerate: true, lifetime: 1h}}}`},
	refused:  {`{}`, `{autoTLS: {}}`, `{k8sSearch: {}, autoTls: {ca: {secretName: s}}}`, `{autoTls: {ca: {secretName: s, lifetime: 1h}}}`},
}

const smallContainer = "image: i, memory: 32Mi, cpu: 1m"

func manifestOf(t *testing.T, kind, name string, fragments ...string) string {
	t.Helper()
	fields := map[string]json.RawMessage{}
	for _, fragment := range fragments {
		if err := yaml.Unmarshal([]byte(strings.ReplaceAll(fragment, "SMALL", smallContainer)), &fields); err != nil {
			t.Fatal(err)
		}
	}
	spec, err := json.Marshal(fields)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf(`{"apiVersion": "podstead.dev/v1alpha1", "kind": %q, "metadata": {"name": %q}, "spec": %s}`+"\n", kind, name, spec)
}

func TestCheckAgreesWithTheCluster(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t, "--no-node")
		t.Run("offline", func(t *testing.T) {
			ns := s.Namespace(t)
			for want, specs := range specsByOutcome {
				for _, spec := range specs {
					compareOutcomes(t, ns, manifestOf(t, "Workload", "w", "{SMALL}", spec), want)
				}
			}
			for want, specs := range classSpecsByOutcome {
				for _, spec := range specs {
					compareOutcomes(t, ns, manifestOf(t, "SecretClass", "c", spec), want)
				}
			}
			for _, name := range []string{"", "W", "0a", "a.b", strings.Repeat("a", 53)} {
				compareOutcomes(t, ns, manifestOf(t, "Workload", name, "{SMALL}"), refused)
			}
		})
		t.Run("live", func(t *testing.T) { checkLive(t, s.Namespace(t)) })
	})
}

func compareOutcomes(t *testing.T, ns *cluster.Namespace, manifest string, want outcome) {
	t.Helper()
	documents, err := input.Read([]string{"-"}, strings.NewReader(manifest))
	if err != nil {
		t.Fatal(err)
	}
	report, err := check.Run(t.Context(), check.Request{Documents: documents, Namespace: ns.Name})
	if err != nil {
		t.Fatal(err)
	}
	offline := accepted
	for _, finding := range report.Findings {
		if finding.Code == check.CodeObjectRefused {
			offline = objectsRefused
		} else if finding.Severity == check.Error {
			offline = refused
		}
	}
	online, why := outcomeOnServer(t, ns, documents[0])
	if offline != want || online != want {
		t.Errorf("%swant: %s\noffline: %s %v\nonline: %s (%v)", manifest, want, offline, report.Findings, online, why)
	}
}

// outcomeOnServer also holds the offline defaults to the server's.
func outcomeOnServer(t *testing.T, ns *cluster.Namespace, document input.Document) (outcome, error) {
	t.Helper()
	try := func(object client.Object) error {
		err := ns.Client().Create(t.Context(), object, client.DryRunAll, client.FieldValidation("Strict"))
		if err != nil && !apierrors.IsInvalid(err) && !apierrors.IsBadRequest(err) {
			t.Fatal(err)
		}
		return err
	}
	stored := document.Object.DeepCopy()
	if err := try(stored); err != nil {
		return refused, err
	}
	offline := input.Judge(document, ns.Name).Workload
	if offline == nil {
		return accepted, nil
	}
	var online v1alpha1.Workload
	if err := (input.Document{Object: stored}).Decode(&online); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(online.Spec, offline.Spec); diff != "" {
		t.Errorf("the spec (-server +offline):\n%s", diff)
	}
	for object := range render.Objects(offline.Workload, offline.Templates, offline.Instances.Wanted) {
		if err := try(object.(client.Object)); err != nil {
			return objectsRefused, err
		}
	}
	return accepted, nil
}

func checkLive(t *testing.T, ns *cluster.Namespace) {
	ns.Apply("%s", manifestOf(t, "Workload", "old", "{SMALL, replicas: 0, volumes: [{name: d, size: 2Gi}]}"))
	ns.Apply(`
{apiVersion: v1, kind: Service, metadata: {name: theirs}, spec: {selector: {app: a}, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: taken-0}, spec: {nodeName: only, containers: [{name: c, image: i, resources: {requests: {memory: 3Gi}}}]}}`)
	node, err := input.Read([]string{"-"}, strings.NewReader(`{apiVersion: v1, kind: Node, metadata: {name: only},
status: {allocatable: {cpu: "4", memory: 4Gi, pods: "9"}, conditions: [{type: Ready, status: "True"}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	if err := ns.Cluster.Client.Create(t.Context(), node[0].Object); err != nil {
		t.Fatal(err)
	}

	const base = "{SMALL, pod: {labels: {app: a}, tolerations: [{operator: Exists}]}}"
	command := ns.Cluster.Command(t.Context(), cluster.Binary(t), "check", "-f", "-", "-n", ns.Name, "-o", "json")
	command.Stdin = strings.NewReader(manifestOf(t, "Workload", "big", base, "{memory: 2Gi}") +
		manifestOf(t, "Workload", "old", base, "{podNamingRule: Combined}") +
		manifestOf(t, "Workload", "sided", base, "{sidecars: [{name: s, SMALL}]}") +
		manifestOf(t, "Workload", "taken", base))
	out, err := command.Output()
	var report check.Report
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 || json.Unmarshal(out, &report) != nil {
		t.Fatalf("want exit 1 and JSON, got %#v and %s", err, out)
	}
	var got []string
	for _, finding := range report.Findings {
		got = append(got, fmt.Sprintf("%s %s", finding.Workload, finding.Code))
	}
	for _, placement := range report.Placements[:2] {
		got = append(got, fmt.Sprint(placement.Workload, placement.EligibleNodes, placement.FreeNodes))
	}
	want := []string{"big W_NO_ROOM_NOW", "old E_IMMUTABLE", "sided W_FOREIGN_SERVICE", "taken E_NAME_CONFLICT", "big[only] []", "old[only] [only]"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
