package guest

import (
	"fmt"
	"net/url"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

// The outside is a namespace that has no route to pods.
const startOutside = `ip netns add outside
	ip link add outside type veth peer name inside netns outside
	ip address add 198.51.100.1/24 dev outside; ip link set outside up
	ip -n outside address add 198.51.100.2/24 dev inside; ip -n outside link set inside up
	systemd-run --unit=outside ip netns exec outside busybox httpd -f -h /etc`

const clientPod = `
apiVersion: v1
kind: Pod
metadata: {name: client}
spec:
  containers: [{name: main, image: example.test/store:1, command: [/store], volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, emptyDir: {}}]
`

// TestFirewalls runs pods beside Debian's Docker and ufw, with their default rules.
func TestFirewalls(t *testing.T) {
	h := newHost(t)
	h.boot(t)
	h.run(t, startOutside)

	t.Log("Docker starts before Podstead.")
	h.run(t, "systemctl enable --now docker")
	h.install(t, "podstead.deb")
	h.enable(t)
	h.run(t, "podstead kubectl create -f - <<<'"+clientPod+"'")
	h.awaitTraffic(t, "-P FORWARD DROP")

	t.Log("ufw starts after it, and Docker starts again.")
	h.run(t, "ufw --force enable; systemctl restart docker")
	h.awaitTraffic(t, "-P INPUT DROP\n-P FORWARD DROP")
	h.run(t, "ufw reload")
	h.awaitTraffic(t, "-P INPUT DROP\n-P FORWARD DROP")

	t.Log("At boot ufw starts first, and Docker and Podstead together.")
	h.shutDown(t)
	h.boot(t)
	h.run(t, startOutside)
	h.awaitTraffic(t, "-P INPUT DROP\n-P FORWARD DROP")

	t.Log("The host's own ports stay closed, to the outside and to pods.")
	h.run(t, "systemd-run --unit=closed busybox httpd -f -p 8000 -h /etc")
	const closed = "http://198.51.100.1:8000/hostname"
	eventually(t, "the host to reach its own port", func() error { _, err := h.call("Fetch", closed); return err })
	if _, err := h.try("ip netns exec outside timeout 20 busybox wget -O - " + closed); err == nil {
		t.Error("the outside reached it")
	}
	if h.fetchFromPod(closed) == nil {
		t.Error("a pod reached it")
	}
}

// awaitTraffic waits for a pod to reach another by its Service's name, and the outside, while these policies hold.
func (h *host) awaitTraffic(t *testing.T, policies string) {
	t.Helper()
	h.expect(t, "iptables -S | grep -e '^-P .* DROP'", policies)
	h.awaitStore(t)
	for _, target := range []string{"http://store:8080/ready", "http://198.51.100.2/hostname"} {
		eventually(t, "a pod to reach "+target, func() error { return h.fetchFromPod(target) })
	}
}

func (h *host) fetchFromPod(target string) error {
	pod, err := get[corev1.Pod](h, "/api/v1/namespaces/default/pods/client")
	if err != nil {
		return err
	}
	if pod.Status.PodIP == "" {
		return fmt.Errorf("the client is %s", pod.Status.Phase)
	}
	_, err = h.call("Fetch", "http://"+pod.Status.PodIP+":8080/fetch?url="+url.QueryEscape(target))
	return err
}
