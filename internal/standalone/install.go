package standalone

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/podstead/podstead/internal/node/storage"
	"github.com/podstead/podstead/internal/operator"
	"github.com/podstead/podstead/internal/shared/manifests"
	"github.com/podstead/podstead/internal/standalone/clusterdns"
	"github.com/podstead/podstead/internal/standalone/loadbalancer"
	"github.com/podstead/podstead/internal/standalone/metricsapi"
	"github.com/podstead/podstead/internal/standalone/tolerate"
)

const (
	systemNamespace = operator.DefaultNamespace
	operatorAccount = "podstead-operator"
	storageAccount  = "podstead-storage"
	dnsAccount      = "podstead-dns"
	tolerateAccount = "podstead-tolerations"
	fieldManager    = "podstead"
)

// An installed object is one that each start brings up to date.
type installed struct {
	kind   schema.GroupVersionKind
	object metav1.Object
}

func (c *cluster) roles() []installed {
	objects := []installed{
		{corev1.SchemeGroupVersion.WithKind("Namespace"), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: systemNamespace}}},
		binding(apiToNodeUser, "system:kubelet-api-admin", rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: apiToNodeUser}),
		{rbacv1.SchemeGroupVersion.WithKind("ClusterRole"), metricsapi.ReaderRole()},
	}
	objects = append(objects, roleFor(operatorAccount, manifests.OperatorRole())...)
	objects = append(objects, c.policyRoles()...)
	if !c.NoNode {
		role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: storageAccount}, Rules: storage.Rules()}
		objects = append(objects, roleFor(storageAccount, role)...)
		role = &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: dnsAccount}, Rules: clusterdns.Rules()}
		objects = append(objects, roleFor(dnsAccount, role)...)
		role = &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: tolerateAccount}, Rules: tolerate.Rules()}
		objects = append(objects, roleFor(tolerateAccount, role)...)
		role = &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: loadbalancer.Name}, Rules: loadbalancer.Rules()}
		objects = append(objects, roleFor(loadbalancer.Name, role)...)
	}
	return objects
}

func definitions() (objects []installed) {
	for _, crd := range manifests.CRDs() {
		objects = append(objects, installed{apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"), crd})
	}
	return objects
}

func roleFor(account string, role *rbacv1.ClusterRole) []installed {
	return []installed{
		{rbacv1.SchemeGroupVersion.WithKind("ClusterRole"), role},
		binding(account, role.Name, rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: systemNamespace, Name: account}),
	}
}

func binding(name, role string, subject rbacv1.Subject) installed {
	return installed{rbacv1.SchemeGroupVersion.WithKind("ClusterRoleBinding"), &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role},
		Subjects:   []rbacv1.Subject{subject},
	}}
}

func (c *cluster) install(ctx context.Context, objects []installed) error {
	client, err := dynamic.NewForConfig(c.restConfig(adminLeaf))
	if err != nil {
		return err
	}
	for _, item := range objects {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(item.object)
		if err != nil {
			return err
		}
		delete(content, "status")
		object := &unstructured.Unstructured{Object: content}
		object.SetGroupVersionKind(item.kind)
		resource, _ := meta.UnsafeGuessKindToResource(item.kind)
		if _, err := client.Resource(resource).Apply(ctx, object.GetName(), object, metav1.ApplyOptions{FieldManager: fieldManager, Force: true}); err != nil {
			return fmt.Errorf("installing the %s %s: %w", item.kind.Kind, object.GetName(), err)
		}
	}
	return nil
}

// createStorageClasses does not apply them, so that the user may make another class the default.
func (c *cluster) createStorageClasses(ctx context.Context) error {
	for _, class := range []*storagev1.StorageClass{storage.Class(), storage.DirectoryClass()} {
		_, err := c.admin.StorageV1().StorageClasses().Create(ctx, class, metav1.CreateOptions{FieldManager: fieldManager})
		if err != nil && !apierrors.IsAlreadyExists(err) {
			return fmt.Errorf("installing the StorageClass %s: %w", class.Name, err)
		}
	}
	return nil
}
