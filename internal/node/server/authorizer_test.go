package server

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"
)

func TestAnAnswerHoldsOnlyForItsQuestionAndItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var outage error
		var revoked bool
		client := fake.NewSimpleClientset()
		client.PrependReactor("create", "*", func(action clienttesting.Action) (bool, runtime.Object, error) {
			review := action.(clienttesting.CreateAction).GetObject().(*authorizationv1.SubjectAccessReview)
			asked := review.Spec
			review.Status.Allowed = !revoked && asked.User == "ann" && slices.Contains(asked.Groups, "ops") && asked.Extra["scope"] == nil &&
				*asked.ResourceAttributes == authorizationv1.ResourceAttributes{Verb: "get", Version: "v1", Resource: "nodes", Subresource: "proxy", Name: "attic"}
			return true, review, outage
		})
		a := newAuthorizer(client.AuthorizationV1().SubjectAccessReviews(), "attic", wait.Backoff{Steps: 1})
		expect := func(caller user.DefaultInfo, verb, subresource string, want bool) {
			t.Helper()
			if allowed, err := a.allows(t.Context(), &caller, verb, subresource); allowed != want || !errors.Is(err, outage) {
				t.Errorf("%v may %s %s: %t, %v", caller, verb, subresource, allowed, err)
			}
		}
		ann := user.DefaultInfo{Name: "ann", Groups: []string{"ops"}}
		outage = errors.New("no answer")
		expect(ann, "get", "proxy", false)
		outage = nil
		expect(ann, "get", "proxy", true)
		expect(ann, "create", "proxy", false)
		expect(ann, "get", "stats", false)
		expect(user.DefaultInfo{Name: "bob", Groups: ann.Groups}, "get", "proxy", false)
		expect(user.DefaultInfo{Name: "ann"}, "get", "proxy", false)
		expect(user.DefaultInfo{Name: "ann", Groups: ann.Groups, Extra: map[string][]string{"scope": {"narrow"}}}, "get", "proxy", false)

		revoked = true
		expect(ann, "get", "proxy", true)
		time.Sleep(allowedTTL + 1)
		expect(ann, "get", "proxy", false)
		revoked = false
		time.Sleep(deniedTTL + 1)
		expect(ann, "get", "proxy", true)
	})
}
