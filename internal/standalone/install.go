package standalone

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/dynamic"

	"github.com/podstead/podstead/internal/node/storage"
	"github.com/podstead/podstead/internal/operator"
	"github.com/podstead/podstead/internal/shared/admission"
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
		apiextensionsv1.SetDefaults_CustomResourceDefinitionSpec(&crd.Spec)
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

// install writes only what differs. Admission sees even a write that changes nothing, and after a reboot a webhook's pod has yet to start.
func (c *cluster) install(ctx context.Context, objects []installed) error {
	client, err := dynamic.NewForConfig(c.restConfig(adminLeaf))
	if err != nil {
		return err
	}
	for _, item := range objects {
		object, err := item.asServed()
		if err != nil {
			return err
		}
		kind, _ := meta.UnsafeGuessKindToResource(item.kind)
		resource := client.Resource(kind)
		if err := c.write(ctx, "the "+item.kind.Kind+" "+object.GetName(), func(ctx context.Context) error {
			if live, err := resource.Get(ctx, object.GetName(), metav1.GetOptions{}); err == nil && upToDate(live, object) {
				return nil
			}
			_, err := resource.Apply(ctx, object.GetName(), object, metav1.ApplyOptions{FieldManager: fieldManager, Force: true})
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

// asServed goes through JSON, so that its numbers have the types of those that the API server sends.
func (i installed) asServed() (*unstructured.Unstructured, error) {
	text, err := json.Marshal(i.object)
	if err != nil {
		return nil, err
	}
	object := &unstructured.Unstructured{}
	if err := json.Unmarshal(text, &object.Object); err != nil {
		return nil, err
	}
	delete(object.Object, "status")
	object.SetGroupVersionKind(i.kind)
	return object, nil
}

// upToDate allows for labels and annotations that others have added.
func upToDate(live, want *unstructured.Unstructured) bool {
	for field, value := range want.Object {
		// A Namespace's spec is the API server's to fill in.
		partial := field == "metadata" || want.GetKind() == "Namespace"
		if partial && !equality.Semantic.DeepDerivative(value, live.Object[field]) || !partial && !equality.Semantic.DeepEqual(value, live.Object[field]) {
			return false
		}
	}
	return true
}

// createStorageClasses does not apply them, so that the user may make another class the default.
func (c *cluster) createStorageClasses(ctx context.Context) error {
	classes := c.admin.StorageV1().StorageClasses()
	for _, class := range []*storagev1.StorageClass{storage.Class(), storage.DirectoryClass()} {
		if err := c.write(ctx, "the StorageClass "+class.Name, func(ctx context.Context) error {
			_, err := classes.Get(ctx, class.Name, metav1.GetOptions{})
			if apierrors.IsNotFound(err) {
				_, err = classes.Create(ctx, class, metav1.CreateOptions{FieldManager: fieldManager})
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

// write waits out a policy or webhook that is in the way. Were the start to fail, there would be no API server to change it with.
func (c *cluster) write(ctx context.Context, what string, send func(context.Context) error) error {
	err := send(ctx)
	if admission.Blocked(err) {
		c.tell("Cannot install %s: %v\nTrying again for %s. Meanwhile, change or delete that with `podstead kubectl`.", what, err, stepLimit)
		// The last start's may have expired, and a restored directory has none.
		if err := c.exportKubeconfig(); err != nil {
			return err
		}
		return c.await(ctx, what, send)
	} else if err != nil {
		return fmt.Errorf("installing %s: %w", what, err)
	}
	return nil
}
