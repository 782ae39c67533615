package standalone

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/test/framework/isolate"
)

// shop has objects that depend on those before them.
const shop = `
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: cakes.shop.example}
spec:
  group: shop.example
  scope: Namespaced
  names: {kind: Cake, plural: cakes}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
{apiVersion: shop.example/v1, kind: Cake, metadata: {name: lemon, namespace: shop}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: menu}
data: {%s}
`

func TestControlPlaneWithoutRoot(t *testing.T) {
	t.Parallel()
	u, ctx := newUser(t, nobody), t.Context()
	u.write(t, "shop.yaml", fmt.Sprintf(shop[1:], "tea: hot, soup: cold"))
	up := u.startAlone(t, "-f", "shop.yaml", "--service-cidr=10.50.0.0/24")
	up.await(t, "the kubeconfig", func() bool { return exists(u.kubeconfig()) })
	config := u.config(t)
	admin := client(t, config)
	server, err := url.Parse(config.Host)
	check(t, err)

	t.Run("is usable as soon as the kubeconfig exists", func(t *testing.T) {
		_, err := admin.CoreV1().ServiceAccounts("default").Get(ctx, "default", metav1.GetOptions{})
		check(t, err)
		_, err = admin.CoreV1().ConfigMaps("default").Get(ctx, "kube-root-ca.crt", metav1.GetOptions{})
		check(t, err)
		for _, path := range []string{"/apis/podstead.dev/v1alpha1/workloads", "/apis/shop.example/v1/namespaces/shop/cakes/lemon"} {
			check(t, admin.Discovery().RESTClient().Get().AbsPath(path).Do(ctx).Error())
		}
	})
	up.ready(t)

	t.Run("admits no one without credentials", func(t *testing.T) {
		if _, err := client(t, rest.AnonymousClientConfig(config)).Discovery().ServerVersion(); !apierrors.IsUnauthorized(err) {
			t.Errorf("an anonymous request: got %v, want Unauthorized", err)
		}
		sockets, err := exec.Command(isolate.Need(t, "ss"), "-Hltunp").Output()
		check(t, err)
		var ours []string
		for line := range strings.Lines(string(sockets)) {
			if strings.Contains(line, fmt.Sprintf("pid=%d,", up.cmd.Process.Pid)) {
				ours = append(ours, strings.Fields(line)[4])
			}
		}
		if len(ours) != 1 || ours[0] != "127.0.0.1:"+server.Port() {
			t.Errorf("it listens on %v, want only the API's port on loopback", ours)
		}
		for name, want := range map[string]os.FileMode{"kubeconfig": 0o600, "pki": 0o700, "etcd": 0o700, "run": 0o700} {
			info, err := os.Stat(filepath.Join(u.dir, name))
			check(t, err)
			if info.Mode().Perm() != want {
				t.Errorf("%s has mode %s, want %s", name, info.Mode(), want)
			}
		}
	})

	t.Run("keeps each identity to its role", func(t *testing.T) {
		as := func(name string, groups ...string) *rest.Config {
			other := rest.CopyConfig(config)
			other.Impersonate = rest.ImpersonationConfig{UserName: name, Groups: groups}
			return other
		}
		operator := client(t, as("system:serviceaccount:podstead-system:podstead-operator"))
		_, err := operator.CoreV1().Pods("").List(ctx, metav1.ListOptions{})
		check(t, err)
		if _, err := operator.RbacV1().ClusterRoleBindings().List(ctx, metav1.ListOptions{}); !apierrors.IsForbidden(err) {
			t.Errorf("the operator listing bindings: got %v, want Forbidden", err)
		}
		nodes := client(t, as("system:node:mine", "system:nodes")).CoreV1().Nodes()
		for name, allowed := range map[string]bool{"mine": true, "other": false} {
			_, err := nodes.Create(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
			if (err == nil) != allowed {
				t.Errorf("the node \"mine\" registering %q: got %v", name, err)
			}
		}
		_, err = admin.CoreV1().ServiceAccounts("kube-system").Get(ctx, "job-controller", metav1.GetOptions{})
		check(t, err)
	})

	t.Run("serves OpenAPI", func(t *testing.T) { servesOpenAPI(t, config) })
	t.Run("checks admission policies", func(t *testing.T) { checksPolicies(t, up, admin) })
	t.Run("shares one connection to etcd", func(t *testing.T) { sharesOneConnection(t, up, admin, "cakes.shop.example") })
	t.Run("rests lightly", func(t *testing.T) { restsLightly(t, admin) })

	t.Run("has its directory to itself", func(t *testing.T) {
		u.start(t, "up", "--no-node", "--api-port="+server.Port()).fails(t, "already running")
		u.start(t, "down").fails(t, "stop it first")
	})

	t.Run("is kubectl's cluster only for a user who has none", func(t *testing.T) {
		const theirs = "{apiVersion: v1, kind: Config, current-context: theirs}"
		expect := func(u *user, want string, flags ...string) {
			t.Helper()
			if got := u.start(t, append([]string{"kubectl", "config", "current-context"}, flags...)...).succeeds(t); got != want+"\n" {
				t.Errorf("the context is %q, want %q", got, want)
			}
		}
		if got := u.start(t, "kubectl", "get", "service", "kubernetes", "-o=jsonpath={.spec.clusterIP}").succeeds(t); got != "10.50.0.1" {
			t.Errorf("the API's Service is at %q", got)
		}
		expect(u, "theirs", "--kubeconfig", u.write(t, "theirs", theirs))
		expect(&user{u.uid, u.home, u.dir, append([]string{"KUBECONFIG=theirs"}, u.env...)}, "theirs")
		u.write(t, ".kube/config", theirs)
		expect(u, "theirs")
	})

	t.Run("stops cleanly under an open watch, having kept its log off the terminal", func(t *testing.T) {
		watch, err := admin.CoreV1().Pods("").Watch(ctx, metav1.ListOptions{})
		check(t, err)
		defer watch.Stop()
		check(t, up.cmd.Process.Signal(syscall.SIGINT))
		up.stop(t, syscall.SIGTERM) // as from a wrapper that saw the same Ctrl-C
		if !regexp.MustCompile(`^`+readyLine+`.*\n$`).MatchString(up.stdout.String()) ||
			!regexp.MustCompile(`^(Still waiting .*\n)*(\S+ created\n){4}$`).MatchString(up.stderr.String()) {
			t.Errorf("want the ready line and four created objects, got:\n%s%s", up.stdout, up.stderr)
		}
		log, err := os.ReadFile(filepath.Join(u.dir, "logs", "podstead.log"))
		check(t, err)
		if !bytes.Contains(log, []byte(`"Stopped" part="store"`)) {
			t.Errorf("the log does not end in an orderly stop:\n%s", log[max(0, len(log)-2000):])
		}
		u.start(t, "down").succeeds(t)
	})

	t.Run("starts again with its objects, its range and new certificates", func(t *testing.T) {
		u.startAlone(t, "--service-cidr=10.60.0.0/24").fails(t, "--service-cidr", "10.50.0.0/24")
		u.write(t, "shop.yaml", fmt.Sprintf(shop[1:], "tea: iced"))
		u.startAlone(t, "-f", "shop.yaml").ready(t)
		renewed := u.config(t)
		if bytes.Equal(renewed.CertData, config.CertData) {
			t.Error("the administrator's certificate was not issued again")
		}
		config.Host = renewed.Host
		menu, err := client(t, config).CoreV1().ConfigMaps("default").Get(ctx, "menu", metav1.GetOptions{})
		check(t, err)
		if got := fmt.Sprint(menu.Data); got != "map[tea:iced]" {
			t.Errorf("after applying the edited file, the menu is %s", got)
		}
	})
}

func TestStartSurvivesAWrongClockAndAnInterruption(t *testing.T) {
	t.Parallel()
	u := newUser(t, 0)
	key, err := pki.NewKey(0)
	check(t, err)
	keyPEM, err := pki.KeyPEM(key)
	check(t, err)
	// To the process, an authority from the future is the same as a clock in the past.
	future, err := pki.NewAuthority("podstead-ca", key, time.Hour, time.Now().AddDate(5, 0, 0))
	check(t, err)
	u.write(t, filepath.Join(u.dir, "format"), "podstead 1\n")
	u.write(t, filepath.Join(u.dir, "pki", "ca.key"), string(keyPEM))
	authority := u.write(t, filepath.Join(u.dir, "pki", "ca.crt"), string(future.CertificatePEM()))

	up := u.startAlone(t)
	up.await(t, "the clock to be named", func() bool { return strings.Contains(up.stderr.String(), "the clock is behind") })
	check(t, os.Remove(authority))
	up.await(t, "the API server to be half started", func() bool {
		log, _ := os.ReadFile(filepath.Join(u.dir, "logs", "podstead.log"))
		return bytes.Contains(log, []byte("Serving securely"))
	})
	up.stop(t, syscall.SIGINT)
	u.startAlone(t).ready(t)
}
