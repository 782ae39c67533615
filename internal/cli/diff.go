package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/overview"
	"github.com/podstead/podstead/internal/workload/input"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/rollout"
)

// diffChanges is the exit code when something would change, as of diff(1).
const diffChanges = 1

func newDiff() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff -f FILE",
		Short: "Say what applying a file would do to each instance, and why",
		Long: `Tries the file's Workloads, Secrets and ConfigMaps on the API server by dry run, and gives the result to the
operator's own decision code. Other Workloads are shown if they use a key that changes. No value is printed.
Exits 0 if nothing would change, 1 if something would, and 2 if something would be refused or on an error.`,
		Example: "  podstead diff -f queue.yaml",
		Args:    argumentsOrUsage(cobra.NoArgs),
	}
	files := command.Flags().StringArrayP("filename", "f", nil, "a `file` or directory, or - for standard input")
	utilruntime.Must(command.MarkFlagRequired("filename"))
	output := command.Flags().StringP("output", "o", "", "json, for scripts")
	completeFlag(command, "output", func([]string) []string { return []string{"json"} })
	method := addApplyFlags(command)
	flags := addClusterFlags(command)
	command.RunE = func(*cobra.Command, []string) error {
		if *output != "" && *output != "json" {
			return fmt.Errorf("there is no output format %q; use json, or leave it out", *output)
		}
		documents, err := input.Read(*files, command.InOrStdin())
		if err != nil {
			return err
		}
		c, err := flags.connect()
		if err != nil {
			return err
		}
		d := &differ{cluster: c, method: method, report: overview.NewDiff(), edits: map[string]rollout.SourceEdits{}, seen: sets.New[client.ObjectKey]()}
		if err := d.run(command.Context(), documents); err != nil {
			return err
		}
		out := command.OutOrStdout()
		if *output == "json" {
			err = writeJSON(out, d.report, jsonIndent)
		} else {
			_, err = io.WriteString(out, d.report.Tree(c.namespace, styleOf(out)))
		}
		switch {
		case err != nil:
			return err
		case d.report.Refuses():
			return exitError{code: exitFailed}
		case d.report.Changes():
			return exitError{code: diffChanges}
		}
		return nil
	}
	return withFailureCode(command)
}

type differ struct {
	*cluster
	method *applyMethod
	report overview.Diff

	sources []sourceEdit
	// edits keeps the answers of editsFor.
	edits map[string]rollout.SourceEdits
	// seen are the Workloads that have been judged, or will be.
	seen sets.Set[client.ObjectKey]
	// nodes is nil until a Workload needs them.
	nodes map[string]*corev1.Node
}

func (d *differ) warn(format string, args ...any) {
	d.report.Warnings = append(d.report.Warnings, fmt.Sprintf(format, args...))
}

func (d *differ) run(ctx context.Context, documents []input.Document) error {
	workloads, sources, err := d.choose(documents)
	if err != nil {
		return err
	}
	for _, document := range sources {
		edit, err := d.sourceEdit(ctx, document)
		if err != nil {
			return document.Errorf("", "%w", err)
		}
		d.sources, d.report.Sources = append(d.sources, edit), append(d.report.Sources, edit.SourceDiff)
	}
	for _, document := range workloads {
		if err := d.diff(ctx, document); err != nil {
			return document.Errorf("", "%w", err)
		}
	}

	if err := d.warnOfRestartsOnChange(ctx); err != nil {
		return err
	}
	namespaces, err := d.reach(ctx)
	if err != nil {
		return err
	}
	for _, namespace := range sets.List(namespaces) {
		// With nothing else to say, silence would read as "nothing restarts".
		if err := d.diffOthers(ctx, namespace); apierrors.IsForbidden(err) && (len(workloads) > 0 || namespace == metav1.NamespaceAll) {
			d.warn("Workloads that are not in the file may be left out: %v", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// choose picks out the Workloads, and the Secrets and ConfigMaps.
func (d *differ) choose(documents []input.Document) (workloads, sources []input.Document, err error) {
	for _, document := range documents {
		object := document.Object
		if object.GetNamespace() == "" {
			object.SetNamespace(d.namespace)
		}
		switch key := client.ObjectKeyFromObject(object); {
		case key.Name != "" && (document.Is("", "Secret") || document.Is("", "ConfigMap")):
			sources = append(sources, document)
		case !document.Is(v1alpha1.GroupVersion.Group, v1alpha1.WorkloadKind.Kind):
		case key.Name == "":
			return nil, nil, document.Errorf("metadata", "the Workload has no metadata.name")
		case d.namespaceGiven && key.Namespace != d.namespace:
			return nil, nil, document.Errorf("metadata.namespace", "the namespace is %s, but --namespace says %s; leave one of them out", key.Namespace, d.namespace)
		case d.seen.Has(key):
			return nil, nil, document.Errorf("metadata.name", "Workload %s is given twice; remove one", key)
		default:
			d.seen.Insert(key)
			workloads = append(workloads, document)
		}
	}
	if len(workloads)+len(sources) == 0 {
		return nil, nil, errors.New("the input holds no Workload, Secret or ConfigMap")
	}
	return workloads, sources, nil
}

// diff reports on a Workload of the file.
func (d *differ) diff(ctx context.Context, document input.Document) error {
	change := overview.WorkloadChange{Namespace: document.Object.GetNamespace(), Name: document.Object.GetName(), InFile: true}
	live, applied, err := d.dryRun(ctx, document.Object, d.method)
	switch change.Forecast.Refusal = d.refusal(document, err); {
	case change.Forecast.Refusal != "":
	case err != nil:
		return err
	default:
		s, err := d.snapshot(ctx, applied)
		if err != nil {
			return err
		}
		if change.Forecast, change.Contents, err = d.forecast(ctx, s, live); err != nil {
			return err
		}
		if change.Fields, err = changedSpecFields(live, applied); err != nil {
			return err
		}
	}
	change.IsNew = live == nil
	d.report.Workloads = append(d.report.Workloads, change.Describe())
	return nil
}

// diffOthers reports on the Workloads that are not in the file, if their containers use what it changes.
func (d *differ) diffOthers(ctx context.Context, namespace string) error {
	var workloads v1alpha1.WorkloadList
	if err := d.List(ctx, &workloads, client.InNamespace(namespace)); err != nil {
		return err
	}
	others := slices.DeleteFunc(workloads.Items, func(w v1alpha1.Workload) bool { return d.seen.Has(client.ObjectKeyFromObject(&w)) })
	snapshots, err := d.snapshots(ctx, others, client.InNamespace(namespace), client.HasLabels{v1alpha1.LabelWorkload})
	if err != nil {
		return err
	}
	for _, s := range snapshots {
		edits, err := d.editsFor(ctx, s.Workload.Namespace)
		if err != nil {
			return err
		} else if !edits.Concern(s.Catalog) {
			continue
		}
		change := overview.WorkloadChange{Namespace: s.Workload.Namespace, Name: s.Workload.Name}
		if change.Forecast, change.Contents, err = d.forecast(ctx, s, s.Workload); err != nil {
			return err
		}
		d.seen.Insert(client.ObjectKeyFromObject(s.Workload))
		if change.Forecast.Refusal != "" {
			d.warn("Workload %s has an invalid spec, and is left out: %s", client.ObjectKeyFromObject(s.Workload), change.Forecast.Refusal)
		} else if described := change.Describe(); described.Rotates() || len(described.BackupGrants) > 0 {
			d.report.Workloads = append(d.report.Workloads, described)
		}
	}
	return nil
}

// refusal is empty unless a dry run failed for a fault in the document. The offline check finds its line, and
// knows a misspelt field for what it is, which a server-side apply reports as an internal error.
func (d *differ) refusal(document input.Document, dryRun error) string {
	invalid := apierrors.IsInvalid(dryRun) || apierrors.IsBadRequest(dryRun)
	if invalid || apierrors.IsInternalError(dryRun) {
		if _, err := input.Workloads([]input.Document{document}, d.namespace); err != nil {
			return err.Error()
		}
	}
	if invalid {
		return document.Errorf("", "%w", dryRun).Error()
	}
	return ""
}

func (d *differ) forecast(ctx context.Context, s *observe.Snapshot, live *v1alpha1.Workload) (rollout.Forecast, []rollout.ContentChange, error) {
	var (
		services corev1.ServiceList
		budgets  policyv1.PodDisruptionBudgetList
		secrets  corev1.SecretList
	)
	edits, err := d.editsFor(ctx, s.Workload.Namespace)
	if err = errors.Join(err, d.listOf(ctx, s.Workload, &services), d.listOf(ctx, s.Workload, &budgets)); err != nil {
		return rollout.Forecast{}, nil, err
	}
	if edits.Concern(s.Catalog) {
		// The instances' Secrets matter only after a rotation that has stopped half-way.
		if err := d.listOf(ctx, s.Workload, &secrets); err != nil && !apierrors.IsForbidden(err) {
			return rollout.Forecast{}, nil, err
		}
	}
	if err := d.addNodes(ctx, s); err != nil {
		return rollout.Forecast{}, nil, err
	}
	s.Services, s.Budgets, s.Secrets = observe.Pointers(services.Items), observe.Pointers(budgets.Items), observe.Pointers(secrets.Items)
	forecast, contents := rollout.PreviewEdits(s, live, edits)
	return forecast, contents, nil
}

// addNodes is for the zones that decide a rollout's order, and the cordons that decide who takes over from a leader.
func (d *differ) addNodes(ctx context.Context, s *observe.Snapshot) error {
	byZone := s.Workload.Spec.Rollout != nil && s.Workload.Spec.Rollout.ByZone
	if len(s.Pods) == 0 || !byZone && len(render.ReplicationOf(s.Workload).Switchover) == 0 {
		return nil
	}
	if d.nodes == nil {
		var list corev1.NodeList
		if err := d.List(ctx, &list); apierrors.IsForbidden(err) {
			if byZone {
				d.warn("the order of %s leaves out rollout.byZone: %v", s.Workload.Name, err)
			}
			return nil
		} else if err != nil {
			return err
		}
		d.nodes = map[string]*corev1.Node{}
		for _, node := range observe.Pointers(list.Items) {
			d.nodes[node.Name] = node
		}
	}
	s.Nodes, s.AllNodes = d.nodes, true
	return nil
}

// changedSpecFields compares the specs as the Go types write them, so that 1024Mi is 1Gi. live may be nil.
func changedSpecFields(live, applied *v1alpha1.Workload) ([]string, error) {
	if live == nil {
		live = &v1alpha1.Workload{}
	}
	before, errBefore := runtime.DefaultUnstructuredConverter.ToUnstructured(&live.Spec)
	after, errAfter := runtime.DefaultUnstructuredConverter.ToUnstructured(&applied.Spec)
	fields := sets.List(sets.KeySet(before).Union(sets.KeySet(after)))
	return slices.DeleteFunc(fields, func(field string) bool { return equality.Semantic.DeepEqual(before[field], after[field]) }), errors.Join(errBefore, errAfter)
}
