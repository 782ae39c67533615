package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
)

var errManyManagers = errors.New("say with --field-manager which will apply this file")

// applyMethod is how a file will be applied, which decides what becomes of the fields that it leaves out.
type applyMethod struct {
	command    *cobra.Command
	serverSide bool
	manager    string
}

func addApplyFlags(command *cobra.Command) *applyMethod {
	method := &applyMethod{command: command}
	command.Flags().BoolVar(&method.serverSide, "server-side", false, "whether the file will be applied server-side; if not given, as each object was before")
	command.Flags().StringVar(&method.manager, "field-manager", "", "the `name` under which it will be applied server-side; if not given, as before")
	return method
}

// managerFor is empty for kubectl's client-side apply.
func (m *applyMethod) managerFor(live metav1.Object) (string, error) {
	_, clientSide := live.GetAnnotations()[corev1.LastAppliedConfigAnnotation]
	if m.command.Flag("server-side").Changed {
		clientSide = !m.serverSide
	} else if m.manager != "" {
		clientSide = false
	}
	var managers []string
	for _, entry := range live.GetManagedFields() {
		if entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == "" {
			managers = append(managers, entry.Manager)
		}
	}
	switch {
	case clientSide:
		return "", nil
	case m.manager != "" || len(managers) == 0 && !m.serverSide:
		return m.manager, nil
	case len(managers) > 1:
		return "", fmt.Errorf("%s has been applied by each of %s; %w", live.GetName(), strings.Join(managers, ", "), errManyManagers)
	}
	return cmp.Or(append(managers, "kubectl")...), nil
}

func (c *cluster) dryRunClient() client.Client {
	return client.WithFieldValidation(client.NewDryRunClient(c), metav1.FieldValidationStrict)
}

// forApplying is a copy without what "kubectl get" adds to a file, which would only cause conflicts.
func forApplying(object *unstructured.Unstructured) *unstructured.Unstructured {
	wanted := object.DeepCopy()
	for _, field := range []string{"resourceVersion", "uid", "managedFields", "creationTimestamp", "generation"} {
		unstructured.RemoveNestedField(wanted.Object, "metadata", field)
	}
	delete(wanted.Object, "status")
	return wanted
}

// dryRun returns a Workload as it is, which is nil if there is none, and as applying the object would leave it.
func (c *cluster) dryRun(ctx context.Context, object *unstructured.Unstructured, method *applyMethod) (live, applied *v1alpha1.Workload, err error) {
	strict, wanted := c.dryRunClient(), forApplying(object)
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(v1alpha1.WorkloadKind)
	if err = c.Get(ctx, client.ObjectKeyFromObject(wanted), stored); apierrors.IsNotFound(err) {
		err = strict.Create(ctx, wanted)
	} else if err == nil {
		live = &v1alpha1.Workload{}
		if err = runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, live); err == nil {
			err = applyOver(ctx, strict, stored, wanted, method)
		}
	}
	if err != nil {
		return live, nil, err
	}
	applied = &v1alpha1.Workload{}
	return live, applied, runtime.DefaultUnstructuredConverter.FromUnstructured(wanted.Object, applied)
}

// applyOver leaves the API server's answer in wanted.
func applyOver(ctx context.Context, c client.Client, stored, wanted *unstructured.Unstructured, method *applyMethod) error {
	manager, err := method.managerFor(stored)
	if err != nil {
		return err
	}
	modified, errModified := json.Marshal(wanted)
	current, errCurrent := json.Marshal(stored)
	if err := errors.Join(errModified, errCurrent); err != nil {
		return err
	}
	if manager != "" {
		return c.Patch(ctx, wanted, client.RawPatch(types.ApplyPatchType, modified), client.FieldOwner(manager), client.ForceOwnership)
	}
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch([]byte(stored.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), modified, current)
	if err != nil {
		return err
	}
	return c.Patch(ctx, wanted, client.RawPatch(types.MergePatchType, patch))
}
