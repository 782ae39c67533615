package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/check"
	"github.com/podstead/podstead/internal/cli/check/placement"
	"github.com/podstead/podstead/internal/workload/input"
)

// listTimeout is how long a cluster has to list all that check needs.
const listTimeout = 2 * time.Minute

// readInventory takes the nodes from a file. Namespaces and RuntimeClasses may also come with the Workloads.
func readInventory(path string, stdin io.Reader, beside []input.Document) (*placement.Inventory, error) {
	documents, err := input.Read([]string{path}, stdin)
	if err != nil {
		return nil, fmt.Errorf("--nodes: %w", err)
	}
	var described placement.Cluster
	if described.Nodes, err = input.DecodeAll[corev1.Node](documents, "", "Node"); err != nil {
		return nil, err
	}
	if len(described.Nodes) == 0 {
		return nil, fmt.Errorf(`--nodes: there is no Node in %s; make the file with "kubectl get nodes -o yaml"`, path)
	}
	if err := addDeclared(&described, slices.Concat(documents, beside)); err != nil {
		return nil, err
	}
	inventory, err := placement.NewInventory(described)
	if err != nil {
		return nil, fmt.Errorf("--nodes %s: %w", path, err)
	}
	return inventory, nil
}

func addDeclared(to *placement.Cluster, documents []input.Document) error {
	namespaces, namespaceErr := input.DecodeAll[corev1.Namespace](documents, "", "Namespace")
	classes, classErr := input.DecodeAll[nodev1.RuntimeClass](documents, nodev1.GroupName, "RuntimeClass")
	to.Namespaces, to.RuntimeClasses = append(to.Namespaces, namespaces...), append(to.RuntimeClasses, classes...)
	return errors.Join(namespaceErr, classErr)
}

// readCluster adds what the cluster holds to a request, and says what it had to leave out.
// A cluster that is configured and does not answer is an error, lest a check pass that was never made.
func readCluster(command *cobra.Command, flags *clusterFlags, request *check.Request) error {
	c, err := flags.connect()
	switch {
	case errors.Is(err, errNoKubeconfig) && !request.Together:
		command.PrintErrln("Placement was not checked, as there is no cluster. Give --nodes FILE or a kubeconfig.")
		return nil
	case errors.Is(err, errNoKubeconfig):
		return errors.New("--together needs nodes; give --nodes FILE or a kubeconfig")
	case err != nil:
		return err
	}
	ctx, cancel := context.WithTimeout(command.Context(), listTimeout)
	defer cancel()

	var nodes corev1.NodeList
	if err := c.List(ctx, &nodes); err != nil {
		return fmt.Errorf("listing the cluster's nodes (to check without it, give --nodes FILE): %w", err)
	}
	var failure error
	// list does without what the user may not see, and without Workloads before Podstead is installed.
	list := func(into client.ObjectList, lost string) bool {
		err := c.List(ctx, into)
		if apierrors.IsForbidden(err) {
			command.PrintErrf("Not checked: %s (%v).\n", lost, err)
		} else if !meta.IsNoMatchError(err) {
			failure = cmp.Or(failure, err)
		}
		return err == nil
	}
	var (
		pods       corev1.PodList
		namespaces corev1.NamespaceList
		classes    nodev1.RuntimeClassList
		workloads  v1alpha1.WorkloadList
		services   corev1.ServiceList
		claims     corev1.PersistentVolumeClaimList
		budgets    policyv1.PodDisruptionBudgetList
	)
	knowsPods := list(&pods, "what is free now")
	list(&namespaces, "affinity to other namespaces")
	list(&classes, "what runtime classes add")
	list(&workloads, "the cluster's Workloads")
	list(&services, "the cluster's Services")
	list(&claims, "the names of the cluster's claims")
	list(&budgets, "the names of the cluster's budgets")

	request.Existing = check.Existing{Workloads: workloads.Items, Services: services.Items, Pods: pods.Items, Claims: claims.Items, Budgets: budgets.Items}
	live := placement.Cluster{Nodes: nodes.Items, Live: knowsPods, Pods: pods.Items, Namespaces: namespaces.Items, RuntimeClasses: classes.Items}
	if err := cmp.Or(failure, addDeclared(&live, request.Documents)); err != nil {
		return err
	}
	request.Inventory, err = placement.NewInventory(live)
	return err
}
