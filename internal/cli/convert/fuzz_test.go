package convert

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/input"
)

func FuzzAManifestIsTheWorkloadAndNothingElse(f *testing.F) {
	ledger, err := os.ReadFile("testdata/ledger.yaml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(ledger))
	f.Add(set(`"odd\n---\nfield": 1,`, `ports: [{containerPort: 80}, {containerPort: 80, protocol: UDP}]`) + service("db", "ports: [{port: 1, targetPort: x}]"))
	f.Add(set(`initContainers: [{name: main, restartPolicy: Always}],`, `args: ["a\n---\nb", "no"], securityContext: {capabilities: {add: [ALL]}}`))
	f.Add("{apiVersion: apps/v1, kind: Deployment, spec: {strategy: {rollingUpdate: {maxSurge: x}}}}\n---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {selector: {}}}")
	f.Fuzz(func(t *testing.T, text string) {
		documents, err := input.Read([]string{"-"}, strings.NewReader(text))
		if err != nil {
			return
		}
		conversion, _ := Documents(documents) // A refusal has no results.
		for _, result := range conversion.Results {
			manifest, err := result.Manifest()
			if err != nil {
				continue
			}
			written, err := input.Read([]string{"-"}, bytes.NewReader(manifest))
			if err != nil || len(written) != 1 {
				t.Fatalf("%d objects (%v) in:\n%s", len(written), err, manifest)
			}
			var workload v1alpha1.Workload
			if err := written[0].Decode(&workload); err != nil {
				t.Fatal(err)
			}
			got, _ := json.Marshal(workload)
			if want, _ := json.Marshal(result.Workload); !bytes.Equal(got, want) {
				t.Errorf("the manifest of\n%s\nis read as\n%s", want, got)
			}
		}
	})
}
