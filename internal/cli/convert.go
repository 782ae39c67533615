package cli

import (
	"github.com/spf13/cobra"

	"github.com/podstead/podstead/internal/cli/convert"
	"github.com/podstead/podstead/internal/workload/input"
)

func newConvert() *cobra.Command {
	command := &cobra.Command{
		Use:   "convert -f FILE...",
		Short: "Turn StatefulSets and Deployments, with their Services and budgets, into Workloads",
		Long: `Convert prints Workloads, and reports on standard error each field that is lost and each change of behaviour.
It needs no cluster. It exits with 1 if a Workload needs mending before it can be applied, and 2 if the input is unusable.`,
		Example: "  helm template vault hashicorp/vault | podstead convert -f - > vault.yaml",
	}
	files := addInputFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		documents, err := input.Read(append(*files, args...), command.InOrStdin())
		if err != nil {
			return err
		}
		conversion, err := convert.Documents(documents)
		if err != nil {
			return err
		}
		for _, result := range conversion.Results {
			manifest, err := result.Manifest()
			if err != nil {
				return err
			}
			if _, err := command.OutOrStdout().Write(manifest); err != nil {
				return err
			}
			command.PrintErrf("Workload/%s replaces %v\n", result.Workload.Name, result.Replaced)
			for _, note := range result.Notes {
				command.PrintErrln(" ", note)
			}
		}
		if len(conversion.Untouched) > 0 {
			command.PrintErrf("Not converted, and still needed: %v\n", conversion.Untouched)
		}
		if refusals := conversion.Validate(command.Context()); refusals != nil {
			return exitError{1, refusals}
		}
		return nil
	}
	return withFailureCode(command)
}
