package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/internal/node/storage"
	"github.com/podstead/podstead/internal/shared/manifests"
	"github.com/podstead/podstead/internal/standalone/clusterdns"
	"github.com/podstead/podstead/internal/standalone/clusterdns/dnsserver"
	"github.com/podstead/podstead/test/framework/isolate"
)

// startProvisioner gives stock Kubernetes, which ships no storage, a default class of local volumes.
func (c *Cluster) startProvisioner(t testing.TB, node string) {
	t.Helper()
	check(t, client.IgnoreAlreadyExists(c.Client.Create(t.Context(), storage.Class())))
	config := storage.Config{Client: c.Kube, NodeName: node, Dir: filepath.Join(c.dir, "volumes", node), DefaultBackend: storage.Directory}
	keepRunning("the provisioner", func() error { return storage.Run(context.Background(), config) })
}

// startDNS answers for Services at the host's address. Other names fail at once.
func (c *Cluster) startDNS() {
	address := netip.MustParseAddr(isolate.Address)
	keepRunning("the DNS server", func() error {
		ctx, listen := context.Background(), netip.AddrPortFrom(address, 53).String()
		packets, udpErr := net.ListenPacket("udp4", listen)
		streams, tcpErr := net.Listen("tcp4", listen)
		watcher, err := clusterdns.Watch(ctx, c.Kube, dnsserver.Settings{
			Domain: "cluster.local", Address: address, ResolvConf: os.DevNull,
			PodCIDR: netip.MustParsePrefix(stockClusterCIDR), ServiceCIDR: netip.MustParsePrefix(stockServiceCIDR),
		})
		if err := errors.Join(udpErr, tcpErr, err); err != nil {
			return err
		}
		server, err := dnsserver.New(watcher.Zone())
		if err != nil {
			return err
		}
		keepRunning("the DNS server's watch", func() error {
			return watcher.Feed(ctx, func(update dnsserver.Update) error { server.Apply(update); return nil })
		})
		return server.Serve(ctx, packets, streams)
	})
}

// keepRunning is for what outlives the test that started it, and so has no test to fail.
func keepRunning(what string, run func() error) {
	go func() { panic(fmt.Sprint(what, " ended: ", run())) }()
}

// StartOperator installs the CRDs on stock Kubernetes, and runs cmd/podstead-operator
// on the host, under a service account that has the generated role and nothing more.
func (c *Cluster) StartOperator(t testing.TB, flags ...string) *Process {
	t.Helper()
	for _, crd := range manifests.CRDs() {
		check(t, c.Client.Create(t.Context(), crd))
		c.awaitStart(t, crd.Name, func(ctx context.Context) error {
			if err := c.Client.Get(ctx, client.ObjectKeyFromObject(crd), crd); err != nil || apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established) {
				return err
			}
			return errors.New("it is not established")
		})
	}

	role := manifests.OperatorRole()
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: "podstead-system", Name: "podstead-operator"}}
	for _, object := range []client.Object{
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: account.Namespace}},
		account,
		role,
		&rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: role.Name},
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role.Name},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: account.Namespace, Name: account.Name}},
		},
	} {
		check(t, c.Client.Create(t.Context(), object))
	}
	token := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))}}
	check(t, c.Client.SubResource("token").Create(t.Context(), account, token))
	return c.Start(t, exec.Command(operatorProgram.Path(t), append(flags, "--kubeconfig="+c.stockKubeconfig(t, "operator", token.Status.Token))...))
}
