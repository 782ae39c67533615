package chart

import (
	"context"
	"fmt"
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/test/framework/cluster"
)

// podSecurity shows that the operator's pods were admitted by a plugin that would have refused less.
func (i installation) podSecurity(t *testing.T, _ *cluster.Namespace) {
	var pods corev1.PodList
	check(t, i.system(t).Client().List(t.Context(), &pods))
	if len(pods.Items) != 2 || pods.Items[0].Spec.ServiceAccountName != "podstead-operator" {
		t.Fatalf("the operator's pods are %v", pods.Items)
	}
	looser := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "looser"}, Spec: pods.Items[0].Spec}
	looser.Spec.Containers[0].SecurityContext.Capabilities = nil
	if err := i.system(t).Client().Create(t.Context(), looser, client.DryRunAll); err == nil || !strings.Contains(err.Error(), `PodSecurity "restricted`) {
		t.Errorf("making a pod that keeps its capabilities: %v", err)
	}
}

func (i installation) roles(_ *testing.T, ns *cluster.Namespace) {
	// Even bound in every namespace, these must not reach SecretClasses.
	for _, role := range []string{"view", "edit", "admin"} {
		ns.Apply(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: test-%[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: %[1]s}]`, role)
	}
	const (
		operator = "system:serviceaccount:" + cluster.OperatorNamespace + ":podstead-operator"
		ours     = "podstead.dev"
		leases   = "coordination.k8s.io"
	)
	// What is allowed comes first: it shows that the roles have been aggregated.
	for _, c := range []struct {
		user, verb, group, resource, namespace string
		allowed                                bool
	}{
		{"view", "watch", ours, "workloads", ns.Name, true},
		{"edit", "create", ours, "workloads", ns.Name, true},
		{"edit", "patch", ours, "workloads/scale", ns.Name, true},
		{"admin", "delete", ours, "workloads", ns.Name, true},
		{operator, "create", leases, "leases", cluster.OperatorNamespace, true},
		{"view", "patch", ours, "workloads", ns.Name, false},
		{"view", "patch", ours, "workloads/scale", ns.Name, false},
		{"admin", "update", ours, "workloads/status", ns.Name, false},
		{"admin", "create", ours, "secretclasses", "", false},
		{"admin", "patch", ours, "secretclasses", "", false},
		{operator, "create", leases, "leases", "kube-system", false},
		{operator, "delete", ours, "workloads", ns.Name, false},
	} {
		resource, subresource, _ := strings.Cut(c.resource, "/")
		ns.Eventually(fmt.Sprintf("%+v", c), func(ctx context.Context) error {
			review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
				User:               c.user,
				ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: c.verb, Group: c.group, Resource: resource, Subresource: subresource, Namespace: c.namespace},
			}}
			if err := i.Client.Create(ctx, review); err != nil || review.Status.Allowed == c.allowed {
				return err
			}
			return fmt.Errorf("the answer is %+v", review.Status)
		})
	}
}
