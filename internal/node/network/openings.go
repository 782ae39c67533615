package network

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// namePrefix and a six-character ID name the bridge, the nftables table and the iptables chains.
const namePrefix = "podstead-"

// An opening is what pods need of one built-in chain of iptables' filter table. In nftables an accept ends only its
// own table's say, so no rule of ours elsewhere can overrule that chain, and these overrule no other table's drop.
type opening struct {
	builtin string
	// chain holds the rules, and builtin jumps to it.
	chain string
	// rules are spelled as iptables-save prints them, so that they can be compared.
	rules []string
}

func openings(bridge string, pods netip.Prefix, services []netip.Prefix) []opening {
	from, to := fmt.Sprintf("-s %s -i %s", pods, bridge), fmt.Sprintf("-d %s -o %s", pods, bridge)
	// What was redirected is bound for a Service or a host port. That includes DNS and the API, and no other port of the host.
	const invited = " -m conntrack --ctstate RELATED,ESTABLISHED,DNAT -j ACCEPT"
	// kube-proxy redirects a cluster IP for whoever routes it to this host.
	var forward []string
	for _, each := range services {
		forward = append(forward, fmt.Sprintf("! -i %s -m conntrack --ctorigdst %s -j RETURN", bridge, each))
	}
	return []opening{
		{"INPUT", bridge + "-input", []string{from + invited}},
		{"FORWARD", bridge + "-forward", append(forward, from+" -j ACCEPT", to+invited)},
		// The host's own connection to a Service is still routed by the Service's address here, which leads to the bridge too.
		{"OUTPUT", bridge + "-output", []string{"-o " + bridge + " -j ACCEPT"}},
	}
}

// filterTable is iptables' filter table, by chain.
type filterTable struct {
	policies map[string]string
	rules    map[string][]string
}

func parseFilterTable(saved string) filterTable {
	t := filterTable{policies: map[string]string{}, rules: map[string][]string{}}
	for line := range strings.Lines(saved) {
		fields := strings.Fields(line)
		switch {
		case len(fields) >= 2 && strings.HasPrefix(fields[0], ":"):
			t.policies[fields[0][1:]] = fields[1]
		case len(fields) >= 2 && fields[0] == "-A":
			t.rules[fields[1]] = append(t.rules[fields[1]], strings.Join(fields[2:], " "))
		}
	}
	return t
}

var ruleComment = regexp.MustCompile(`-m comment --comment ("(\\.|[^"\\])*"|\S+) `)

// refusesAll recognises a rule that stands in for a policy.
func refusesAll(rule string) bool {
	rule = ruleComment.ReplaceAllString(rule, "")
	return rule == "-j DROP" || strings.HasPrefix(rule, "-j REJECT")
}

// defaultBegins recognises the first rule that is for whatever no rule has decided. ufw logs that as blocked, and may reject it.
func defaultBegins(rule string) bool {
	return refusesAll(rule) || strings.HasPrefix(rule, "-j ufw-after-logging-")
}

// defaultAt is where a chain's default begins. A refusal of everything that stands before other rules is an emergency block.
func defaultAt(rules []string) int {
	for i, rule := range rules {
		followed := slices.ContainsFunc(rules[i+1:], func(later string) bool { return !refusesAll(later) && !strings.HasPrefix(later, "-j "+namePrefix) })
		if defaultBegins(rule) && (!refusesAll(rule) || !followed) {
			return i
		}
	}
	return len(rules)
}

// sparingDocker leaves Docker's bridges to the default, which is all that protects its containers' unpublished ports.
func sparingDocker(rules []string) (spared []string) {
	for _, rule := range rules {
		if toBridge, isDockers := strings.CutSuffix(rule, " -j DOCKER"); isDockers && strings.HasPrefix(toBridge, "-o ") {
			spared = append(spared, toBridge+" -j RETURN")
		}
	}
	return spared
}

// open returns the iptables-restore commands that the table lacks. The jump comes just before the chain's
// default, so that whatever the administrator or Docker refuses by name stays refused.
func (t filterTable) open(o opening) (commands []string) {
	rules, jump := t.rules[o.builtin], "-j "+o.chain
	if t.policies[o.builtin] != "DROP" && !slices.ContainsFunc(rules, refusesAll) && !slices.Contains(rules, jump) {
		return nil
	}
	if wanted := append(sparingDocker(rules), o.rules...); !slices.Equal(t.rules[o.chain], wanted) {
		commands = append(commands, ":"+o.chain+" - [0:0]")
		for _, rule := range wanted {
			commands = append(commands, "-A "+o.chain+" "+rule)
		}
	}
	others := slices.DeleteFunc(slices.Clone(rules), func(rule string) bool { return rule == jump })
	end := defaultAt(others)
	// Two nodes on one host must not take turns at being last.
	if at := slices.Index(rules, jump); at >= 0 && at <= end && len(rules) == len(others)+1 &&
		!slices.ContainsFunc(others[at:end], func(rule string) bool { return !strings.HasPrefix(rule, "-j "+namePrefix) }) {
		return commands
	}
	return append(append(commands, t.deleteJumps(o)...), fmt.Sprintf("-I %s %d %s", o.builtin, end+1, jump))
}

// shut returns the commands that undo open.
func (t filterTable) shut(o opening) []string {
	if _, exists := t.policies[o.chain]; !exists {
		return nil
	}
	return append(t.deleteJumps(o), "-F "+o.chain, "-X "+o.chain)
}

func (t filterTable) deleteJumps(o opening) (commands []string) {
	for _, rule := range t.rules[o.builtin] {
		if rule == "-j "+o.chain {
			commands = append(commands, "-D "+o.builtin+" "+rule)
		}
	}
	return commands
}
