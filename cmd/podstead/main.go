// Command podstead is the CLI and the standalone cluster.
package main

import (
	"fmt"
	"os"

	"github.com/podstead/podstead/internal/cli"
	"github.com/podstead/podstead/internal/standalone"
	"github.com/podstead/podstead/internal/version"
)

func main() {
	if err := version.StampKubernetes(); err != nil {
		fmt.Fprintln(os.Stderr, "Error: this binary does not record its version of Kubernetes:", err)
		os.Exit(1)
	}
	options := standalone.NewOptions()
	root := cli.New(cli.Standalone{
		AddUpFlags:   options.AddFlags,
		Up:           options.Up,
		Down:         standalone.Down,
		ImportImages: standalone.ImportImages,
	})
	os.Exit(cli.Execute(cli.Invoke(root, os.Args)))
}
