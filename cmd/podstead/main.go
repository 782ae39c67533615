// Command podstead is the CLI and, on Linux, the standalone cluster.
package main

import (
	"fmt"
	"os"

	_ "github.com/podstead/podstead/cmd/podstead/internal/headroom"     // for a quick start
	_ "github.com/podstead/podstead/cmd/podstead/internal/untranslated" // likewise
	"github.com/podstead/podstead/internal/cli"
	"github.com/podstead/podstead/internal/shared/version"
)

func main() {
	if err := version.StampKubernetes(); err != nil {
		fmt.Fprintln(os.Stderr, "Error: this binary does not record its version of Kubernetes:", err)
		os.Exit(1)
	}
	os.Exit(cli.Execute(cli.Invoke(cli.New(embedded()), os.Args)))
}
