package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/authentication/authenticator"
	"k8s.io/apiserver/pkg/authentication/authenticatorfactory"
	"k8s.io/apiserver/pkg/server/dynamiccertificates"
	"k8s.io/klog/v2"
)

// authFilter admits callers whom the API server knows and allows the path's subresource of this node.
type authFilter struct {
	authenticator authenticator.Request
	authorizer    *authorizer
}

func newAuthFilter(config Config, clientCA *dynamiccertificates.DynamicFileCAContent) (authFilter, error) {
	retry := &wait.Backoff{Duration: 500 * time.Millisecond, Factor: 1.5, Jitter: 0.2, Steps: 5}
	authn := authenticatorfactory.DelegatingAuthenticatorConfig{
		TokenAccessReviewClient: config.Client.AuthenticationV1(),
		WebhookRetryBackoff:     retry,
		CacheTTL:                2 * time.Minute,
	}
	if clientCA != nil {
		authn.ClientCertificateCAContentProvider = clientCA
	}
	g := authFilter{authorizer: newAuthorizer(config.Client.AuthorizationV1().SubjectAccessReviews(), config.NodeName, *retry)}
	var err error
	if g.authenticator, _, err = authn.New(); err != nil {
		return authFilter{}, fmt.Errorf("setting up authentication: %w", err)
	}
	return g, nil
}

func (g authFilter) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caller, known, err := g.authenticator.AuthenticateRequest(r)
		if err != nil || !known {
			klog.FromContext(r.Context()).V(2).Info("Refused an unknown caller", "err", err)
			http.Error(w, "Unauthorized", http.StatusUnauthorized)
			return
		}
		// A WebSocket opens with GET, but leave to read must not be leave to exec.
		verb := "create"
		if r.Method == http.MethodGet && r.Header.Get("Upgrade") == "" {
			verb = "get"
		}
		subresources := subresourcesFor(r.URL.Path)
		var failure error
		for _, subresource := range subresources {
			allowed, err := g.authorizer.allows(r.Context(), caller.User, verb, subresource)
			if allowed {
				next.ServeHTTP(w, r)
				return
			}
			failure = errors.Join(failure, err)
		}
		if failure != nil {
			klog.FromContext(r.Context()).Error(failure, "Could not authorize a caller", "user", caller.User.GetName())
			http.Error(w, "Authorization error", http.StatusInternalServerError)
			return
		}
		http.Error(w, fmt.Sprintf("Forbidden (user=%s, verb=%s, resource=nodes, subresource=%s)", caller.User.GetName(), verb, strings.Join(subresources, " or ")), http.StatusForbidden)
	})
}

// subresourcesFor lists those of a Node that open a path, as on a kubelet. Any one of them is enough.
func subresourcesFor(path string) []string {
	switch top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/"); top {
	case "stats", "metrics":
		return []string{top}
	case "pods", "healthz":
		return []string{top, "proxy"}
	}
	return []string{"proxy"}
}
