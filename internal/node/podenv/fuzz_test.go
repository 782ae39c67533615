package podenv

import (
	"net"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func FuzzAPodsResolvConfIsWithinLimitsAndReadsAsWritten(f *testing.F) {
	f.Add("nameserver 10.0.0.1\nsearch a.test. . b.test\noptions ndots:2 rotate ndots:3\n")
	f.Add("# none\r\nnameserver ::1\r\nnameserver a\nnameserver b\nnameserver c\nsearch\n")
	f.Fuzz(func(t *testing.T, host string) {
		inherits, inCluster := &corev1.Pod{}, &corev1.Pod{}
		inherits.Spec.DNSPolicy, inCluster.Namespace = corev1.DNSDefault, "n"
		for _, pod := range []*corev1.Pod{inherits, inCluster} {
			text, _ := ResolvConf(pod, net.IPv4(10, 96, 0, 10), "c", host)
			config := parseResolvConf(text)
			if len(config.servers) > maxNameservers || len(config.searches) > maxSearches {
				t.Errorf("too much for the C library:\n%s", text)
			}
			if pod == inCluster && (len(config.servers) != 1 || config.servers[0] != "10.96.0.10" || config.searches[0] != "n.svc.c") {
				t.Errorf("the cluster does not come first:\n%s", text)
			}
			if _, warnings := ResolvConf(inherits, nil, "c", text); len(warnings) > 0 {
				t.Errorf("%s\ngives %v", text, warnings)
			}
		}
	})
}
