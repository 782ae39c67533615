package server

import (
	"context"
	"encoding/json"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/util/webhook"
	typedauthorizationv1 "k8s.io/client-go/kubernetes/typed/authorization/v1"
)

// An answer is remembered for as long as on a kubelet.
const (
	allowedTTL, deniedTTL = 5 * time.Minute, 30 * time.Second
	rememberedAnswers     = 1024
)

// authorizer asks the API server what a caller may do to the Node. Kubernetes' own would link
// and set up CEL, for conditions that the node never has.
type authorizer struct {
	reviews  typedauthorizationv1.SubjectAccessReviewInterface
	nodeName string
	retry    wait.Backoff
	answers  *cache.LRUExpireCache
}

func newAuthorizer(reviews typedauthorizationv1.SubjectAccessReviewInterface, nodeName string, retry wait.Backoff) *authorizer {
	return &authorizer{reviews: reviews, nodeName: nodeName, retry: retry, answers: cache.NewLRUExpireCache(rememberedAnswers)}
}

func (a *authorizer) allows(ctx context.Context, caller user.Info, verb, subresource string) (bool, error) {
	question := authorizationv1.SubjectAccessReviewSpec{
		User: caller.GetName(), UID: caller.GetUID(), Groups: caller.GetGroups(), Extra: map[string]authorizationv1.ExtraValue{},
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Version: "v1", Resource: "nodes", Subresource: subresource, Name: a.nodeName},
	}
	for name, values := range caller.GetExtra() {
		question.Extra[name] = values
	}
	key, err := json.Marshal(question)
	if err != nil {
		return false, err
	}
	if allowed, found := a.answers.Get(string(key)); found {
		return allowed.(bool), nil
	}
	var review *authorizationv1.SubjectAccessReview
	if err := webhook.WithExponentialBackoff(ctx, a.retry, func() (err error) {
		review, err = a.reviews.Create(ctx, &authorizationv1.SubjectAccessReview{Spec: question}, metav1.CreateOptions{})
		return err
	}, webhook.DefaultShouldRetry); err != nil {
		return false, err
	}
	allowed, ttl := review.Status.Allowed && !review.Status.Denied, deniedTTL
	if allowed {
		ttl = allowedTTL
	}
	a.answers.Add(string(key), allowed, ttl)
	return allowed, nil
}
