//go:build linux

package network

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/miekg/dns"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/test/framework/cluster"
)

// overwrite never creates, so it can only change a file that the private host has its own copy of.
func overwrite(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}

// refused runs an `up` that must fail with a message that has all the words.
func refused(t *testing.T, s *cluster.Standalone, dataDir, flags string, words ...string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), cluster.Timeout)
	defer cancel()
	out, err := s.Command(ctx, cluster.Binary(t), append([]string{"up", "--data-dir", dataDir}, strings.Fields(flags)...)...).CombinedOutput()
	if err == nil || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(string(out), word) }) {
		t.Errorf("up %s ended with %v, and should have said %q:\n%s", flags, err, words, out)
	}
}

func TestAnOverlappingRangeIsRefusedBeforeAnythingIsCreated(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		shell(t, "ip route add 10.96.7.0/24 dev uplink")
		for flags, words := range map[string][]string{
			"--service-cidr 10.96.0.0/16":                         {"--service-cidr", "10.96.0.0/16", "10.96.7.0/24", "uplink", "another range"},
			"--service-cidr 10.99.0.0/28":                         {"--service-cidr", "address 10.99.0.1", "another range"},
			"--pod-cidr 10.99.0.0/16":                             {"--pod-cidr", "10.99.0.0/24", "another range"},
			"--pod-cidr 10.99.0.240/28":                           {"--pod-cidr", "router 10.99.0.254", "another range"},
			"--pod-cidr 10.50.0.0/24 --service-cidr 10.50.0.0/16": {"--service-cidr", "--pod-cidr", "change one"},
		} {
			refused(t, s, s.DataDir, flags, words...)
			if _, err := os.Stat(s.DataDir); !errors.Is(err, fs.ErrNotExist) {
				t.Fatalf("up %s made the data directory", flags)
			}
		}
		if rules := shell(t, "nft list ruleset"); rules != "" {
			t.Errorf("there are rules:\n%s", rules)
		}
	})
}

// The host has no default route, br_netfilter or IPv6, and has a stub resolver that holds port 53 of every address.
func TestTheNetworkOfAnAwkwardHostFromUpToDown(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		const podGateway, clusterDNS, api = "172.20.0.1", "172.21.0.10", "kubernetes.default.svc.home.arpa."
		flags := []string{"--pod-cidr=172.20.0.0/24", "--service-cidr=172.21.0.0/24", "--cluster-domain=home.arpa"}
		shell(t, "ip route del default; mkdir -p /run/systemd/resolve; echo nameserver 10.99.0.53 >/run/systemd/resolve/resolv.conf")
		for file, value := range map[string]string{bridgeNetfilter: "0", "/proc/sys/net/ipv6/conf/all/disable_ipv6": "1"} {
			if err := overwrite(file, value); !errors.Is(err, fs.ErrNotExist) {
				check(t, err)
			}
		}
		check(t, overwrite("/etc/resolv.conf", "nameserver 127.0.0.1\n"))
		startResolver(t, "0.0.0.0", "192.0.2.1")
		const state = "nft list ruleset; ip -4 route; ip -4 rule; grep -s . /proc/sys/net/netfilter/nf_conntrack_*timeout* || true"
		before := shell(t, state)

		s.Up(t, flags...)
		t.Log("Ready means that the kubernetes Service works, at the first try.")
		config := rest.CopyConfig(s.REST)
		config.Host = "https://172.21.0.1"
		_, err := kubernetes.NewForConfigOrDie(config).Discovery().ServerVersion()
		check(t, err)
		listening := strings.Fields(shell(t, fmt.Sprintf(`ss -Hlntup | awk '/pid=%d,/ {print $1 "/" $5}' | LC_ALL=C sort`, s.Process.PID())))
		if diff := cmp.Diff([]string{"tcp/*:6443", "tcp/127.0.0.1:10250", "tcp/172.20.0.1:153", "udp/172.20.0.1:153"}, listening); diff != "" {
			t.Errorf("open ports (-want +got):\n%s", diff)
		}

		ns := s.Namespace(t)
		server, caller := startPod(t, ns, "server", "", ""), startPod(t, ns, "caller", "", "")
		server.serve(t)
		ip := expose(t, ns, server, "").Spec.ClusterIP
		servicesWork := func() {
			t.Helper()
			for _, from := range []place{host, caller, server} {
				reach(t, s.Cluster, from, ip, 80, server, podGateway)
			}
		}
		servicesWork()
		resolve(t, s.Cluster, caller, clusterDNS, api, dns.TypeA, "NOERROR 172.21.0.1")
		resolve(t, s.Cluster, host, clusterDNS, api, dns.TypeA, "NOERROR 172.21.0.1")
		resolve(t, s.Cluster, caller, clusterDNS, "db.test.", dns.TypeA, "NOERROR 192.0.2.1")
		resolvConf := ns.Exec("caller", "main", "cat", "/etc/resolv.conf")
		if want := fmt.Sprintf("search %s.svc.home.arpa svc.home.arpa home.arpa\nnameserver %s\noptions ndots:5", ns.Name, clusterDNS); resolvConf != want {
			t.Errorf("resolv.conf is\n%s\nwant\n%s", resolvConf, want)
		}

		t.Log("The rules come back after a firewall's reload, and the DNS Service after its deletion.")
		deleteDNSService(t, s.Cluster)
		shell(t, "nft flush ruleset")
		servicesWork()
		resolve(t, s.Cluster, caller, clusterDNS, api, dns.TypeA, "NOERROR 172.21.0.1")

		dnsVersions := func() string {
			return s.Run(t, cluster.Binary(t), "kubectl", "-n", "kube-system", "get", "service/kube-dns", "endpointslice/kube-dns", "-o", "jsonpath={..resourceVersion}")
		}
		published := dnsVersions()

		t.Log("While up is stopped, Services work.")
		s.Stop(t)
		servicesWork()

		t.Log("Another data directory can neither take the rules and the DNS server, nor remove them.")
		other := filepath.Join(t.TempDir(), "other")
		refused(t, s, other, "", "another cluster", "podstead down")
		check(t, os.MkdirAll(filepath.Join(other, "node"), 0o700)) // as if it had run a node before
		s.Run(t, cluster.Binary(t), "down", "--data-dir", other)
		servicesWork()
		resolve(t, s.Cluster, caller, clusterDNS, api, dns.TypeA, "NOERROR 172.21.0.1")

		t.Log("A route that has come to overlap the fixed range is only a warning.")
		shell(t, "ip route add 172.21.0.0/16 dev uplink")
		s.Up(t, flags...)
		if log := s.Process.Log(); !strings.Contains(log, "Warning") || !strings.Contains(log, "172.21.0.0/16") {
			t.Errorf("up printed only:\n%s", log)
		}
		awaitGreetingByName(ns, "caller", "web", server)
		if now := dnsVersions(); now != published {
			t.Errorf("publishing DNS again took its objects from versions %q to %q", published, now)
		}
		shell(t, "ip route del 172.21.0.0/16")
		startPod(t, ns, "later", "", "")
		for _, pod := range []string{"caller", "later"} {
			if got := ns.Exec(pod, "main", "cat", "/etc/resolv.conf"); got != resolvConf {
				t.Errorf("after a restart, the resolv.conf of %s is\n%s", pod, got)
			}
		}

		s.Kill(t)
		s.Down(t)
		if diff := cmp.Diff(before, shell(t, state)); diff != "" {
			t.Errorf("the host is not as it was (-before +after):\n%s", diff)
		}
	})
}

func TestAnotherDNSServerCanTakeOver(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t)
		s.Stop(t)
		s.Up(t, "--cluster-dns=10.96.0.53")
		key := client.ObjectKey{Namespace: "kube-system", Name: "kube-dns"}
		if err := s.Client.Get(t.Context(), key, &corev1.Service{}); !apierrors.IsNotFound(err) {
			t.Errorf("reading the built-in server's Service: got %v, want NotFound", err)
		}
		if servers := dnsServers(t); len(servers) > 0 {
			t.Errorf("the built-in server still runs: %v", servers)
		}
		ns := s.Namespace(t)
		startPod(t, ns, "pod", "", "")
		if got := ns.Exec("pod", "main", "grep", "nameserver", "/etc/resolv.conf"); got != "nameserver 10.96.0.53" {
			t.Errorf("the pod has %q", got)
		}

		theirs := &corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: "10.96.0.53", Ports: []corev1.ServicePort{{Port: 53}}}}
		theirs.Namespace, theirs.Name = key.Namespace, key.Name
		check(t, s.Client.Create(t.Context(), theirs))
		s.Stop(t)
		refused(t, s, s.DataDir, "", "not Podstead's", "--cluster-dns 10.96.0.53")
		s.Down(t)
	})
}
