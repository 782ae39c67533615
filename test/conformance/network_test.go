package conformance

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

func TestTheHostsFileNamesThePodAndItsAliases(t *testing.T) {
	f := newFixture(t)
	f.prints(`
hostname: h
subdomain: s
hostAliases: [{ip: 192.0.2.1, hostnames: [a.example, b.example]}]
containers:
- name: main
  env: [{name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]
  args: ["hostname; cat /etc/hostname; sed s/$IP/POD/ /etc/hosts"]`,
		"h", "h",
		"# Kubernetes-managed hosts file.",
		"127.0.0.1\tlocalhost",
		"::1\tlocalhost ip6-localhost ip6-loopback",
		"fe00::0\tip6-localnet",
		"fe00::0\tip6-mcastprefix",
		"fe00::1\tip6-allnodes",
		"fe00::2\tip6-allrouters",
		"POD\th.s."+f.Name+".svc.cluster.local\th",
		"",
		"# Entries added by HostAliases.",
		"192.0.2.1\ta.example\tb.example")
}

func TestTheHostnameMayBeFullyQualified(t *testing.T) {
	f := newFixture(t)
	f.prints(`
subdomain: s
setHostnameAsFQDN: true
containers: [{name: main, args: [uname -n]}]`,
		"p.s."+f.Name+".svc.cluster.local")
}

func TestALongNameIsCutToMakeAHostname(t *testing.T) {
	f := newFixture(t)
	name := strings.Repeat("a", 62) + "-tail"
	f.startNamed(name, `{restartPolicy: Never, containers: [{name: main, args: [hostname]}]}`)
	f.AwaitPod(name, cluster.InPhase(corev1.PodSucceeded))
	f.equal("the hostname", f.Logs(name, "main"), strings.Repeat("a", 62)+"\n")
}

func TestAPodMayBringItsOwnResolvers(t *testing.T) {
	newFixture(t).prints(`
dnsPolicy: None
dnsConfig: {nameservers: [192.0.2.53], searches: [a.example, b.example], options: [{name: ndots, value: "2"}]}
containers: [{name: main, args: [cat /etc/resolv.conf]}]`,
		"search a.example b.example", "nameserver 192.0.2.53", "options ndots:2")
}

func TestAHostPortIsHandedToTheNextPod(t *testing.T) {
	f := newFixture(t)
	for range 2 {
		f.start(`containers: [{name: main, args: [httpd -p 80 -h /; exec serve main], ports: [{containerPort: 80, hostPort: 18080}]}]`)
		pod := f.becomes("Running; main: ready")
		f.serves(pod.Status.PodIP, 80)
		f.serves(isolate.Address, 18080)
		f.Delete("p", &corev1.Pod{})
	}
}

func TestAPodOnTheHostsNetwork(t *testing.T) {
	f := newFixture(t)
	f.start(`{hostNetwork: true, containers: [{name: main, args: ["httpd -p 127.0.0.1:18081 -h /; exec serve main"]}]}`)
	f.equal("the address", f.becomes("Running; main: ready").Status.PodIP, isolate.Address)
	f.serves("127.0.0.1", 18081)
	f.answers("hostname; head -n 1 /etc/hosts", isolate.Hostname+"\n# Kubernetes-managed hosts file (host network).")
}
