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

	"github.com/podstead/podstead/internal/cli/adopt"
	"github.com/podstead/podstead/internal/cli/convert"
)

func newAdopt() *cobra.Command {
	command := &cobra.Command{
		Use:   "adopt statefulset/NAME",
		Short: "Have a Workload take over a running StatefulSet",
		Long: `Replace a StatefulSet with a Workload that has the same pod names, labels, DNS names and claims.
No data is copied, and one instance is replaced at a time. If it is interrupted, run it again.
Until it has ended, --undo gives everything back to the StatefulSet.`,
		Example: "  podstead adopt statefulset/etcd --dry-run\n  podstead adopt statefulset/etcd --undo",
		Args:    cobra.ExactArgs(1),
	}
	flags := addClusterFlags(command)
	dryRun := command.Flags().Bool("dry-run", false, "print the steps and the Workload, and change nothing")
	undo := command.Flags().Bool("undo", false, "go back from an adoption that has not ended")
	acceptLosses := command.Flags().Bool("accept-losses", false, "go on although some fields cannot be carried over or, with --undo, data may be lost")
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

		key := client.ObjectKey{Namespace: cluster.namespace, Name: name}
		if *undo {
			return undoAdoption(ctx, command, cluster, key, *acceptLosses, *dryRun)
		}
		adoption, err := adopt.Prepare(ctx, cluster, key, *acceptLosses)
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
			return dryRunAdoption(command, adoption)
		default:
			adoption.Progress = func(message string) { command.PrintErrln("  ", message) }
			if err := runSteps(ctx, command, adoption.Steps()); errors.Is(err, adopt.ErrNoOperator) {
				return fmt.Errorf("%w\nThe StatefulSet is as it was", err)
			} else if err != nil {
				return fmt.Errorf("%w\nThe adoption is unfinished: run the same command again to go on, or add --undo to go back", err)
			}
		}
		_, err = fmt.Fprintf(command.OutOrStdout(), "%s is the Workload %s\n", args[0], name)
		return err
	}
	return command
}

func undoAdoption(ctx context.Context, command *cobra.Command, c *cluster, key client.ObjectKey, acceptLosses, dryRun bool) error {
	switch undo, err := adopt.PrepareUndo(ctx, c, key, acceptLosses); {
	case errors.Is(err, adopt.ErrUndone):
	case err != nil:
		return fmt.Errorf("cannot undo the adoption of statefulset/%s:\n%w", key.Name, err)
	case dryRun:
		listSteps(command, undo.Steps())
		return nil
	default:
		undo.Progress = func(message string) { command.PrintErrln("  ", message) }
		if err := runSteps(ctx, command, undo.Steps()); err != nil {
			return fmt.Errorf("%w\nThe undo is unfinished: run the same command again to go on", err)
		}
	}
	_, err := fmt.Fprintf(command.OutOrStdout(), "statefulset/%s is not adopted\n", key.Name)
	return err
}

func runSteps(ctx context.Context, command *cobra.Command, steps []adopt.Step) error {
	for _, step := range steps {
		command.PrintErrln(step.Title)
		if err := step.Run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func listSteps(command *cobra.Command, steps []adopt.Step) {
	command.PrintErrln("Without --dry-run, the steps are:")
	for i, step := range steps {
		command.PrintErrf("%3d. %s\n", i+1, step.Title)
	}
}

func dryRunAdoption(command *cobra.Command, adoption *adopt.Adoption) error {
	listSteps(command, adoption.Steps())
	manifest, err := convert.Result{Workload: adoption.Workload, Notes: adoption.Notes}.Manifest()
	if err == nil {
		_, err = command.OutOrStdout().Write(manifest)
	}
	return err
}
