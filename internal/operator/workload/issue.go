package workload

import (
	"context"
	"fmt"
	"maps"
	"net"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

// +kubebuilder:rbac:groups="",resources=serviceaccounts/token,verbs=create

// issue returns the step with its Secret's data filled in.
func (r *Reconciler) issue(ctx context.Context, step plan.Step) (plan.Step, error) {
	secret := step.Object.(*corev1.Secret).DeepCopy()
	if certificate := step.Issue.Certificate; certificate != nil {
		var err error
		secret.Data, err = r.issueCertificate(ctx, certificate, string(secret.Data[pki.PasswordKey]))
		step.Object = secret
		return step, err
	}

	// A token is bound to its Secret, which must therefore exist first. Until it has data, it is due to be filled.
	if step.Verb == plan.Create {
		if err := r.client.Create(ctx, secret); err != nil {
			return step, err
		}
		step.Verb, step.Base = plan.Patch, secret.DeepCopy()
	}
	wanted := step.Issue.Token
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		ExpirationSeconds: new(int64(wanted.Lifetime.Seconds())),
		BoundObjectRef:    &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Secret", Name: secret.Name, UID: secret.UID},
	}}
	if wanted.Audience != "" {
		request.Spec.Audiences = []string{wanted.Audience}
	}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: secret.Namespace, Name: wanted.Account}}
	if err := r.client.SubResource("token").Create(ctx, account, request); err != nil {
		return step, fmt.Errorf("getting a token of ServiceAccount %s: %w", wanted.Account, err)
	}
	secret.Data = maps.Clone(wanted.OtherKeys)
	secret.Data[corev1.ServiceAccountTokenKey] = []byte(request.Status.Token)
	record.SetLifetime(secret, *request.Spec.ExpirationSeconds)
	step.Object = secret
	return step, nil
}

func (r *Reconciler) issueCertificate(ctx context.Context, wanted *plan.CertificateIssue, password string) (map[string][]byte, error) {
	request := wanted.Request
	if wanted.Node != "" {
		var node corev1.Node
		if err := r.live.Get(ctx, types.NamespacedName{Name: wanted.Node}, &node); err != nil {
			return nil, fmt.Errorf("reading node %s: %w", wanted.Node, err)
		}
		for _, address := range node.Status.Addresses {
			if ip := net.ParseIP(address.Address); ip != nil && !slices.ContainsFunc(request.IPs, ip.Equal) {
				request.IPs = append(slices.Clip(request.IPs), ip)
			}
		}
	}
	if wanted.PKCS12 {
		return wanted.Trust.IssuePKCS12(request, password, wanted.At)
	}
	return wanted.Trust.IssuePEM(request, wanted.At)
}
