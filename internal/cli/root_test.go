package cli_test

import (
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
