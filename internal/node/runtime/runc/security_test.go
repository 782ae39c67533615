//go:build linux

package runc

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestCapabilitiesAreAddedThenDropped(t *testing.T) {
	type list = []corev1.Capability
	for _, c := range []struct {
		add, drop list
		want      string
	}{
		{nil, nil, "[CAP_CHOWN CAP_KILL]"},
		{list{"net_admin"}, list{"CAP_KILL"}, "[CAP_CHOWN CAP_NET_ADMIN]"},
		{list{"ALL"}, list{"CHOWN"}, "[CAP_KILL CAP_NET_ADMIN]"},
		{list{"KILL"}, list{"all"}, "[CAP_KILL]"},
		{list{"ALL"}, list{"ALL"}, "[]"},
		{list{"FLY"}, nil, "no capability CAP_FLY"},
		{list{"SYS_TIME"}, nil, "runs without CAP_SYS_TIME"},
	} {
		got, err := capabilities(corev1.Capabilities{Add: c.add, Drop: c.drop}, []string{"CAP_CHOWN", "CAP_KILL", "CAP_NET_ADMIN"})
		if err == nil && fmt.Sprint(got) != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("add %s, drop %s: got %s, %v; want %s", c.add, c.drop, got, err, c.want)
		}
	}
}
