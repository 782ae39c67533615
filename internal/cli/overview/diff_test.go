package overview

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/rollout"
)

func fullDiff() Diff {
	login := grant.SourceRef{Kind: grant.SourceSecret, Name: "login"}
	change := WorkloadChange{
		Namespace: "ns", Name: "db", InFile: true, Fields: []string{"memory"},
		Forecast: rollout.Forecast{
			Warnings: []string{"a claim was deleted"},
			Instances: []rollout.InstanceForecast{{
				Name: "db-0", Effect: rollout.Effect{Action: rollout.ActionNothing},
				Held: []rollout.Effect{{
					Action: rollout.ActionRestart, Containers: []string{"side"}, Resizes: true, Fields: []string{"memory"}, Causes: []string{"why"}, HeldBy: "rollout.manual",
				}},
			}},
			Objects: []rollout.ObjectForecast{{Kind: "PersistentVolumeClaim", Name: "data-db-0", Verb: plan.Patch}},
		},
		Contents: []rollout.ContentChange{{Instance: "db-0", Container: "main", Grant: "g", Source: login, Keys: []string{"k"}, Method: v1alpha1.ToleratesReload}},
	}
	return Diff{
		Sources:   []SourceDiff{{Kind: "Secret", Namespace: "other", Name: "login", State: Changed, Keys: []string{"k"}}},
		Workloads: []WorkloadDiff{change.Describe()}, Warnings: []string{"some are left out"},
	}
}

func TestADiffIsDrawnWithItsWarnings(t *testing.T) {
	const want = `secret/login in other  changed  k
pw/db             changed      memory
│  Warning: a claim was deleted
├─ db-0           reload main
│     held by rollout.manual: restart side and resize (memory; why)
│     grant g of main follows the change to k in Secret login
└─ pvc/data-db-0  grow
Warning: some are left out
`
	if diff := cmp.Diff(want, fullDiff().Tree("ns", Style{})); diff != "" {
		t.Error(diff)
	}
}

func TestTheJSONOfADiffIsFrozen(t *testing.T) {
	const want = `{"sources":[{"kind":"Secret","namespace":"other","name":"login","state":"Changed","keys":["k"]}],` +
		`"workloads":[{"namespace":"ns","name":"db","inFile":true,"state":"Changed","fields":["memory"],"warnings":["a claim was deleted"],` +
		`"instances":[{"name":"db-0","action":"nothing",` +
		`"held":[{"action":"restart","containers":["side"],"resizes":true,"fields":["memory"],"causes":["why"],"heldBy":"rollout.manual"}],` +
		`"rotations":[{"container":"main","grant":"g","source":{"kind":"Secret","name":"login"},"method":"reload","certain":true,"keys":["k"]}]}],` +
		`"objects":[{"kind":"PersistentVolumeClaim","name":"data-db-0","action":"grow"}]}],"warnings":["some are left out"]}`
	got, err := json.Marshal(fullDiff())
	if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
