package upstream

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// An exception is a way to fail that is no fault of the node. It is known by the failure, so that it hides no other in the same test.
type exception struct {
	why     string
	matches func(failure string) bool
	// without is a command that fails on a host to which the exception applies. With none, it applies to all.
	without []string
}

var exceptions = []exception{
	{why: "needs a second node", matches: regexp.MustCompile(`(?i)at least (2|two) (\w+ )?nodes`).MatchString},
	{
		why:     "needs the kernel's dummy links",
		matches: regexp.MustCompile(`^cmd \[ip link add dummy1 type dummy\].*not supported`).MatchString,
		without: []string{"unshare", "--net", "ip", "link", "add", "type", "dummy"},
	},
	{
		why:     "needs CAP_SYS_RESOURCE for a negative oom_score_adj",
		matches: onlyOOMScores,
		without: []string{"choom", "--adjust=-997", "true"},
	},
}

// onlyOOMScores reads the list of all that was wrong after a resize, which follows the pod.
// A container that cannot have the score of the Guaranteed class must have the lowest that it can, which is ours.
func onlyOOMScores(failure string) bool {
	own, err := os.ReadFile("/proc/self/oom_score_adj")
	wrongScore := regexp.MustCompile(`Timed out after \S+\nExpected success, but got an error:\n.*\n *oom_score_adj value ` +
		strings.TrimSpace(string(own)) + ` not equal to expected -997 .*\n *\{\n.*\n *\},?\n`)
	return err == nil && wrongScore.MatchString(failure) &&
		strings.HasSuffix(wrongScore.ReplaceAllString(failure, ""), "\n: [\ncontainer restart counts don't match expected: [\n]\n]")
}

// excuse returns why a test cannot pass on this host, or "".
func excuse(s spec) string {
	for _, e := range exceptions {
		if !e.matches(s.Failure.Message) {
			continue
		}
		if e.without == nil {
			return e.why
		}
		// A command that is not installed proves nothing.
		if _, failed := errors.AsType[*exec.ExitError](exec.Command(e.without[0], e.without[1:]...).Run()); failed {
			return e.why
		}
	}
	return ""
}
