package standalone

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/restmapper"
	"k8s.io/klog/v2"
	rbacrest "k8s.io/kubernetes/pkg/registry/rbac/rest"
	schedulingrest "k8s.io/kubernetes/pkg/registry/scheduling/rest"

	"github.com/podstead/podstead/internal/shared/manifests"
)

const (
	pollInterval = 25 * time.Millisecond
	// After slowStep the user is told what the start is waiting for, and after stepLimit it fails.
	slowStep  = 30 * time.Second
	stepLimit = 5 * time.Minute
)

// await repeats check until it returns nil.
func (c *cluster) await(ctx context.Context, what string, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	began, told := time.Now(), false
	for err := check(ctx); err != nil; err = check(ctx) {
		waited := time.Since(began)
		if !told && waited > slowStep {
			c.tell("Still waiting for %s: %v", what, err)
			told = true
		}
		// On a slow machine, frequent checks would take the processor from what they wait for.
		select {
		case <-time.After(max(pollInterval, waited/40)):
		case <-ctx.Done():
			return fmt.Errorf("gave up waiting for %s: %w", what, err)
		}
	}
	klog.InfoS("Finished waiting", "for", what, "sinceStart", time.Since(c.began).Round(time.Millisecond))
	return nil
}

func (c *cluster) apiReady(ctx context.Context) error {
	return c.admin.Discovery().RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error()
}

// apiServing leaves out two hooks that sleep for a second before they begin, and have nothing to do after the first start.
func (c *cluster) apiServing(ctx context.Context) error {
	return c.admin.Discovery().RESTClient().Get().AbsPath("/readyz").MaxRetries(0).
		Param("exclude", "poststarthook/"+rbacrest.PostStartHookName).Param("exclude", "poststarthook/"+schedulingrest.PostStartHookName).Do(ctx).Error()
}

// mayWatchServices fails until the first start has made the user's role. An informer that was refused would wait a second or more.
func (c *cluster) mayWatchServices(user string) func(context.Context) error {
	return func(ctx context.Context) error {
		review, err := c.admin.AuthorizationV1().SubjectAccessReviews().Create(ctx, &authorizationv1.SubjectAccessReview{
			Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "watch", Resource: "services"}},
		}, metav1.CreateOptions{})
		if err == nil && !review.Status.Allowed {
			return errors.New("it may not watch Services")
		}
		return err
	}
}

// kindsServed checks discovery, which lists a kind only once its CRD is established.
func (c *cluster) kindsServed() func(context.Context) error {
	crds := manifests.CRDs()
	return func(context.Context) error {
		groups, err := restmapper.GetAPIGroupResources(c.admin.Discovery())
		if err != nil {
			return err
		}
		mapper := restmapper.NewDiscoveryRESTMapper(groups)
		for _, crd := range crds {
			if _, err := mapper.RESTMapping(schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}); err != nil {
				return err
			}
		}
		return nil
	}
}

// defaultNamespaceUsable checks for what a pod needs in order to be admitted and to mount its token.
func (c *cluster) defaultNamespaceUsable(ctx context.Context) error {
	if _, err := c.admin.CoreV1().ServiceAccounts(metav1.NamespaceDefault).Get(ctx, "default", metav1.GetOptions{}); err != nil {
		return err
	}
	_, err := c.admin.CoreV1().ConfigMaps(metav1.NamespaceDefault).Get(ctx, "kube-root-ca.crt", metav1.GetOptions{})
	return err
}

// nodeSchedulable leaves alone the taints that the user chose, a cordon among them.
func (c *cluster) nodeSchedulable(ctx context.Context) error {
	node, err := c.admin.CoreV1().Nodes().Get(ctx, c.Node.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	}) {
		return errors.New("it is not Ready")
	}
	for _, taint := range node.Spec.Taints {
		if taint.Key == corev1.TaintNodeNotReady || taint.Key == corev1.TaintNodeUnreachable {
			return fmt.Errorf("it has the taint %s", taint.ToString())
		}
	}
	return nil
}

// readySignal returns a function for a part to call once it is ready, and a check for that call.
func readySignal() (ready func(), check func(context.Context) error) {
	signalled, ready := context.WithCancel(context.Background())
	return ready, func(context.Context) error {
		if signalled.Err() == nil {
			return errors.New("it is still starting")
		}
		return nil
	}
}
