package podcert

import (
	"crypto/ecdh"
	"crypto/rand"
	"crypto/x509"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type edit func(*snapshot)

// decideFor decides a request of db-0, the only instance of a Workload, that has waited a minute.
func decideFor(edits ...edit) verdict {
	workload := &v1alpha1.Workload{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "db", UID: "workload"}}
	workload.Spec.Provides = map[string]intstr.IntOrString{"sql": {IntVal: 5432}}
	workload.Spec.Service = &v1alpha1.Service{PerInstance: true}
	wanted := []instance.Instance{instance.New(workload, "", 0)}
	workload.Status.Assignments = instance.Recorded{Set: instance.Set{Wanted: wanted}}.Assignments()

	s := &snapshot{
		now: epoch, clusterDomain: "k8s", workload: workload, services: map[string]*corev1.Service{},
		request:   &request{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", CreationTimestamp: metav1.NewTime(epoch.Add(-time.Minute))}},
		pod:       render.Pod(workload, render.Templates(&workload.Spec)[""], wanted[0]),
		namespace: &corev1.Namespace{},
		class:     &v1alpha1.SecretClass{ObjectMeta: metav1.ObjectMeta{Name: "c"}},
	}
	s.class.Spec.AllowedNamespaces, s.class.Spec.AutoTLS = &metav1.LabelSelector{}, &v1alpha1.AutoTLS{}
	authorityFor(1000 * time.Hour)(s)
	for _, service := range render.Services(workload, wanted) {
		s.services[service.Name] = service
	}
	s.pod.UID, s.pod.Spec.NodeName, s.pod.Spec.ServiceAccountName = "pod", "node", "account"
	spec := &s.request.Spec
	spec.SignerName, spec.PodUID, spec.NodeName, spec.ServiceAccountName = "podstead.dev/c", "pod", "node", "account"
	spec.StubPKCS10Request = must(x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{DNSNames: []string{"asked.example"}}, must(pki.NewKey(0))))
	for _, each := range edits {
		each(s)
	}
	return decide(s)
}

func authorityFor(lifetime time.Duration) edit {
	return func(s *snapshot) {
		s.trust = &pki.Trust{Current: must(pki.GenerateSigner("c", 0, lifetime, epoch))}
		s.published = string(s.trust.AnchorsPEM())
	}
}

func classAllows(lifetime time.Duration) edit {
	return func(s *snapshot) { s.class.Spec.AutoTLS.MaxLifetime = &metav1.Duration{Duration: lifetime} }
}

func asksFor(seconds int32) edit {
	return func(s *snapshot) { s.request.Spec.MaxExpirationSeconds = &seconds }
}

func justAsked(s *snapshot) { s.request.CreationTimestamp.Time = s.now }

func running(s *snapshot) {
	source := corev1.VolumeProjection{PodCertificate: &corev1.PodCertificateProjection{SignerName: "podstead.dev/c"}}
	s.pod.Spec.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{source}}}}}
	s.pod.Status.ContainerStatuses = []corev1.ContainerStatus{{ContainerID: "1"}}
}

func named(name string) edit { return func(s *snapshot) { s.pod.Name = name } }

func unlabelled(s *snapshot) { s.pod.Labels, s.pod.OwnerReferences = nil, nil }

// ofStatefulSet makes it the pod web-0.
func ofStatefulSet(s *snapshot) {
	s.pod.Name, s.pod.Spec.Hostname, s.pod.Spec.Subdomain = "web-0", "web-0", "web"
	s.pod.Labels, s.pod.OwnerReferences = map[string]string{"app": "web"}, nil
	s.services["web"] = &corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone, Selector: map[string]string{"app": "web"}}}
}

func scaledIn(s *snapshot) { s.workload.Status.Assignments = nil }

func certifiedBy(uid string) edit {
	return func(s *snapshot) {
		s.pod.Status.Conditions = []corev1.PodCondition{{Type: conditionCertified, Message: uid}}
	}
}

// outcome gives each DNS name once, and only if it also appears with the cluster's domain.
func outcome(v verdict) string {
	if v.certificate == nil {
		return map[bool]string{true: "waits", false: v.denial}[v.denial == ""]
	}
	names := []string{fmt.Sprint(v.certificate.URIs)}
	for pair := range slices.Chunk(v.certificate.DNSNames, 2) {
		if pair[0] != pair[1]+".k8s" {
			return fmt.Sprint(v.certificate.DNSNames)
		}
		names = append(names, strings.TrimSuffix(pair[1], ".ns.svc"))
	}
	return strings.Join(names, " ")
}

func TestAPodGetsOnlyItsOwnNames(t *testing.T) {
	const (
		plain = "[spiffe://k8s/ns/ns/sa/account]"
		whole = "[spiffe://k8s/ns/ns/workload/db] db-0.db-headless db-0 db db-headless"
	)
	foreignMain := func(s *snapshot) { s.services["db"].OwnerReferences = nil }
	for name, c := range map[string]struct {
		want  string
		edits []edit
	}{
		"an instance":                   {whole, nil},
		"all of an instance but a name": {plain, []edit{named("copy")}},
		"an instance's name and host":   {plain, []edit{unlabelled}},
		"another controller's": {plain, []edit{func(s *snapshot) {
			s.pod.OwnerReferences[0].Kind = "StatefulSet"
		}}},
		"an instance of another's making": {"waits", []edit{named("db-7"), func(s *snapshot) { s.pod.Labels = instance.New(s.workload, "", 7).Labels("db") }}},
		"another ordinal's labels":        {"waits", []edit{named("db-7"), func(s *snapshot) { s.pod.Labels[v1alpha1.LabelInstance] = "db-7" }}},
		"an earlier Workload's":           {"waits", []edit{func(s *snapshot) { s.pod.OwnerReferences[0].UID = "earlier" }}},
		"an orphan":                       {"waits", []edit{func(s *snapshot) { s.pod.OwnerReferences = nil }}},
		"no Workload":                     {"waits", []edit{func(s *snapshot) { s.workload = nil }}},
		"surplus, never certified":        {"waits", []edit{scaledIn, running}},
		"surplus, certified for another":  {"waits", []edit{scaledIn, running, certifiedBy("earlier")}},
		"surplus, on its way out":         {whole, []edit{scaledIn, running, certifiedBy("workload")}},
		"a Service that is on its way":    {"waits", []edit{justAsked, func(s *snapshot) { delete(s.services, "db") }}},
		"somebody else's Service":         {"[spiffe://k8s/ns/ns/workload/db] db-0.db-headless db-0 db-headless", []edit{foreignMain}},
		"the same, on renewal":            {"[spiffe://k8s/ns/ns/workload/db] db-0.db-headless db-0 db-headless", []edit{foreignMain, justAsked, running}},

		"a StatefulSet's pod":         {plain + " web-0.web", []edit{ofStatefulSet, justAsked}},
		"a copy of it":                {plain, []edit{ofStatefulSet, named("copy"), justAsked}},
		"one that is not selected":    {plain, []edit{ofStatefulSet, unlabelled}},
		"a Service with no selector":  {plain, []edit{ofStatefulSet, func(s *snapshot) { s.services["web"].Spec.Selector = nil }}},
		"a Service with a cluster IP": {plain, []edit{ofStatefulSet, func(s *snapshot) { s.services["web"].Spec.ClusterIP = "10.0.0.1" }}},
	} {
		if v := decideFor(c.edits...); outcome(v) != c.want {
			t.Errorf("%s: got %s (%s), want %s", name, outcome(v), v.message, c.want)
		}
	}
}

func TestWhatARequestCannotOutliveIsDeniedAtOnce(t *testing.T) {
	for _, c := range []struct {
		want string
		edit edit
	}{
		{"PodMismatch", func(s *snapshot) { s.pod = nil }},
		{"PodMismatch", func(s *snapshot) { s.pod.UID = "successor" }},
		{"PodMismatch", func(s *snapshot) { s.request.Spec.NodeName = "other" }},
		{"PodMismatch", func(s *snapshot) { s.request.Spec.ServiceAccountName = "other" }},
		{"InvalidUnverifiedUserAnnotations", func(s *snapshot) { s.request.Spec.UnverifiedUserAnnotations = map[string]string{"a.b/names": "db"} }},
		{"UnsupportedKeyType", func(s *snapshot) {
			s.request.Spec.StubPKCS10Request = nil
			s.request.Spec.PKIXPublicKey = must(x509.MarshalPKIXPublicKey(must(ecdh.X25519().GenerateKey(rand.Reader)).Public())) //nolint:staticcheck // As an older kubelet does.
		}},
	} {
		if got := outcome(decideFor(justAsked, c.edit)); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestAClassDeniesNeitherAtOnceNorARunningPod(t *testing.T) {
	for want, wrong := range map[string]edit{
		"SecretClassNotFound": func(s *snapshot) { s.class = nil },
		"NotAutoTLS":          func(s *snapshot) { s.class.Spec.AutoTLS = nil },
		"NamespaceNotAllowed": func(s *snapshot) { s.class.Spec.AllowedNamespaces = nil },
		"MaxLifetimeTooShort": classAllows(59 * time.Minute),
	} {
		got := []string{outcome(decideFor(wrong)), outcome(decideFor(wrong, justAsked)), outcome(decideFor(wrong, running))}
		if !slices.Equal(got, []string{want, "waits", "waits"}) {
			t.Errorf("%s: got %v", want, got)
		}
	}
}

func TestARequestWaitsForAnAuthorityThatPeersTrust(t *testing.T) {
	for name, wrong := range map[string]edit{
		"none yet":      func(s *snapshot) { s.trust = nil },
		"no bundle":     func(s *snapshot) { s.published = "" },
		"an old bundle": func(s *snapshot) { s.trust.Current = must(pki.GenerateSigner("c", 0, 100*time.Hour, epoch)) },
		"about to end":  authorityFor(57 * time.Minute),
	} {
		if got := outcome(decideFor(wrong)); got != "waits" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestLifetimes(t *testing.T) {
	for _, c := range []struct {
		lifetime, refresh time.Duration
		edit              edit
	}{
		{24 * time.Hour, 16 * time.Hour, justAsked},
		{time.Hour, 40 * time.Minute, asksFor(3600)},
		{360 * time.Hour, 240 * time.Hour, asksFor(91 * 86400)},
		{3 * time.Hour, 2 * time.Hour, classAllows(3*time.Hour + time.Millisecond)},
		{3 * time.Hour, 2 * time.Hour, authorityFor(3*time.Hour - backdate)},
		{24 * time.Hour, 10 * time.Minute, func(s *snapshot) { delete(s.services, "db") }},
	} {
		got := decideFor(c.edit).certificate
		if lifetime, refresh := got.notAfter.Sub(got.notBefore), got.refreshAt.Sub(got.notBefore); lifetime != c.lifetime || refresh != c.refresh {
			t.Errorf("got %s, renewed after %s; want %s and %s", lifetime, refresh, c.lifetime, c.refresh)
		}
	}
}
