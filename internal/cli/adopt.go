package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/internal/adopt"
	"github.com/podstead/podstead/internal/convert"
)

func newAdopt() *cobra.Command {
	command := &cobra.Command{
		Use:   "adopt statefulset/NAME",
		Short: "Have a Workload take over a running StatefulSet",
		Long: `Replace a StatefulSet with a Workload that has the same pod names, labels, DNS names and claims.
No data is copied, and one instance is replaced at a time. If it is interrupted, run it again.`,
		Example: "  podstead adopt statefulset/etcd --dry-run",
		Args:    cobra.ExactArgs(1),
	}
	flags := addClusterFlags(command)
	dryRun := command.Flags().Bool("dry-run", false, "print the steps and the Workload, and change nothing")
	acceptLosses := command.Flags().Bool("accept-losses", false, "go on although some fields cannot be carried over")
	timeout := command.Flags().Duration("timeout", time.Hour, "how long to wait for every instance to be replaced")

	command.RunE = func(command *cobra.Command, args []string) error {
		kind, name, _ := strings.Cut(args[0], "/")
		if name == "" || !slices.Contains([]string{"statefulset", "statefulsets", "sts"}, strings.TrimSuffix(strings.ToLower(kind), ".apps")) {
			return fmt.Errorf(`%q is not statefulset/NAME; for a Deployment, see "podstead convert"`, args[0])
		}
		cluster, err := flags.connect()
		if err != nil {
			return err
		}
		ctx, stop := interruptible(command)
		defer stop()
		ctx, cancel := context.WithTimeout(ctx, *timeout)
		defer cancel()

		adoption, err := adopt.Prepare(ctx, cluster, client.ObjectKey{Namespace: cluster.namespace, Name: name}, *acceptLosses)
		if adoption.Plan != nil {
			for _, note := range adoption.Notes {
				command.PrintErrln(note)
			}
		}
		switch {
		case errors.Is(err, adopt.ErrAdopted):
		case err != nil:
			return fmt.Errorf("cannot adopt %s:\n%w", args[0], err)
		case *dryRun:
			return rehearseAdoption(command, adoption)
		default:
			adoption.Progress = func(message string) { command.PrintErrln("  ", message) }
			for _, step := range adoption.Steps() {
				command.PrintErrln(step.Title)
				if err := step.Run(ctx); err != nil {
					return fmt.Errorf("%w\nThe adoption is unfinished: run the same command again to go on", err)
				}
			}
		}
		_, err = fmt.Fprintf(command.OutOrStdout(), "%s is the Workload %s\n", args[0], name)
		return err
	}
	return command
}

func rehearseAdoption(command *cobra.Command, adoption *adopt.Adoption) error {
	command.PrintErrln("Without --dry-run, the steps are:")
	for i, step := range adoption.Steps() {
		command.PrintErrf("%3d. %s\n", i+1, step.Title)
	}
	manifest, err := convert.Result{Workload: adoption.Workload, Notes: adoption.Notes}.Manifest()
	if err == nil {
		_, err = command.OutOrStdout().Write(manifest)
	}
	return err
}
