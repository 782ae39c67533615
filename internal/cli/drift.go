package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/cli-runtime/pkg/printers"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/check"
	"github.com/podstead/podstead/internal/cli/drift"
	"github.com/podstead/podstead/internal/workload/render"
)

func newDrift() *cobra.Command {
	command := &cobra.Command{
		Use:   "drift [--ledger FILE]",
		Short: "List live containers that no Workload declares",
		Long: `List the containers of pods that no Workload controls, and those that were injected into a Workload's pods.
A ledger entry with a reason accepts one, and an entry that matches nothing is itself a finding.

Exits with 0 if all is accounted for, 1 if it is not, and 2 if the ledger or the cluster cannot be read.`,
		Example: "  podstead drift -A --ledger ledger.yaml",
		Args:    cobra.NoArgs,
	}
	flags, output := addClusterFlags(command), addFormatFlag(command, "text", "json")
	ledgerFile := command.Flags().String("ledger", "", "the `file` that lists what may run undeclared")
	everywhere := command.Flags().BoolP("all-namespaces", "A", false, "look in every namespace")

	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		var ledger drift.Ledger
		if command.Flags().Changed("ledger") {
			if ledger, err = readLedger(*ledgerFile); err != nil {
				return err
			}
		}
		cluster, err := flags.connect()
		if err != nil {
			return err
		}
		if *everywhere {
			cluster.namespace = ""
		}
		// Pods come first, so that the Workload of each is there to be found.
		pods, workloads := &corev1.PodList{}, &v1alpha1.WorkloadList{}
		for _, list := range []client.ObjectList{pods, workloads} {
			if err := cluster.List(command.Context(), list, client.InNamespace(cluster.namespace)); err != nil {
				return err
			}
		}
		// Only a Job shows whose its pod is. Whoever has no backup running needs no permission to list them.
		jobs := &batchv1.JobList{}
		if slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return pod.Labels[v1alpha1.LabelJobOf] != "" && !render.Ended(&pod) }) {
			if err := cluster.List(command.Context(), jobs, client.InNamespace(cluster.namespace), client.HasLabels{v1alpha1.LabelJob}); err != nil {
				return err
			}
		}
		findings := drift.Find(drift.Live{Namespace: cluster.namespace, Pods: pods.Items, Workloads: workloads.Items, Jobs: jobs.Items}, ledger)
		if err := printDrift(command.OutOrStdout(), findings, output.chosen); err != nil {
			return err
		}
		if slices.ContainsFunc(findings, func(f check.Finding) bool { return f.Severity != check.Info }) {
			return exitError{code: 1}
		}
		return nil
	}
	return withFailureCode(command)
}

func readLedger(name string) (drift.Ledger, error) {
	file, err := os.Open(name)
	if err != nil {
		return drift.Ledger{}, err
	}
	defer func() { _ = file.Close() }()
	return drift.ReadLedger(name, file)
}

func printDrift(out io.Writer, findings []check.Finding, format string) error {
	if format == "json" {
		return writeJSON(out, map[string][]check.Finding{"findings": findings}, jsonIndent)
	}
	var text strings.Builder
	count := map[check.Code]int{}
	for _, finding := range findings {
		count[finding.Code]++
		// What was found in the cluster has no file and line.
		fmt.Fprintln(&text, strings.TrimPrefix(finding.String(), ":0: "))
	}
	fmt.Fprintf(&text, "Containers: %d undeclared, %d accepted. Stale ledger entries: %d.\n", count[drift.CodeUndeclared], count[drift.CodeAccepted], count[drift.CodeStaleEntry])
	return printers.WriteEscaped(out, text.String())
}
