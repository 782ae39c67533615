package host

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/podstead/podstead/test/framework/cluster"
)

var demoImage = cluster.Artifact{
	Variable: "PODSTEAD_DEMO_IMAGE",
	File:     "bin/demo.tar",
	Go:       []string{"run", "./examples/demo/image", "bin/demo.tar"},
}

func TestTheDemoWorksAsItSaysAndCleansUp(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		clean, scratch := cluster.TakeFootprint(t), t.TempDir()
		cmd := exec.Command(filepath.Join(cluster.SourceDir(t), "examples/demo/run"), cluster.Binary(t), demoImage.Path(t))
		cmd.Env = append(os.Environ(), "TMPDIR="+scratch)
		demo := s.Start(t, cmd)
		defer func() { t.Log(demo.Log()) }()
		for _, stage := range []string{"Imported", "Changing the sidecars' token", "Rolling out a new image", "Press Ctrl-C"} {
			s.Eventually(t, "the demo to say "+stage, func(context.Context) error {
				if !strings.Contains(demo.Log(), stage) {
					return errors.New("it has not")
				}
				return nil
			})
		}

		rotated := regexp.MustCompile(`MAIN RESTARTS +EXPORTER RESTARTS\ncounter-0 +0 +1\ncounter-1 +0 +1\ncounter-2 +0 +1\n`)
		if !rotated.MatchString(demo.Log()) {
			t.Error("the demo does not show that each sidecar restarted once, and no counter did")
		}

		followInstructions(t, s, demo.Log(), expectRollout(t, demo.Log()))

		if code := demo.Signal(t, syscall.SIGINT); code != 0 {
			t.Errorf("the demo exited with %d on Ctrl-C", code)
		}
		cluster.ExpectFootprint(t, clean)
		if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
			t.Errorf("the demo left %v behind (error: %v)", left, err)
		}
	})
}

// expectRollout returns how many writes the demo says were acknowledged.
func expectRollout(t *testing.T, log string) int {
	t.Helper()
	match := regexp.MustCompile(`
counter-0 +leader +localhost/demo:1
counter-1 +follower +localhost/demo:1
counter-2 +follower +localhost/demo:1
(?s:.*)in order:
  Restarting main in counter-2.*
  Restarting main in counter-1.*
  .*counter-0.*counter-1.*
  counter-1 leads
  Restarting main in counter-0.*

NAME.*
counter-0 +follower +localhost/demo:2
counter-1 +leader +localhost/demo:2
counter-2 +follower +localhost/demo:2
(?s:.*)
Writes acknowledged: +([1-9]\d+)
Writes lost: +0
Changes of leader: +1 \(counter-0 to counter-1\)
Longest time without writes: +[1-9]\d+ ms
`).FindStringSubmatch(log)
	if match == nil {
		t.Fatal("the demo does not show the followers' updates, one switchover, the old leader's update, and no write lost")
	}
	acknowledged, err := strconv.Atoi(match[1])
	if err != nil {
		t.Fatal(err)
	}
	return acknowledged
}

// followInstructions runs the commands that the demo suggests at its end.
func followInstructions(t *testing.T, s *cluster.Standalone, log string, acknowledged int) {
	t.Helper()
	requests := regexp.MustCompile(`curl (?:-H 'Authorization: (.*)' )?(?:-d (\S+) )?(\S+)`).FindAllStringSubmatch(log, -1)
	commands := regexp.MustCompile(`(?m)^  p (.*)`).FindAllStringSubmatch(log, -1)
	if len(requests) != 4 || len(commands) != 3 {
		t.Fatalf("the demo suggests %d requests and %d commands", len(requests), len(commands))
	}
	expect := func(request []string, want string) {
		t.Helper()
		s.Eventually(t, request[0], func(ctx context.Context) error {
			if got, err := curl(ctx, request[3], request[1], request[2]); got != want {
				return errors.Join(fmt.Errorf("it answers %q, not %q", got, want), err)
			}
			return nil
		})
	}

	// A write that timed out may be stored too, so the count can be higher.
	write, visits := requests[0], 0
	answer, err := curl(t.Context(), write[3], write[1], write[2])
	if _, scanErr := fmt.Sscanf(answer, "counter-1: visit %d", &visits); scanErr != nil || visits <= acknowledged {
		t.Fatalf("after %d writes, another gets %q (error: %v)", acknowledged, answer, err)
	}
	expect(requests[1], fmt.Sprintln(visits))
	expect(requests[2], "wrong token\n")
	expect(requests[3], fmt.Sprintln("counter_visits_total", visits))

	for _, command := range commands {
		cmd := exec.CommandContext(t.Context(), cluster.Binary(t), strings.Fields(command[1])...)
		cmd.Env = append(os.Environ(), regexp.MustCompile(`KUBECONFIG=\S+`).FindString(log), "KUBECACHEDIR="+t.TempDir())
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command[1], err, out)
		}
	}
	expect(write, fmt.Sprintln("counter-0: visit", visits+1))
}

// curl posts data, if there is any.
func curl(ctx context.Context, url, authorization, data string) (string, error) {
	method := http.MethodGet
	if data != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(data))
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", authorization)
	return cluster.Send(request)
}
