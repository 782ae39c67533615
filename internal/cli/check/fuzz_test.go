package check_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/podstead/podstead/internal/cli/check"
	"github.com/podstead/podstead/internal/workload/input"
	"github.com/podstead/podstead/internal/workload/render"
)

func FuzzAWorkloadIsJudgedAndWhatPassesCanBeRendered(f *testing.F) {
	for _, name := range []string{"postgres", "queue", "secretclass"} {
		text, err := os.ReadFile("../../../examples/" + name + ".yaml")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	for _, line := range []string{
		"provides: {a: 53/UDP, b: 80}", "ordinals: {ranges: [{start: 0, end: 2147483647}]}", "instances: [{name: a, memory: 1Gi, env: [{name: A}]}]",
		"memory: 1e999999999", `cpu: "1e-999999999"`, "volumes: [{name: d, size: 8Ei}]", "pod: {resources: {limits: {cpu: '1e999999999'}}}",
		"grants: [{name: g, secretClass: c, mountPath: /g, lifetime: 99999999h}]", "rollout: {maxUnavailable: 50%}",
	} {
		f.Add(workload("w", line))
	}
	f.Fuzz(func(t *testing.T, text string) {
		// Whoever runs the seeds as tests would otherwise wait for the whole run's time-out.
		defer time.AfterFunc(time.Minute, func() { panic("this takes for ever:\n" + text) }).Stop()
		documents, err := input.Read([]string{"-"}, strings.NewReader(text))
		if err != nil {
			return
		}
		report, err := check.Run(t.Context(), check.Request{Documents: documents, Namespace: "default"})
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range report.Findings {
			if finding.Line < 1 || finding.Line > len(text) || finding.Message == "" {
				t.Errorf("the finding %+v does not say where and what", finding)
			}
		}
		workloads, err := input.Workloads(documents, "default")
		if err != nil && !report.Failed() {
			t.Errorf("check passes what render refuses: %v", err)
		}
		for _, w := range workloads {
			for object := range render.Objects(w.Workload, w.Templates, w.Instances.Wanted[:min(len(w.Instances.Wanted), 3)]) {
				if object.GetObjectKind().GroupVersionKind().Empty() {
					t.Errorf("a %T has no kind", object)
				}
			}
			restored, err := render.SpecIn(render.History(w.Workload, w.Templates))
			if err != nil {
				t.Fatal(err)
			}
			for name, template := range render.Templates(restored) {
				if template.Revision != w.Templates[name].Revision {
					t.Errorf("from the history, the template %q has another revision", name)
				}
			}
		}
	})
}
