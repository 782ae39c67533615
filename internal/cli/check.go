package cli

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/podstead/podstead/internal/cli/check"
	"github.com/podstead/podstead/internal/workload/input"
)

func newCheck() *cobra.Command {
	command := &cobra.Command{
		Use:   "check -f FILE... [--nodes FILE] [--together]",
		Short: "Find what would go wrong with Workloads, and where they could run",
		Long: `Judge Workloads and SecretClasses as the API server and the operator would, and say which nodes
each template can run on. The nodes are those of --nodes, or else of the cluster. Nothing is changed.

Exits with 0 if all is well, 1 if there are errors or warnings, and 2 if the input cannot be used.`,
		Example: `  podstead check -f postgres.yaml --nodes nodes.yaml
  helm template ./chart | podstead check -f - --together`,
	}
	flags, files, output := addClusterFlags(command), addInputFlag(command), addFormatFlag(command, "text", "json")
	nodes := command.Flags().String("nodes", "", "use no cluster, but the nodes in this `file`, as from \"kubectl get nodes -o yaml\"")
	together := command.Flags().Bool("together", false, "also check that all instances fit at once")

	command.RunE = func(command *cobra.Command, args []string) (err error) {
		paths := append(*files, args...)
		if *nodes == "-" && slices.Contains(paths, "-") {
			return errors.New("only one of -f and --nodes can be standard input")
		}
		defer debug.SetGCPercent(debug.SetGCPercent(check.GCPercent))
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), check.SoftMemoryLimit)))
		go input.Prepare()
		request := check.Request{Together: *together}
		if request.Documents, err = input.Read(paths, command.InOrStdin()); err != nil {
			return err
		}
		if request.Namespace, _, err = flags.namespace(); err != nil {
			return err
		}
		if command.Flags().Changed("nodes") {
			request.Inventory, err = readInventory(*nodes, command.InOrStdin(), request.Documents)
		} else {
			err = readCluster(command, flags, &request)
		}
		if err != nil {
			return err
		}

		report, err := check.Run(command.Context(), request)
		switch {
		case err != nil:
			return err
		case report.Checked == 0:
			return fmt.Errorf("there is no Workload or SecretClass among the input's %d objects", len(request.Documents))
		case output.chosen == "json":
			err = writeJSON(command.OutOrStdout(), report, jsonIndent)
		default:
			err = report.WriteText(command.OutOrStdout())
		}
		if err == nil && report.Failed() {
			return exitError{code: 1}
		}
		return err
	}
	return withFailureCode(command)
}
