package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/input"
	"github.com/podstead/podstead/internal/overview"
	"github.com/podstead/podstead/internal/rollout"
)

// The exit codes of diff, as of diff(1).
const (
	diffChanges = 1
	diffTrouble = 2
)

func newDiff() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff -f FILE",
		Short: "Say what applying a file would do to each instance, and why",
		Long: `Tries the Workloads on the API server by dry run, and gives the result to the operator's own decision
code. Exits 0 if nothing would change, 1 if something would, and 2 if a Workload would be refused or on an error.`,
		Example: "  podstead diff -f queue.yaml",
		Args:    argumentsOrUsage(cobra.NoArgs),
	}
	files := command.Flags().StringArrayP("filename", "f", nil, "a `file` or directory, or - for standard input")
	utilruntime.Must(command.MarkFlagRequired("filename"))
	method := addApplyFlags(command)
	flags := addClusterFlags(command)
	command.RunE = func(*cobra.Command, []string) error {
		documents, err := input.Read(*files, command.InOrStdin())
		if err != nil {
			return err
		}
		c, err := flags.connect()
		if err != nil {
			return err
		}
		return differ{c, method, command.OutOrStdout()}.run(command.Context(), documents)
	}
	return failWith(diffTrouble, command)
}

type differ struct {
	*cluster
	method *applyMethod
	out    io.Writer
}

func (d differ) run(ctx context.Context, documents []input.Document) error {
	var workloads []input.Document
	seen, rewritten := sets.New[client.ObjectKey](), map[string]sets.Set[rollout.SourceRef]{}
	for _, document := range documents {
		object := document.Object
		if object.GetNamespace() == "" {
			object.SetNamespace(d.namespace)
		}
		switch key := client.ObjectKeyFromObject(object); {
		case document.Is("", "Secret") && !d.hasSecret(ctx, document), document.Is("", "ConfigMap") && !d.hasConfigMap(ctx, document):
			source := rollout.SourceRef{Kind: rollout.SourceKind(object.GetKind()), Name: key.Name}
			if rewritten[key.Namespace] == nil {
				rewritten[key.Namespace] = sets.New[rollout.SourceRef]()
			}
			rewritten[key.Namespace].Insert(source)
		case !document.Is(v1alpha1.GroupVersion.Group, v1alpha1.WorkloadKind.Kind):
		case key.Name == "":
			return document.Errorf("metadata", "the Workload has no metadata.name")
		case d.namespaceGiven && key.Namespace != d.namespace:
			return document.Errorf("metadata.namespace", "the namespace is %s, but --namespace says %s; leave one of them out", key.Namespace, d.namespace)
		case seen.Has(key):
			return document.Errorf("metadata.name", "Workload %s is given twice; remove one", key)
		default:
			seen.Insert(key)
			workloads = append(workloads, document)
		}
	}
	if len(workloads) == 0 {
		return errors.New("the input holds no Workload")
	}

	worst := 0
	for _, document := range workloads {
		code, err := d.diff(ctx, document, rewritten[document.Object.GetNamespace()])
		if err != nil {
			return fmt.Errorf("%s:%d: %w", document.File, document.Line(), err)
		}
		worst = max(worst, code)
	}
	if worst > 0 {
		return exitError{code: worst}
	}
	return nil
}

// hasConfigMap reports whether the cluster is known to have this very content.
func (d differ) hasConfigMap(ctx context.Context, document input.Document) bool {
	var given, live corev1.ConfigMap
	return document.Decode(&given) == nil && d.Get(ctx, client.ObjectKeyFromObject(document.Object), &live) == nil &&
		equality.Semantic.DeepEqual(given.Data, live.Data) && equality.Semantic.DeepEqual(given.BinaryData, live.BinaryData)
}

// hasSecret is false for a user who may not read it.
func (d differ) hasSecret(ctx context.Context, document input.Document) bool {
	var given, live corev1.Secret
	if document.Decode(&given) != nil || d.Get(ctx, client.ObjectKeyFromObject(document.Object), &live) != nil {
		return false
	}
	content := map[string][]byte{}
	maps.Copy(content, given.Data)
	for key, value := range given.StringData {
		content[key] = []byte(value)
	}
	return maps.EqualFunc(content, live.Data, bytes.Equal)
}

// diff prints one Workload's forecast, and returns the exit code that it calls for.
func (d differ) diff(ctx context.Context, document input.Document, rewritten sets.Set[rollout.SourceRef]) (code int, err error) {
	var forecast rollout.Forecast
	var fields []string
	live, applied, err := d.dryRun(ctx, document.Object, d.method)
	switch forecast.Refusal = d.refusal(document, err); {
	case forecast.Refusal != "":
	case err != nil:
		return 0, err
	default:
		if forecast, err = d.forecast(ctx, live, applied, rewritten); err != nil {
			return 0, err
		}
		if fields, err = changedSpecFields(live, applied); err != nil {
			return 0, err
		}
	}

	if forecast.Refusal != "" {
		code = diffTrouble
	} else if len(fields) > 0 || slices.ContainsFunc(forecast.Instances, func(each rollout.InstanceForecast) bool { return len(each.Rotations) > 0 }) {
		code = diffChanges
	}
	name := document.Object.GetName()
	if namespace := document.Object.GetNamespace(); namespace != d.namespace {
		name += " in " + namespace
	}
	_, err = io.WriteString(d.out, overview.Forecast(name, live == nil, fields, forecast, styleOf(d.out)))
	return code, err
}

// refusal is empty unless a dry run failed for a fault in the document. The offline check finds its line, and
// knows a misspelt field for what it is, which a server-side apply reports as an internal error.
func (d differ) refusal(document input.Document, dryRun error) string {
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

func (d differ) forecast(ctx context.Context, live, applied *v1alpha1.Workload, rewritten sets.Set[rollout.SourceRef]) (rollout.Forecast, error) {
	var services corev1.ServiceList
	var budgets policyv1.PodDisruptionBudgetList
	s, err := d.snapshot(ctx, applied)
	if err = errors.Join(err, d.listOf(ctx, applied, &services), d.listOf(ctx, applied, &budgets)); err != nil {
		return rollout.Forecast{}, err
	}
	s.Services, s.Budgets = services.Items, budgets.Items
	return rollout.Preview(s, live, rewritten), nil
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
