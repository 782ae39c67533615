package check_test

import (
	"os"
	"slices"
	"testing"

	"github.com/podstead/podstead/internal/cli/check"
)

func exampleText(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../../examples/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text) + "---\n"
}

func TestTheZonesExampleIsAdmittedOnTheZonesNodeAlone(t *testing.T) {
	request := check.Request{Inventory: inventoryOf(t, exampleText(t, "nodes.yaml")+exampleText(t, "zones-nodes.yaml"))}
	report := run(t, exampleText(t, "zones.yaml"), request)
	expect(t, report, "9 I_ZONE_HARDENING has a writable root")
	if got := report.Placements[0].EligibleNodes; !slices.Equal(got, []string{"omnios"}) {
		t.Errorf("it is eligible for %v", got)
	}
}

func TestAWorkloadForLinuxIsKeptFromTheZonesNode(t *testing.T) {
	request := check.Request{Inventory: inventoryOf(t, exampleText(t, "zones-nodes.yaml"))}
	const tolerant = "pod: {tolerations: [{operator: Exists}]}"
	expect(t, run(t, workload("w", "replicas: 1"), request), "4 E_PLACEMENT_UNSATISFIABLE taint")
	expect(t, run(t, workload("w", tolerant), request), "4 W_WRONG_OS set placement.os to linux")
	expect(t, run(t, workload("w", tolerant, "placement: {os: linux}"), request), "4 E_PLACEMENT_UNSATISFIABLE placement.os")
}

func TestWhatAZoneRefusesIsReportedWhereItWasWritten(t *testing.T) {
	const (
		withInit = "\n  initContainers: [{name: c, SMALL}]"
		refused  = " E_ZONE_REFUSED "
	)
	for spec, want := range map[string][]string{
		"pod: {runtimeClassName: zones, serviceAccountName: a}": nil,
		"pod: {resources: {limits: {cpu: 535m}}}":               {"7" + refused + "spec.pod.resources.limits[cpu]: a zones node would refuse the pod: a zone's cpu is capped in steps of 10m; use a multiple, such as 540m"},
		"cpu: 64": {"7" + refused + "spec.cpu: "},
		"instances:\n  - name: a\n    memory: 32Mi":                          {"9" + refused + "spec.instances[a].memory: "},
		"pod:\n    containerSecurityContext: {readOnlyRootFilesystem: true}": {"8" + refused + "spec.pod.containerSecurityContext.readOnlyRootFilesystem: "},
		"pod: {securityContext: {seccompProfile: {type: RuntimeDefault}}}":   {"7" + refused + "spec.pod.securityContext.seccompProfile.type: "},
		"provides: {a: 8080}\n  hostPorts: {a: 8080}":                        {"8" + refused + "spec.hostPorts.a: "},
		"grants:\n  - {name: g, secret: s, mountPath: /g, subPath: k}":       {"8" + refused + "spec.grants[0].subPath: "},
		"volumes: [{name: d, size: 1Gi, mountPath: /dev/d}]":                 {"7" + refused + "spec.volumes[d].mountPath: "},
		"initContainers:\n  - {name: c, image: other, memory: 9Mi, cpu: 1}":  {"8" + refused + "spec.initContainers[0].image: "},
		"volumes: [{name: d, size: 1Gi, mountPath: /d}]" + withInit:          {"7" + refused + "mount the same volume there in each"},
		"grants: [{name: g, secret: s, mountPath: /g}]" + withInit:           {"7" + refused + "give the grant as env"},
		"hardening: {writablePaths: [/tmp]}" + withInit:                      {"7" + refused + "remove it, as a zone's root is writable"},
		"pod: {serviceAccountName: a}" + withInit:                            {"7" + refused + "automountServiceAccountToken"},
		"pod: {labels: {a: b}}\n  sidecars: [{name: s, SMALL}]":              {"7" + refused + "spec.pod.shareProcessNamespace: "},
		"pod: {resources: {limits: {cpu: 1}}}" + withInit:                    {"7 W_ZONE_UNCAPPED spec.pod.resources.limits[cpu]: "},
		"provides: {web: 80}": {"7 W_PRIVILEGED_PORT only root"},
		"hardening: {user: 1}\n  pod: {shareProcessNamespace: true}\n  sidecars: [{name: s, SMALL, hardening: {user: 2}}]": nil,
	} {
		t.Run(spec, func(t *testing.T) {
			t.Parallel()
			report := run(t, workload("w", "placement: {os: illumos}", "memory: 512Mi", spec), check.Request{})
			expect(t, report, append([]string{"5 I_ZONE_HARDENING spec.placement.os: "}, want...)...)
		})
	}
}

func TestOneTemplateCanBeForAZone(t *testing.T) {
	expect(t, run(t, workload("w", "instances:", "- name: a", "  placement: {os: illumos}", "memory: 32Mi"), check.Request{}),
		"7 I_ZONE_HARDENING spec.instances[a].placement.os: ", "8 E_ZONE_REFUSED at least 384Mi")
}
