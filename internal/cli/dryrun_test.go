package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestAFileIsTriedAsTheWorkloadWasApplied(t *testing.T) {
	const clientSide, ambiguous = "", "(an error)"
	for name, c := range map[string]struct {
		annotated             bool
		managers, flags, want string
	}{
		"by kubectl apply":         {annotated: true, managers: "other", want: clientSide},
		"by kubectl create":        {want: clientSide},
		"by one manager":           {managers: "flux", want: "flux"},
		"by two":                   {managers: "flux helm", want: ambiguous},
		"by two, and one is named": {annotated: true, managers: "flux helm", flags: "--field-manager helm", want: "helm"},
		"server-side from now on":  {annotated: true, flags: "--server-side", want: "kubectl"},
		"client-side from now on":  {managers: "flux", flags: "--server-side=false", want: clientSide},
	} {
		t.Run(name, func(t *testing.T) {
			live := &metav1.ObjectMeta{ManagedFields: []metav1.ManagedFieldsEntry{{Manager: fieldManager, Operation: metav1.ManagedFieldsOperationUpdate}}}
			for manager := range strings.FieldsSeq(c.managers) {
				live.ManagedFields = append(live.ManagedFields, metav1.ManagedFieldsEntry{Manager: manager, Operation: metav1.ManagedFieldsOperationApply})
			}
			if c.annotated {
				metav1.SetMetaDataAnnotation(live, corev1.LastAppliedConfigAnnotation, "{}")
			}
			command := &cobra.Command{}
			method := addApplyFlags(command)
			if err := command.ParseFlags(strings.Fields(c.flags)); err != nil {
				t.Fatal(err)
			}
			got, err := method.managerFor(live)
			if err != nil {
				got = ambiguous
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
