package host

import (
	"context"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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
		for _, stage := range []string{"Imported", "Changing the sidecars' token", "Press Ctrl-C"} {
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

		var answers []string
		for _, curl := range regexp.MustCompile(`curl (?:-H 'Authorization: (.*)' )?(\S+)`).FindAllStringSubmatch(demo.Log(), -1) {
			s.Eventually(t, curl[0], func(ctx context.Context) error {
				answer, err := get(ctx, curl[2], curl[1])
				// A refusal is an answer too.
				if answer == "" {
					return err
				}
				answers = append(answers, answer)
				return nil
			})
		}
		want := regexp.MustCompile("^counter-0: visit 1\ncounter-1: visit 1\ncounter-2: visit 1\nwrong token\ncounter_visits_total 1\ncounter-[012]: visit 2\n$")
		if got := strings.Join(answers, ""); !want.MatchString(got) {
			t.Errorf("following the instructions gives:\n%swant:\n%s", got, want)
		}

		if code := demo.Signal(t, syscall.SIGINT); code != 0 {
			t.Errorf("the demo exited with %d on Ctrl-C", code)
		}
		cluster.ExpectFootprint(t, clean)
		if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
			t.Errorf("the demo left %v behind (error: %v)", left, err)
		}
	})
}

func get(ctx context.Context, url, authorization string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", authorization)
	return cluster.Send(request)
}
