package firewall

import (
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"
)

var testBridge = Bridge{Name: "br", Address: net.HardwareAddr{2, 0, 0, 0, 0, 1}, Port: func(pod string) string { return "veth-" + pod }}

// world has policies in the namespace "a", and a remote pod at 10.1.0.2.
func world(t *testing.T, specs ...string) Snapshot {
	t.Helper()
	pod := func(ip, namespace, app string, web int32) Pod {
		return Pod{
			UID: types.UID(ip), Namespace: namespace, Labels: labels.Set{"app": app}, IP: netip.MustParseAddr(ip), Local: strings.HasPrefix(ip, "10.0."),
			Ports: []corev1.ContainerPort{{Name: "web", Protocol: corev1.ProtocolTCP, ContainerPort: web}},
		}
	}
	s := Snapshot{
		DNS:        netip.MustParseAddr("10.96.0.10"),
		Namespaces: map[string]labels.Set{"a": {"team": "a"}, "b": {"team": "b"}, "kube-system": {"team": "system"}},
		Pods: []Pod{
			pod("10.0.0.2", "a", "db", 80), pod("10.0.0.4", "a", "api", 81), pod("10.0.0.6", "b", "api", 80),
			pod("10.0.0.8", "unseen", "api", 82), pod("10.1.0.2", "a", "far", 80),
		},
	}
	for _, spec := range specs {
		policy := new(networkingv1.NetworkPolicy)
		policy.Namespace, policy.Name = "a", `"; flush ruleset`
		if err := yaml.UnmarshalStrict([]byte("{"+spec+"}"), &policy.Spec); err != nil {
			t.Fatal(err)
		}
		s.Policies = append(s.Policies, policy)
	}
	return s
}

func TestPoliciesBecomeRules(t *testing.T) {
	const (
		in, out   = "podSelector: {matchLabels: {app: db}}, policyTypes: [Ingress], ", "podSelector: {matchLabels: {app: db}}, policyTypes: [Egress], "
		all       = "{ 0.0.0.0-255.255.255.255 }"
		toDB      = " ip daddr { 10.0.0.2 } "
		fromDB    = "ip saddr { 10.0.0.2 } "
		dropIn    = "ip daddr { 10.0.0.2 } drop"
		dropOut   = fromDB + "drop"
		askingDNS = " ct original ip daddr 10.96.0.10 ct original proto-dst 53 return"
	)
	from := func(peers string) []string { return []string{in + "ingress: [{from: [" + peers + "]}]"} }
	only := func(sources string) []string {
		return []string{"ip saddr { " + sources + " }" + toDB + "return", dropIn}
	}
	for name, test := range map[string]struct{ policies, ingress, egress []string }{
		"deny all, for local pods of the namespace": {
			policies: []string{"policyTypes: [Ingress, Egress]"},
			ingress:  []string{"ip daddr { 10.0.0.2, 10.0.0.4 } drop"}, egress: []string{"ip saddr { 10.0.0.2, 10.0.0.4 } drop"},
		},
		"rules of a type that is not listed": {policies: []string{in + "egress: [{}]"}, ingress: []string{dropIn}},
		"an empty rule":                      {policies: []string{in + "ingress: [{}]"}, ingress: only("0.0.0.0-255.255.255.255")},
		"pods of the same namespace":         {policies: from("{podSelector: {matchLabels: {app: api}}}"), ingress: only("10.0.0.4")},
		"an empty pod selector":              {policies: from("{podSelector: {}}"), ingress: only("10.0.0.2, 10.0.0.4, 10.1.0.2")},
		"a peer that matches nothing":        {policies: from("{podSelector: {matchLabels: {app: none}}}"), ingress: []string{dropIn}},
		"a peer of an unknown kind":          {policies: from("{}"), ingress: []string{dropIn}},
		"an invalid selector":                {policies: from(`{podSelector: {matchLabels: {app: "} accept"}}}`), ingress: []string{dropIn}},
		"both selectors in one peer":         {policies: from("{namespaceSelector: {}, podSelector: {matchLabels: {app: api}}}"), ingress: only("10.0.0.4, 10.0.0.6")},
		"two peers": {
			policies: from("{namespaceSelector: {matchLabels: {team: b}}}, {podSelector: {matchLabels: {app: far}}}"), ingress: only("10.0.0.6, 10.1.0.2"),
		},
		"NotIn, and a namespace not yet seen": {
			policies: from("{namespaceSelector: {matchExpressions: [{key: team, operator: NotIn, values: [a]}]}}"), ingress: only("10.0.0.6"),
		},
		"exceptions, which another peer fills": {
			policies: from("{ipBlock: {cidr: 10.0.0.0/24, except: [10.0.0.0/28, 10.0.0.0/29, 10.0.0.128/25]}}, {podSelector: {matchLabels: {app: api}}}"),
			ingress:  only("10.0.0.4, 10.0.0.16-10.0.0.127"),
		},
		"overlapping and sloppy blocks": {policies: from("{ipBlock: {cidr: 010.2.0.9/16}}, {ipBlock: {cidr: 10.2.3.0/24}}"), ingress: only("10.2.0.0-10.2.255.255")},
		"an IPv6 block":                 {policies: from(`{ipBlock: {cidr: "::/0"}}`), ingress: []string{dropIn}},
		"policies add up":               {policies: append(from("{podSelector: {matchLabels: {app: api}}}"), in+"ingress: []"), ingress: only("10.0.0.4")},
		"numbered ports": {
			policies: []string{in + "ingress: [{ports: [{port: 80}, {port: 70, endPort: 90}, {port: 443}, {protocol: UDP}, {protocol: SCTP, port: 9}]}]"},
			ingress: []string{
				"ip saddr " + all + toDB + "sctp dport { 9 } return", "ip saddr " + all + toDB + "tcp dport { 70-90, 443 } return",
				"ip saddr " + all + toDB + "udp dport { 0-65535 } return", dropIn,
			},
		},
		"a named port is each pod's own": {
			policies: []string{"policyTypes: [Ingress], ingress: [{ports: [{port: web}, {port: web, protocol: UDP}, {port: none}]}]"},
			ingress: []string{
				"ip saddr " + all + toDB + "tcp dport { 80 } return", "ip saddr " + all + " ip daddr { 10.0.0.4 } tcp dport { 81 } return",
				"ip daddr { 10.0.0.2, 10.0.0.4 } drop",
			},
		},
		"a named port is the destination's": {
			policies: []string{out + "egress: [{ports: [{port: web}], to: [{podSelector: {matchLabels: {app: api}}}, {ipBlock: {cidr: 10.1.0.0/16}}]}]"},
			egress:   []string{fromDB + "ip daddr { 10.0.0.4 } tcp dport { 81 } return", fromDB + "ip daddr { 10.1.0.2 } tcp dport { 80 } return", dropOut},
		},
		"DNS as a pod": {
			policies: []string{out + "egress: [{ports: [{port: dns, protocol: UDP}], to: [{namespaceSelector: {}, podSelector: {matchLabels: {k8s-app: kube-dns}}}]}]"},
			egress:   []string{fromDB + "ip daddr { 10.96.0.10 } udp dport { 53 } return", fromDB + "meta l4proto udp" + askingDNS, dropOut},
		},
		"DNS as a port": {
			policies: []string{out + "egress: [{ports: [{port: 53}, {port: 54, protocol: UDP}]}]"},
			egress: []string{
				fromDB + "ip daddr " + all + " tcp dport { 53 } return", fromDB + "ip daddr " + all + " udp dport { 54 } return",
				fromDB + "meta l4proto tcp" + askingDNS, dropOut,
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := world(t, test.policies...)
			rules := Compile(s, testBridge)
			if diff := cmp.Diff([][]string{test.ingress, test.egress}, [][]string{rules.IP["to-pod"], rules.IP["from-pod"]}); diff != "" {
				t.Errorf("ingress and egress (-want +got):\n%s", diff)
			}
			slices.Reverse(s.Pods)
			slices.Reverse(s.Policies)
			if diff := cmp.Diff(rules, Compile(s, testBridge)); diff != "" {
				t.Errorf("the order of the snapshot matters:\n%s", diff)
			}
		})
	}
}

func TestThereAreNoRulesUntilALocalPodIsSelected(t *testing.T) {
	for _, s := range []Snapshot{world(t), world(t, "podSelector: {matchLabels: {app: far}}, policyTypes: [Ingress]")} {
		if diff := cmp.Diff(Rules{}, Compile(s, testBridge)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAPodWhoseLabelsAreLostIsAllowedNothing(t *testing.T) {
	s := world(t, "podSelector: {matchLabels: {app: db}}, policyTypes: [Ingress], ingress: [{from: [{podSelector: {}}]}]")
	s.Pods[1].Unknown, s.Pods[1].Labels = true, nil
	want := []string{"ip saddr { 10.0.0.2, 10.1.0.2 } ip daddr { 10.0.0.2 } return", "ip daddr { 10.0.0.2, 10.0.0.4 } drop"}
	if diff := cmp.Diff(want, Compile(s, testBridge).IP["to-pod"]); diff != "" {
		t.Error(diff)
	}
}
