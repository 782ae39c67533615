package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/podstead/podstead/internal/workload/input"
	"github.com/podstead/podstead/internal/workload/render"
)

func newRender() *cobra.Command {
	command := &cobra.Command{
		Use:   "render -f FILE...",
		Short: "Print the objects that Workloads would be turned into",
		Long: `Print the Services, budgets, claims and pods that the operator would make for new Workloads, and the
first Job of each kind that spec.backup leads to. The Secrets that hold grants are left out. No cluster is needed.

Exits with 1 if a Workload is invalid, and 2 if the input cannot be used.`,
		Example: "  podstead render -f postgres.yaml",
	}
	flags, files, output := addClusterFlags(command), addInputFlag(command), addFormatFlag(command, "yaml", "json")
	command.RunE = func(command *cobra.Command, args []string) error {
		documents, err := input.Read(append(*files, args...), command.InOrStdin())
		if err != nil {
			return err
		}
		namespace, _, err := flags.namespace()
		if err != nil {
			return err
		}
		workloads, err := input.Workloads(documents, namespace)
		if err != nil {
			return exitError{1, err}
		}
		if len(workloads) == 0 {
			return errors.New("there is no Workload in the input")
		}
		return printRendered(command.OutOrStdout(), workloads, output.chosen == "json")
	}
	return withFailureCode(command)
}

// printRendered writes a stream of YAML documents, or one JSON list.
func printRendered(out io.Writer, workloads []input.Workload, asJSON bool) error {
	list := &unstructured.UnstructuredList{}
	list.SetAPIVersion("v1")
	list.SetKind("List")
	var stream printers.YAMLPrinter
	for _, workload := range workloads {
		for object := range render.Objects(workload.Workload, workload.Templates, workload.Instances.Wanted) {
			fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
			if err != nil {
				return err
			}
			delete(fields, "status")
			if item := (unstructured.Unstructured{Object: fields}); asJSON {
				list.Items = append(list.Items, item)
			} else if err := stream.PrintObj(&item, out); err != nil {
				return err
			}
		}
	}
	if !asJSON {
		return nil
	}
	return (&printers.JSONPrinter{}).PrintObj(list, out)
}
