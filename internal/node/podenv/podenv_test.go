package podenv

import (
	"context"
	"net"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

type objects struct{}

func (objects) Secret(_ context.Context, _, name string) (*corev1.Secret, error) {
	if name != "db" {
		return nil, apierrors.NewNotFound(corev1.Resource("secrets"), name)
	}
	return &corev1.Secret{Data: map[string][]byte{"password": []byte("p$(MODE)"), "binary": []byte("hunter2\x00")}}, nil
}

func (objects) ConfigMap(context.Context, string, string) (*corev1.ConfigMap, error) {
	return &corev1.ConfigMap{Data: map[string]string{"MODE": "fast"}}, nil
}

func podOf(t *testing.T, spec string) *corev1.Pod {
	t.Helper()
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "db-0"}}
	if err := yaml.UnmarshalStrict([]byte(spec), &pod.Spec); err != nil {
		t.Fatal(err)
	}
	return pod
}

func TestVariables(t *testing.T) {
	for name, c := range map[string]struct{ container, want, wantErr string }{
		"env overrides envFrom":        {`envFrom: [{configMapRef: {name: c}}, {prefix: X_, configMapRef: {name: c}}], env: [{name: MODE, value: "$(MODE)er"}]`, "MODE=faster X_MODE=fast", ""},
		"only earlier names expand":    {`env: [{name: A, value: "$(B)"}, {name: B, value: b}, {name: C, value: "$(B)$$(B)"}]`, "A=$(B) B=b C=b$(B)", ""},
		"a Secret is not expanded":     {`env: [{name: MODE, value: m}, {name: P, valueFrom: {secretKeyRef: {name: db, key: password}}}]`, "MODE=m P=p$(MODE)", ""},
		"what is optional may lack":    {`envFrom: [{secretRef: {name: none, optional: true}}], env: [{name: P, valueFrom: {secretKeyRef: {name: db, key: none, optional: true}}}]`, "", ""},
		"fields":                       {`env: [{name: A, valueFrom: {fieldRef: {fieldPath: status.podIP}}}, {name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]`, "A=10.0.0.2 B=db-0", ""},
		"no limit reads as the node's": {`env: [{name: M, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}]`, "M=1024", ""},
		"a missing key":                {`env: [{name: P, valueFrom: {secretKeyRef: {name: db, key: none}}}]`, "", "couldn't find key none in Secret shop/db"},
		"a missing Secret":             {`envFrom: [{secretRef: {name: none}}]`, "", `secret "none" not found`},
		"a NUL is named, not shown":    {`envFrom: [{secretRef: {name: db}}]`, "", "the value of variable binary holds a NUL byte; mount it as a file instead"},
	} {
		t.Run(name, func(t *testing.T) {
			pod := podOf(t, `containers: [{name: main, `+c.container+`}]`)
			sources := Sources{Pod: pod, PodIP: "10.0.0.2", Objects: objects{}, Allocatable: corev1.ResourceList{"memory": resource.MustParse("1Gi")}}
			env, err := sources.Resolve(t.Context(), &pod.Spec.Containers[0])
			var gotErr string
			if err != nil {
				gotErr = err.Error()
			}
			if got := strings.Join(Environ(nil, env), " "); got != c.want || gotErr != c.wantErr {
				t.Errorf("got %q and error %q, want %q and %q", got, gotErr, c.want, c.wantErr)
			}
		})
	}
}

func TestServiceLinksOffStillNameTheAPIServer(t *testing.T) {
	service := func(namespace, name, ip string) *corev1.Service {
		return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: corev1.ServiceSpec{ClusterIP: ip, Ports: []corev1.ServicePort{{Port: 1}}}}
	}
	services := []*corev1.Service{service("default", "kubernetes", "10.96.0.1"), service("shop", "web", "10.96.0.2"), service("shop", "headless", "None")}
	for enabled, web := range map[string]string{"true": "10.96.0.2", "false": ""} {
		links := Sources{Pod: podOf(t, "enableServiceLinks: "+enabled), Services: services}.serviceLinks()
		got := []string{links["KUBERNETES_SERVICE_HOST"], links["WEB_SERVICE_HOST"], links["HEADLESS_SERVICE_HOST"]}
		if diff := cmp.Diff([]string{"10.96.0.1", web, ""}, got); diff != "" {
			t.Errorf("enableServiceLinks %s: %s", enabled, diff)
		}
	}
}

func TestArgv(t *testing.T) {
	for container, want := range map[string]string{
		``:                              "entry cmd-$(A)",
		`args: ["$(A)"]`:                "entry a",
		`command: ["$(A)"]`:             "a",
		`command: [run], args: [again]`: "run again",
	} {
		pod := podOf(t, `containers: [{`+container+`}]`)
		if got := strings.Join(Argv(&pod.Spec.Containers[0], []string{"entry"}, []string{"cmd-$(A)"}, map[string]string{"A": "a"}), " "); got != want {
			t.Errorf("%s: got %q, want %q", container, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	long := strings.Repeat("a", 62)
	for spec, want := range map[string]struct{ hostname, hostsEnd string }{
		`{}`:                                      {"db-0", "10.0.0.2\tdb-0\n"},
		`{hostname: h, subdomain: s}`:             {"h", "10.0.0.2\th.s.shop.svc.c\th\n"},
		`{hostname: ` + long + `-b}`:              {long, long + "\n"},
		`{hostnameOverride: other}`:               {"other", "10.0.0.2\tother\n"},
		`{subdomain: s, setHostnameAsFQDN: true}`: {"db-0.s.shop.svc.c", "\tdb-0\n"},
		`{hostAliases: [{ip: 192.0.2.9, hostnames: [a, b]}]}`: {"db-0", "192.0.2.9\ta\tb\n"},
		`{hostNetwork: true}`: {"db-0", "192.0.2.1 node\n"},
	} {
		pod := podOf(t, spec)
		if got, err := Hostname(pod, "c"); got != want.hostname {
			t.Errorf("%s: host name %q (%v), want %q", spec, got, err, want.hostname)
		}
		if got := Hosts(pod, "10.0.0.2", "c", "192.0.2.1 node\n"); !strings.HasSuffix(got, want.hostsEnd) {
			t.Errorf("%s: hosts file %q, want it to end in %q", spec, got, want.hostsEnd)
		}
	}
	if name, err := Hostname(podOf(t, `{hostname: `+long+`, subdomain: s, setHostnameAsFQDN: true}`), "c"); err == nil {
		t.Errorf("accepted %q, which the kernel cannot hold", name)
	}
}

func TestResolvConf(t *testing.T) {
	const node = "# comment\r\nsearch old\r\nsearch lan. .\r\nnameserver 192.0.2.1\r\noptions edns0"
	const host = "search lan\nnameserver 192.0.2.1\noptions edns0\n"
	const cluster = "search shop.svc.c svc.c c lan\nnameserver 10.96.0.10\noptions ndots:5\n"
	for _, c := range []struct{ spec, dns, want, warning string }{
		{`{dnsPolicy: ClusterFirst}`, "10.96.0.10", cluster, ""},
		{`{dnsPolicy: ClusterFirst}`, "", host, "MissingClusterDNS"},
		{`{dnsPolicy: Default}`, "10.96.0.10", host, ""},
		{`{dnsPolicy: ClusterFirst, hostNetwork: true}`, "10.96.0.10", host, ""},
		{`{dnsPolicy: ClusterFirstWithHostNet, hostNetwork: true}`, "10.96.0.10", cluster, ""},
		{`{dnsPolicy: None, dnsConfig: {nameservers: [192.0.2.2]}}`, "10.96.0.10", "nameserver 192.0.2.2\n", ""},
		{
			`{dnsPolicy: ClusterFirst, dnsConfig: {nameservers: [192.0.2.2, 192.0.2.3, 192.0.2.4], searches: [lan, x], options: [{name: ndots, value: "2"}, {name: rotate}]}}`, "10.96.0.10",
			"search shop.svc.c svc.c c lan x\nnameserver 10.96.0.10\nnameserver 192.0.2.2\nnameserver 192.0.2.3\noptions ndots:2 rotate\n", "DNSConfigForming",
		},
	} {
		got, warnings := ResolvConf(podOf(t, c.spec), net.ParseIP(c.dns), "c", node)
		var warned string
		for _, w := range warnings {
			warned += w.Reason
		}
		if got != c.want || warned != c.warning {
			t.Errorf("%s: got %q and warning %q, want %q and %q", c.spec, got, warned, c.want, c.warning)
		}
	}
}
