package render

import (
	"slices"
	"strings"
	"testing"
)

func TestWhatIsReadOnlyAtTheStartIsNeverLeftStale(t *testing.T) {
	expand := strings.NewReplacer(
		"SMALL", `image: "c:1", memory: 8Mi, cpu: 1m`,
		"HEAP", `{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Gi}}}`,
		"MAINS", `{name: A, valueFrom: {resourceFieldRef: {containerName: main, resource: limits.memory}}}`,
		"TIER", `{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels['tier']"}}}`,
		"FILES", `pod: {extraVolumes: [{name: v, downwardAPI: {items: [
			{path: meta/tier, fieldRef: {fieldPath: "metadata.labels['tier']"}},
			{path: memory, resourceFieldRef: {containerName: main, resource: limits.memory}}]}}]}`,
	).Replace
	const (
		grow, relabel, upgrade = `{memory: 2Gi}`, `{pod: {labels: {tier: b}}}`, `{image: "db:2", pod: {labels: {tier: b}}}`
		shm                    = `{volumeMounts: [{name: v, mountPath: /v}], pod: {extraVolumes: [{name: v, emptyDir: {medium: Memory}}]}}`
	)
	for name, c := range map[string]struct {
		base    []string
		edit    string
		replace bool
	}{
		"its own limit":                        {[]string{`{env: [HEAP]}`}, grow, true},
		"its own limit, though it restarts":    {[]string{`{env: [HEAP]}`}, `{image: "db:2", memory: 2Gi}`, true},
		"a limit that rounds to the same":      {[]string{`{env: [HEAP]}`}, `{memory: 900Mi}`, false},
		"another resource than it reads":       {[]string{`{env: [HEAP]}`}, `{cpu: 2}`, false},
		"a request":                            {[]string{`{env: [{name: A, valueFrom: {resourceFieldRef: {resource: requests.cpu}}}]}`}, `{cpu: 2}`, true},
		"a limit that it did not have":         {[]string{`{env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]}`}, `{pod: {resources: {limits: {cpu: 2}}}}`, true},
		"a limit by way of a hidden variable":  {[]string{`{env: [HEAP, {name: B, value: $(A)}], pod: {extraEnv: [{name: A, value: x}]}}`}, grow, true},
		"main's limit, in a sidecar":           {[]string{`{sidecars: [{name: s, SMALL, env: [MAINS]}]}`}, grow, true},
		"main's limit, in an init container":   {[]string{`{initContainers: [{name: i, SMALL, env: [MAINS]}]}`}, grow, true},
		"a sidecar's limit, as main's changes": {[]string{`{sidecars: [{name: s, SMALL, env: [HEAP]}]}`}, grow, false},

		"a label":                            {[]string{`{env: [TIER]}`}, relabel, true},
		"a label that goes":                  {[]string{`{env: [TIER]}`, relabel}, `{pod: {labels: null}}`, true},
		"another label than it reads":        {[]string{`{env: [TIER]}`}, `{pod: {labels: {other: b}}}`, false},
		"a label, as its reader restarts":    {[]string{`{env: [TIER]}`}, upgrade, false},
		"a label, as another one restarts":   {[]string{`{sidecars: [{name: s, SMALL, env: [TIER]}]}`}, upgrade, true},
		"an annotation":                      {[]string{`{env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['a']"}}}]}`}, `{pod: {annotations: {a: b}}}`, true},
		"the revision":                       {[]string{`{env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels['podstead.dev/revision']"}}}]}`}, grow, true},
		"a field that no revision can alter": {[]string{`{env: [{name: A, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]}`}, relabel, false},

		"a file that the node refreshes":      {[]string{`{FILES, volumeMounts: [{name: v, mountPath: /v}]}`}, `{memory: 2Gi, pod: {labels: {tier: b}}}`, false},
		"a file under subPath":                {[]string{`{FILES, volumeMounts: [{name: v, mountPath: /v, subPath: memory}]}`}, grow, true},
		"a directory under subPath":           {[]string{`{FILES, volumeMounts: [{name: v, mountPath: /v, subPath: meta/}]}`}, upgrade, true},
		"another file than the subPath":       {[]string{`{FILES, volumeMounts: [{name: v, mountPath: /v, subPath: meta}]}`}, grow, false},
		"a file that may be the subPathExpr":  {[]string{`{FILES, volumeMounts: [{name: v, mountPath: /v, subPathExpr: $(A)}]}`}, grow, true},
		"a file that an init container reads": {[]string{`{FILES, initContainers: [{name: i, SMALL, volumeMounts: [{name: v, mountPath: /v}]}]}`}, grow, true},
		"a file of an essential sidecar":      {[]string{`{FILES, sidecars: [{name: s, essential: true, SMALL, volumeMounts: [{name: v, mountPath: /v}]}]}`}, grow, false},
		"a projected file": {[]string{`{volumeMounts: [{name: v, mountPath: /v, subPath: all}],
			pod: {extraVolumes: [{name: v, projected: {sources: [{downwardAPI: {items: [{path: all, fieldRef: {fieldPath: metadata.labels}}]}}]}}]}}`}, relabel, true},

		"a tmpfs as large as the pod":         {[]string{shm}, grow, true},
		"a tmpfs, as the cpu changes":         {[]string{shm}, `{cpu: 2}`, false},
		"a tmpfs with a lower limit":          {[]string{shm, `{pod: {extraVolumes: [{emptyDir: {sizeLimit: 1Gi}}]}}`}, grow, false},
		"a tmpfs that the pod's limit capped": {[]string{shm, `{pod: {extraVolumes: [{emptyDir: {sizeLimit: 1500Mi}}]}}`}, grow, true},
		"a tmpfs in a pod with no limit":      {[]string{shm, `{sidecars: [{name: s, SMALL, hardening: {exceptions: [{allow: unlimitedMemory}]}}]}`}, grow, false},
		"an emptyDir on disk":                 {[]string{`{hardening: {writablePaths: [/tmp]}}`}, grow, false},
	} {
		var base []string
		for _, fragment := range c.base {
			base = append(base, expand(fragment))
		}
		if got := Compare(workloadWith(t), templateWith(t, base...), templateWith(t, append(base, c.edit)...)); got.Replace != c.replace || len(got.Fields) == 0 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAnInstanceThatReadsItsTemplateIsReplacedWhenItMoves(t *testing.T) {
	workload := workloadWith(t, `{podNamingRule: Combined, instances: [{name: other}],
		env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels['podstead.dev/template']"}}}]}`)
	if templates := Templates(&workload.Spec); !Compare(workload, templates[""], templates["other"]).Replace {
		t.Error("it keeps the name of its old template")
	}
}

func TestChecksumsAndWhatIsReadAtCreationTakeANewPod(t *testing.T) {
	for entry, replace := range map[string]bool{
		`checksum/config: a`:                           true,
		`vault.example.com/config-checksum: a`:         true,
		`configHash: a`:                                true,
		`config-a.yaml-sha256sum: a`:                   true,
		`rollme: a`:                                    true,
		`kubectl.kubernetes.io/restartedAt: a`:         true,
		`settings: ` + strings.Repeat("5e", 32):        true,
		`settings: sha256:` + strings.Repeat("5e", 32): true,
		`sidecar.istio.io/inject: "true"`:              true,
		`kubernetes.io/egress-bandwidth: 1M`:           true,
		`checksum/empty: ""`:                           true,
		`prometheus.io/scrape: "true"`:                 false,
		`terraform.hashicorp.com/workspace: a`:         false,
		`shard: a`:                                     false,
		`git-sha: ` + strings.Repeat("5e", 20):         false,
	} {
		for _, field := range []string{"labels", "annotations"} {
			plain, with := templateWith(t), templateWith(t, `{pod: {`+field+`: {`+entry+`}}}`)
			comes, goes := Compare(workloadWith(t), plain, with), Compare(workloadWith(t), with, plain)
			if comes.Replace != replace || goes.Replace != replace {
				t.Errorf("%s {%s}: adding it is %+v, and removing it is %+v", field, entry, comes, goes)
			}
		}
	}
}

func TestOnlyTheChecksumThatChangedIsBlamed(t *testing.T) {
	const base = `{pod: {annotations: {checksum/a: "1", checksum/b: "1", note: "1"}}}`
	workload, from := workloadWith(t), templateWith(t, base)
	if change := Compare(workload, from, templateWith(t, base, `{memory: 2Gi, pod: {annotations: {note: "2"}}}`)); change.Replace {
		t.Errorf("with the same checksums, got %+v", change)
	}
	got := ReplacingFields(workload, from, templateWith(t, base, `{memory: 2Gi, pod: {annotations: {checksum/b: "2", note: "2"}}}`))
	if !slices.Equal(got, []string{`pod.annotations["checksum/b"]`}) {
		t.Errorf("got %q", got)
	}
}
