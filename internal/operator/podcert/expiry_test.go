package podcert

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/grant"
)

func TestAnInstanceShowsTheExpiryOfItsLatestCertificate(t *testing.T) {
	issued := func(after, lifetime time.Duration) edit {
		return func(s *snapshot) {
			s.request.Status.NotBefore, s.request.Status.NotAfter = &metav1.Time{Time: epoch.Add(after)}, &metav1.Time{Time: epoch.Add(after + lifetime)}
			s.request.Status.BeginRefreshAt = &metav1.Time{Time: epoch.Add(after + lifetime/2)}
			leaf := grant.PeerRequest("db-0", "k8s", "ns", "/workload/db")
			leaf.DNSNames, leaf.Lifetime = []string{"db-0.db-headless.ns.svc.k8s", "db-0.db-headless.ns.svc", "db.ns.svc"}, lifetime
			s.request.Status.CertificateChain = string(must(s.trust.Current.CertifyPEM(leaf, must(pki.NewKey(0)).Public(), epoch, 0)))
		}
	}
	noteFor := func(edits ...edit) (condition corev1.PodCondition, due bool) {
		var s *snapshot
		decideFor(append(edits, func(edited *snapshot) { s = edited })...)
		return expiryCondition(s.request, s.pod)
	}
	// Pods keep this across upgrades.
	first, due := noteFor(issued(0, 24*time.Hour))
	if !due || first.Type != "podstead.dev/certificate-191f1948" || first.Message != "podstead.dev/c until 2030-01-02T00:00:00Z, renewed from 2030-01-01T12:00:00Z, for Services db db-headless" {
		t.Fatalf("got %+v, %t", first, due)
	}
	noted := func(s *snapshot) { s.pod.Status.Conditions = []corev1.PodCondition{first} }
	for name, c := range map[string]struct {
		due   bool
		edits []edit
	}{
		"the same again":       {false, []edit{noted, issued(0, 24*time.Hour)}},
		"an earlier one":       {false, []edit{noted, issued(-time.Hour, 48*time.Hour)}},
		"a later, briefer one": {true, []edit{noted, issued(time.Hour, time.Hour)}},
		"another projection's": {true, []edit{noted, asksFor(3600), issued(0, time.Hour)}},
		"a denial":             {false, nil},
		"a plain pod's":        {false, []edit{unlabelled, issued(0, time.Hour)}},
		"an earlier pod's":     {false, []edit{issued(0, time.Hour), func(s *snapshot) { s.pod.UID = "successor" }}},
	} {
		if _, due := noteFor(c.edits...); due != c.due {
			t.Errorf("%s: due is %t", name, due)
		}
	}
}
