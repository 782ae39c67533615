package check_test

import (
	"testing"

	"github.com/podstead/podstead/internal/cli/check"
)

const (
	leads    = "leader: {exec: {command: [leads]}}"
	led      = "replication: {" + leads + ", switchover: [move]}"
	members  = "replication: {join: [add], leave: [remove]}"
	budgeted = "pod: {disruptionBudget: {maxUnavailable: 1}}"
)

func TestUnsafeOrInvalidReplicationIsReportedWithItsFieldAndFix(t *testing.T) {
	const byZone, zoneKey = "rollout: {byZone: true}", "topologyKey: topology.kubernetes.io/zone"
	window := func(more string) string { return `rollout: {windows: [{from: "02:00", to: "04:00", ` + more + `}]}` }
	for name, c := range map[string]struct{ spec, want []string }{
		"a safe leader":   {spec: []string{led, budgeted, "replicas: 3"}},
		"safe members":    {spec: []string{members, budgeted, "replicas: 3"}},
		"a lone instance": {spec: []string{"replication: {" + leads + "}"}},
		"no switchover":   {[]string{"replication: {" + leads + "}", budgeted, "replicas: 2"}, []string{"5 W_NO_SWITCHOVER set replication.switchover"}},
		"no budget":       {[]string{led, "replicas: 2"}, []string{"5 W_NO_BUDGET set pod.disruptionBudget"}},
		"only join":       {[]string{"replication: {join: [add]}"}, []string{"5 W_MEMBERS_ONE_WAY set replication.leave"}},
		"only leave":      {[]string{"replication: {leave: [remove]}"}, []string{"5 W_MEMBERS_ONE_WAY set replication.join"}},

		"two members":               {[]string{"replicas: 2", members, budgeted}, []string{"5 W_QUORUM_AT_RISK use 3"}},
		"two of four may go":        {[]string{"pod: {disruptionBudget: {maxUnavailable: 2}}", members, "replicas: 4"}, []string{"5 W_QUORUM_AT_RISK maxUnavailable: lets 2 of 4 members be down at once, and a majority can spare only 1"}},
		"two of five may go":        {spec: []string{"pod: {disruptionBudget: {maxUnavailable: 2}}", members, "replicas: 5"}},
		"a percentage rounds up":    {[]string{"pod: {disruptionBudget: {maxUnavailable: 34%}}", members, "replicas: 3"}, []string{"5 W_QUORUM_AT_RISK lets 2 of 3"}},
		"too few must stay":         {[]string{"pod: {disruptionBudget: {minAvailable: 2}}", members, "replicas: 5"}, []string{"5 W_QUORUM_AT_RISK minAvailable: lets 3 of 5"}},
		"a rollout takes too many":  {[]string{"rollout: {maxUnavailable: 2}", members, "replicas: 3"}, []string{"5 W_QUORUM_AT_RISK spec.rollout.maxUnavailable: lets 2 of 3", "6 W_NO_BUDGET node drains"}},
		"but for its budget":        {spec: []string{"rollout: {maxUnavailable: 2}", members, budgeted, "replicas: 3"}},
		"no members, and no quorum": {spec: []string{"pod: {disruptionBudget: {maxUnavailable: 2}}", led, "replicas: 3"}},

		"no spread":          {[]string{byZone, "replicas: 3"}, []string{"5 W_NO_ZONE_SPREAD " + zoneKey}},
		"spread over nodes":  {[]string{byZone, "replicas: 3", "pod: {topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, topologyKey: kubernetes.io/hostname}]}"}, []string{"5 W_NO_ZONE_SPREAD one zone"}},
		"spread over zones":  {spec: []string{byZone, "replicas: 3", "pod: {topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, " + zoneKey + "}]}"}},
		"kept apart by zone": {spec: []string{byZone, "replicas: 3", "pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + zoneKey + "}]}}}"}},
		"a site for each":    {spec: []string{byZone, "replicas: 2", "placement: {site: a}", "instances: [{name: b, replicas: 1, placement: {site: b}}]"}},

		"an unknown variable":  {[]string{"replication: {" + leads + `, switchover: [move, "--to=$(MEMBER)"]}`}, []string{"5 E_INVALID_SPEC spec.replication.switchover[1]: \"$(MEMBER)\": no such variable; use $(LEADER) or $(CANDIDATE)"}},
		"an unknown port":      {[]string{"replication: {leader: {httpGet: {port: api}}}"}, []string{"5 E_INVALID_SPEC spec.replication.leader.httpGet.port: \"api\": give the name of a TCP port in provides"}},
		"an unknown container": {[]string{"replication: {" + leads + ", container: tools}"}, []string{"5 E_INVALID_SPEC spec.replication.container: \"tools\": give main or the name of a sidecar"}},
		"an unknown time zone": {[]string{window("timeZone: Berlin")}, []string{"5 E_SCHEMA spec.rollout.windows[0].timeZone: \"Berlin\": give a name from the time zone database"}},
		"an unknown day":       {[]string{window("days: [Saturday]")}, []string{"5 E_SCHEMA spec.rollout.windows[0].days[0]: \"Saturday\" is not allowed; use one of Mon"}},
		"switchover alone":     {[]string{"replication: {switchover: [move]}"}, []string{"5 E_SCHEMA spec.replication.switchover: only a probe can show that a switchover has happened; set replication.leader"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, run(t, workload("w", c.spec...), check.Request{}), c.want...)
		})
	}
}

func TestTheLeadersObjectsNeedTheirNames(t *testing.T) {
	const port = "provides: {db: 5432}"
	w := workload("w", led, port)
	for text, want := range map[string]string{
		workload("w-followers", port) + w:                                                    "14 E_NAME_CONFLICT spec.replication.leader: the Service w-followers would clash with one of Workload w-followers",
		w + "{apiVersion: v1, kind: Service, metadata: {name: w-leader}}":                    "5 E_NAME_CONFLICT spec.replication.leader: the Service w-leader",
		w + "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: w-leader}}": "5 E_NAME_CONFLICT spec.replication.switchover: the PodDisruptionBudget w-leader",
	} {
		expect(t, run(t, text, check.Request{}), want)
	}
}
