package network

import (
	"strings"
	"testing"
)

func TestTheJumpComesJustBeforeAChainsDefault(t *testing.T) {
	o := opening{"FORWARD", "podstead-a", []string{"-j ACCEPT"}}
	const drops, accepts, ours = ":FORWARD DROP [0:0];", ":FORWARD ACCEPT [0:0];", ":podstead-a - [0:0];-A podstead-a -j ACCEPT;"
	const jump, docker = "-A FORWARD -j podstead-a;", "-A FORWARD -j DOCKER-USER;"
	for saved, want := range map[string]string{
		accepts + docker: "",
		accepts + "-A FORWARD -s 192.0.2.1/32 -j DROP": "",
		drops + docker: ours + "-I FORWARD 2 -j podstead-a",
		drops + docker + "-A FORWARD -j ufw-after-logging-forward;-A FORWARD -j ufw-reject-forward":         ours + "-I FORWARD 2 -j podstead-a",
		accepts + `-A FORWARD -m comment --comment "the rest" -j REJECT --reject-with icmp-host-prohibited`: ours + "-I FORWARD 1 -j podstead-a",
		drops + ours + docker + jump:                         "",
		drops + ours + jump + "-A FORWARD -j podstead-b":     "",
		drops + ours + docker:                                "-I FORWARD 2 -j podstead-a",
		accepts + ours + jump + docker:                       "-D FORWARD -j podstead-a;-I FORWARD 2 -j podstead-a",
		accepts + ours + "-A FORWARD -j DROP;" + jump:        "-D FORWARD -j podstead-a;-I FORWARD 1 -j podstead-a",
		drops + ours + "-A FORWARD -j DROP;" + docker + jump: "",
		drops + "-A FORWARD -o docker0 -j DOCKER":            ":podstead-a - [0:0];-A podstead-a -o docker0 -j RETURN;-A podstead-a -j ACCEPT;-I FORWARD 2 -j podstead-a",
		drops + ours + jump + jump:                           "-D FORWARD -j podstead-a;-D FORWARD -j podstead-a;-I FORWARD 1 -j podstead-a",
		drops + ours + "-A podstead-a -j LOG;" + jump:        strings.TrimSuffix(ours, ";"),
	} {
		if got := strings.Join(parseFilterTable(strings.ReplaceAll(saved, ";", "\n")).open(o), ";"); got != want {
			t.Errorf("for %s\n got %s\nwant %s", saved, got, want)
		}
	}
}
