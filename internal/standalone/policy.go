package standalone

import (
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/podstead/podstead/internal/node/netpolicy"
)

const (
	policyAccount    = "podstead-network-policy"
	policyReaderRole = "podstead-network-policy-reader"
)

// policyRoles lets a node that joins read the policies, without which it starts no pod. Only
// the built-in node, through an account of its own, may also read every pod and namespace.
func (c *cluster) policyRoles() []installed {
	reader := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: policyReaderRole}, Rules: netpolicy.PolicyRules()}
	objects := []installed{
		{rbacv1.SchemeGroupVersion.WithKind("ClusterRole"), reader},
		binding(policyReaderRole, policyReaderRole, rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: user.NodesGroup}),
	}
	if c.NoNode {
		return objects
	}
	return append(objects, roleFor(policyAccount, &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: policyAccount}, Rules: netpolicy.Rules()})...)
}
