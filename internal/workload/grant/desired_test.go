package grant

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

func TestATokenIsIssuedAgainIfItsSecretWasRestored(t *testing.T) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{UID: "first"}, Data: map[string][]byte{"token": nil}}
	r := &Resolver{Clock: &plan.Clock{Now: time.Unix(1e9, 0)}}
	token := DesiredContent{Issue: &plan.Issue{}, Version: r.issued(nil, time.Hour)}
	record.SetVersion(secret, token.Version)
	if record.SetLifetime(secret, 3600); r.Supersedes(&token, secret, record.VersionOf(secret)) {
		t.Error("a new token is superseded")
	}
	if secret.UID = "second"; !r.Supersedes(&token, secret, record.VersionOf(secret)) {
		t.Error("a token that is bound to another Secret is kept")
	}
}
