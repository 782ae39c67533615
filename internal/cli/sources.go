package cli

import (
	"cmp"
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/observe"
)

// newSource is given a Secret or a ConfigMap.
func newSource(kind grant.SourceKind) client.Object {
	if kind == grant.SourceSecret {
		return &corev1.Secret{}
	}
	return &corev1.ConfigMap{}
}

// contentOf is a Secret's or a ConfigMap's, as grants get it.
func contentOf(object client.Object) grant.Source {
	data := map[string][]byte{}
	var text map[string]string
	switch object := object.(type) {
	case *corev1.Secret:
		maps.Copy(data, object.Data)
		text = object.StringData
	case *corev1.ConfigMap:
		maps.Copy(data, object.BinaryData)
		text = object.Data
	}
	for key, value := range text {
		data[key] = []byte(value)
	}
	return grant.Source{Data: data}
}

func candidateOf(secret client.Object) grant.Candidate {
	return grant.Candidate{Source: contentOf(secret), Name: secret.GetName(), Labels: secret.GetLabels()}
}

// searchNamespace is where a class looks for the Secrets of a namespace's pods. It is empty unless the class is a k8sSearch that serves them.
func (c *cluster) searchNamespace(ctx context.Context, name, namespace string) (string, error) {
	class := &v1alpha1.SecretClass{}
	if err := c.Get(ctx, client.ObjectKey{Name: name}, class); err != nil || class.Spec.K8sSearch == nil {
		return "", client.IgnoreNotFound(err)
	}
	asking := &corev1.Namespace{}
	if err := c.Get(ctx, client.ObjectKey{Name: namespace}, asking); err != nil {
		return "", client.IgnoreNotFound(err) // it went with its Workloads, after they were listed
	}
	if allowed, err := metav1.LabelSelectorAsSelector(class.Spec.AllowedNamespaces); err != nil || !allowed.Matches(labels.Set(asking.Labels)) {
		return "", nil
	}
	return cmp.Or(class.Spec.K8sSearch.Namespace, namespace), nil
}

func (c *cluster) candidates(ctx context.Context, class, namespace string) (candidates []grant.Candidate, err error) {
	var secrets corev1.SecretList
	err = c.List(ctx, &secrets, client.InNamespace(namespace), client.MatchingLabels{v1alpha1.LabelClass: class})
	for i := range secrets.Items {
		candidates = append(candidates, candidateOf(&secrets.Items[i]))
	}
	return candidates, err
}

// readSource adds to a snapshot a source that grants copy, if it exists. What the operator issues is left out.
func (c *cluster) readSource(ctx context.Context, s *observe.Snapshot, ref grant.SourceRef) error {
	switch ref.Kind {
	case grant.SourceSecret, grant.SourceConfigMap:
		object := newSource(ref.Kind)
		if err := c.Get(ctx, client.ObjectKey{Namespace: s.Workload.Namespace, Name: ref.Name}, object); err != nil {
			return client.IgnoreNotFound(err)
		}
		s.Sources[ref] = contentOf(object)
	case grant.SourceClass:
		namespace, err := c.searchNamespace(ctx, ref.Name, s.Workload.Namespace)
		if namespace == "" {
			return err
		}
		candidates, err := c.candidates(ctx, ref.Name, namespace)
		if err != nil {
			return err
		}
		s.Classes[ref.Name] = grant.Class{Candidates: candidates}
	}
	return nil
}
