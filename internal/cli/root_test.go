package cli_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/podstead/podstead/internal/cli"
)

func TestStandaloneCommandsSayThatTheyNeedLinux(t *testing.T) {
	for _, args := range []string{"up --no-node -f db.yaml", "down", "image import app.tar", "snapshot save backup --data-dir data"} {
		root := cli.New(cli.NoStandalone())
		root.SetArgs(strings.Fields(args))
		if err := root.Execute(); err == nil || !strings.Contains(err.Error(), "needs Linux") {
			t.Errorf("podstead %s: got %v", args, err)
		}
	}
}

func TestAStoppedStandaloneIsToldFromOtherFailures(t *testing.T) {
	t.Setenv("KUBECONFIG", os.DevNull)
	server := httptest.NewServer(http.NotFoundHandler())
	advised := func() bool {
		var said strings.Builder
		root := cli.New(cli.NoStandalone())
		root.SetArgs([]string{"status", "--server", server.URL})
		root.SetErr(&said)
		if cli.Execute(root) == 0 {
			t.Fatal("status succeeded without a cluster")
		}
		t.Log(said.String())
		return strings.Contains(said.String(), `start "podstead up"`)
	}
	if advised() {
		t.Error("a server that answers was taken for a stopped one")
	}
	server.Close()
	if !advised() {
		t.Error("a refused connection got no next step")
	}
}
