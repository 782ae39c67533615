package observe_test

import (
	"strings"
	"testing"
	"time"

	"github.com/podstead/podstead/internal/workload/plan"
	f "github.com/podstead/podstead/test/framework/fixture"
)

func TestRoles(t *testing.T) {
	says := func(pod string, result plan.Result) f.Step { return f.Says(pod, plan.AskLeader, result, 0) }
	follows := func(pod string, result plan.Result) f.Step { return f.Says(pod, plan.AskCaughtUp, result, 0) }
	for _, r := range []struct {
		name  string
		given f.Given
		// want has each pod's label, ? after a leader that is not confirmed, and - after a pod that is not available.
		want string
	}{
		{"at rest", nil, "leader follower follower"},
		{"a handover", f.Given{says("w-0", plan.No), follows("w-0", plan.NotAsked), says("w-1", plan.Yes)}, "follower- leader follower"},
		{"nobody leads, so nobody lags", f.Given{says("w-0", plan.No), follows("w-1", plan.No)}, "follower follower follower"},
		{"a follower lags", f.Given{follows("w-1", plan.No)}, "leader follower- follower"},
		{"no answers change nothing", f.Given{says("w-0", plan.Unknown), says("w-1", plan.Unknown), follows("w-1", plan.Unknown)}, "leader? follower follower"},
		{"nor does a new operator", f.Given{says("w-0", plan.NotAsked), says("w-1", plan.NotAsked), follows("w-1", plan.NotAsked)}, "leader? follower follower"},
		{"a claimant displaces a leader that gives no answer", f.Given{says("w-0", plan.Unknown), says("w-1", plan.Yes)}, "none- leader follower"},
		{"or is late with it", f.Given{f.Silent("w-0"), says("w-1", plan.Yes)}, "none- leader follower"},
		{"but not one that has yet to be asked", f.Given{says("w-0", plan.NotAsked), says("w-1", plan.Yes)}, "leader? none- follower"},
		{"nor is the first to answer a new operator labelled", f.Given{says("w-0", plan.No), says("w-1", plan.Yes), says("w-2", plan.NotAsked)}, "follower none follower"},
		{"with no leader to displace, a recent claim will do", f.Given{says("w-0", plan.No), says("w-1", plan.Yes), f.Silent("w-1")}, "follower leader follower"},
		{"a claim that is not fresh displaces nobody", f.Given{says("w-0", plan.Unknown), says("w-1", plan.Yes), f.Silent("w-1")}, "leader? none- follower"},
		{"a second claim is checked again", f.Given{says("w-1", plan.Yes)}, "leader? none- follower"},
		{"if both stand, neither leads", f.Given{f.Says("w-1", plan.AskLeader, plan.Yes, time.Second)}, "none none follower"},
		{"the label goes with the container", f.Given{f.Crash("w-0", "main")}, "none- follower follower"},
		{"and does not return with the next", f.Given{f.Crash("w-0", "main"), f.After(time.Minute), f.Sync}, "none follower follower"},
		{"a lost node takes it from a leader that gives no answer", f.Given{f.OnNode("w-0", `status: {conditions: [{type: Ready, status: Unknown}]}`), says("w-0", plan.Unknown)}, "none follower follower"},
		{"but not from one that does", f.Given{f.OnNode("w-0", `status: {conditions: [{type: Ready, status: Unknown}]}`)}, "leader follower follower"},
	} {
		t.Run(r.name, func(t *testing.T) {
			s := f.State(t, f.Replicated, append(f.Given{f.Leads("w-0")}, r.given...))
			var got []string
			for _, each := range s.Wanted {
				word := string(each.Pod.Role.Wanted)
				if word == "" {
					word = "none"
				}
				if s.Leads(each.Pod) && !s.Replication.Confirmed {
					word += "?"
				}
				if !each.Available() {
					word += "-"
				}
				got = append(got, word)
			}
			if strings.Join(got, " ") != r.want {
				t.Errorf("got %v, want %s", got, r.want)
			}
		})
	}
}
