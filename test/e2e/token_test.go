package e2e

import (
	"context"
	"errors"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestASidecarHasAnIdentityOfItsOwn(t *testing.T) {
	ns, busybox := begin(t)
	ns.Apply(`
apiVersion: v1
kind: ServiceAccount
metadata: {name: database}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: backup}
---
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: app}
spec:
  image: %[1]s
  command: %[2]s
  memory: 32Mi
  cpu: 10m
  hardening: {user: 1000}
  pod: {serviceAccountName: database}
  sidecars:
    - name: helper
      image: %[1]s
      command: %[2]s
      memory: 32Mi
      cpu: 10m
      hardening: {user: 1000}
      grants:
        - {name: api, serviceAccount: backup, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}
        - {name: vault, serviceAccount: backup, audience: vault, mountPath: /etc/vault}
`, busybox, cluster.Idle)
	ns.AwaitWorkload("app")
	pod := ns.AwaitPod("app-0", cluster.Ready)
	const apiToken, vaultToken = "/var/run/secrets/kubernetes.io/serviceaccount/token", "/etc/vault/token"
	account := "system:serviceaccount:" + ns.Name + ":"

	// bearer is who the API server takes a token for, if anybody. With no audience it asks for its own.
	bearer := func(token string, audience ...string) string {
		review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token, Audiences: audience}}
		check(t, ns.Cluster.Client.Create(t.Context(), review))
		return review.Status.User.Username
	}
	mains := ns.Exec(pod.Name, "main", "cat", apiToken)
	forAPI, forVault := ns.Exec(pod.Name, "helper", "cat", apiToken), ns.Exec(pod.Name, "helper", "cat", vaultToken)
	expect(t, "the bearer of main's token", bearer(mains), account+"database")
	expect(t, "the bearer of the sidecar's token", bearer(forAPI), account+"backup")
	expect(t, "its bearer at the vault", bearer(forAPI, "vault"), "")
	expect(t, "the bearer of the vault's token", bearer(forVault, "vault"), account+"backup")
	expect(t, "its bearer at the API server", bearer(forVault), "")

	for _, container := range []string{"main", "helper"} {
		for token, owner := range map[string]string{mains: "main", forAPI: "helper", forVault: "helper"} {
			found := ns.Exec(pod.Name, container, "sh", "-c", findText, "sh", token)
			expect(t, container+" finds a token of "+owner, found != "", container == owner)
		}
	}

	ns.Delete("app-0.helper.vault", &corev1.Secret{})
	ns.Eventually("the token to die with its Secret", func(context.Context) error {
		if bearer(forVault, "vault") != "" {
			return errors.New("it is still accepted")
		}
		return nil
	})
	ns.Eventually("the sidecar to have a new token", func(ctx context.Context) error {
		token, err := ns.TryExec(ctx, pod.Name, "helper", "cat", vaultToken)
		if err == nil && bearer(token, "vault") != account+"backup" {
			return errors.New("the one that it has is refused")
		}
		return err
	})
	expect(t, "the bearer of the sidecar's other token", bearer(forAPI), account+"backup")
	expectUndisturbed(t, ns, pod)
}
