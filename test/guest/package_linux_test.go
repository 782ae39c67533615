package guest

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// TestPackage takes the Debian package from install to purge. Each subtest can also run alone.
func TestPackage(t *testing.T) {
	h := newHost(t)
	h.writeCaches = true
	h.boot(t)
	h.install(t, "podstead.deb")
	h.expect(t, "systemctl is-active podstead || true", "inactive")
	h.enable(t)
	h.expectFirstTry(t)
	t.Log(h.run(t, "uname -srm; journalctl --unit=podstead --output=cat"))

	for _, step := range []struct {
		name string
		run  func(*host, *testing.T)
	}{
		{"limits", (*host).testLimits},
		{"claims", (*host).testClaims},
		{"snapshot", (*host).testSnapshot},
		{"restart", (*host).testRestart},
		{"kill", (*host).testKill},
		{"upgrade", (*host).testUpgrade},
		{"reboot", (*host).testReboot},
		{"stop and reboot", (*host).testRebootWhileStopped},
		{"power cut", (*host).testPowerCut},
		{"years later", (*host).testYearsLater},
		{"removal", (*host).testRemoval},
	} {
		if !t.Run(step.name, func(t *testing.T) { step.run(h, t) }) && !h.qemu.running() {
			return
		}
	}
}

func (h *host) testLimits(t *testing.T) {
	pod := h.awaitStore(t)
	group := h.run(t, "cut -d: -f3 /proc/$(pgrep -fx "+storeRuns+")/cgroup")
	if inScope, _ := path.Match("/podstead-*.scope/*/*/pod"+string(pod.UID)+"/*", group); !inScope {
		t.Fatalf("the container is in %s, not in its pod's cgroup in the scope", group)
	}
	settings := "cd /sys/fs/cgroup%s; echo $(cat memory.max memory.swap.max cpu.max cpu.weight)"
	h.expect(t, fmt.Sprintf(settings, group), "67108864 0 50000 100000 35")
	h.expect(t, fmt.Sprintf(settings, path.Dir(group)), "67108864 0 50000 100000 10")
	h.expect(t, "echo $(cat /proc/{"+h.mainPID(t)+",$(pgrep -fx "+storeRuns+")}/oom_score_adj)", "-999 -997")
	h.run(t, "set -x; test $(cat /sys/fs/cgroup"+path.Dir(path.Dir(group))+"/memory.max) -lt $(free --bytes | grep -oPm1 '\\d+' | head -1)")

	if _, err := h.call("Fetch", h.url+"/eat"); err == nil {
		t.Fatal("the store took four times its memory limit")
	}
	eventually(t, "the store to be started again", func() error {
		now, err := get[corev1.Pod](h, storePod)
		if err != nil {
			return err
		}
		if status := now.Status.ContainerStatuses[0]; status.State.Running == nil || status.LastTerminationState.Terminated == nil {
			return fmt.Errorf("it is %s", &status.State)
		}
		return nil
	})
	equal(t, "why the store ended", h.awaitStore(t).Status.ContainerStatuses[0].LastTerminationState.Terminated.Reason, "OOMKilled")
	// systemd can be set to stop a whole unit when the kernel kills one of its processes.
	h.expect(t, "systemctl is-active 'podstead-??????.scope'", "active")
}

func (h *host) testRestart(t *testing.T) {
	defer h.lookUpMeanwhile(t)()
	server := h.dnsServer(t)
	h.survives(t, "systemctl restart", func() { h.run(t, "systemctl restart podstead") })
	equal(t, "the DNS server", h.dnsServer(t), server)
}

func (h *host) testKill(t *testing.T) {
	defer h.lookUpMeanwhile(t)()
	server := h.dnsServer(t)
	h.survives(t, "daemon-reload, daemon-reexec and kill -9", func() {
		h.run(t, "systemctl daemon-reload; systemctl daemon-reexec; systemctl kill --signal=KILL podstead")
	})
	equal(t, "the DNS server", h.dnsServer(t), server)
}

func (h *host) testUpgrade(t *testing.T) {
	defer h.lookUpMeanwhile(t)()
	h.survives(t, "an upgrade", func() { h.install(t, "podstead.deb") })
	h.dnsServer(t)
}

// dnsServer returns the ID of the one DNS process, once that runs the installed program in a scope of its own.
func (h *host) dnsServer(t *testing.T) (pid string) {
	t.Helper()
	eventually(t, "one DNS server", func() (err error) {
		pid, err = h.try(`set -x; pid=$(pgrep -x podstead-dns); echo $pid
			test "$(readlink /proc/$pid/exe)" = /usr/bin/podstead
			test "$(cd /sys/fs/cgroup; find -name 'podstead-dns-*' -printf '0::/%P')" = "$(cat /proc/$pid/cgroup)"`)
		return err
	})
	return pid
}

// lookUpMeanwhile looks the store up over and over, until stop is called. No lookup may fail.
func (h *host) lookUpMeanwhile(t *testing.T) (stop func()) {
	server, err := get[corev1.Service](h, "/api/v1/namespaces/kube-system/services/kube-dns")
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var client sync.WaitGroup
	client.Go(func() {
		n := 0
		for ; ctx.Err() == nil; time.Sleep(500 * time.Millisecond) {
			if _, err := h.call("Lookup", struct{ Server, Name string }{server.Spec.ClusterIP, "store.default.svc.cluster.local."}); err != nil {
				t.Errorf("after %d lookups: %v", n, err)
				return
			}
			n++
		}
		t.Logf("All %d lookups were answered.", n)
	})
	return func() {
		cancel()
		client.Wait()
	}
}

// survives checks that what ends `up` touches neither the container nor its limits.
func (h *host) survives(t *testing.T, what string, disturb func()) {
	t.Helper()
	t.Log("The container outlives", what)
	container := func() string {
		status := h.awaitStore(t).Status.ContainerStatuses[0]
		return fmt.Sprintln(status.ContainerID, status.RestartCount, h.run(t, "pgrep -fx "+storeRuns), h.stored(t, "runs"))
	}
	before, limits, up := container(), h.limits(t), h.mainPID(t)
	disturb()
	eventually(t, "a new process to be ready", func() error {
		if _, err := h.try("systemctl is-active podstead"); err != nil {
			return err
		}
		if h.mainPID(t) == up {
			return errors.New("the old one still runs")
		}
		return nil
	})
	equal(t, "the container", container(), before)
	// A new release may set a limit where there was none.
	now := strings.Split(h.limits(t), "\n")
	lost := slices.DeleteFunc(strings.Split(limits, "\n"), func(setting string) bool {
		return slices.Contains(now, setting) || strings.HasSuffix(setting, ":max")
	})
	equal(t, "the limits that are lost", strings.Join(lost, "\n"), "")
}

func (h *host) testSnapshot(t *testing.T) {
	h.run(t, "podstead snapshot save /root/snapshot; test -s /root/snapshot; test ! -e /var/lib/podstead/format")
}

// By then every certificate has expired, the API server's loopback one too.
func (h *host) testYearsLater(t *testing.T) {
	before, up := h.awaitStore(t).Status.ContainerStatuses[0].ContainerID, h.mainPID(t)
	h.run(t, "date --set='42 months'")
	eventually(t, "up to renew itself", func() error {
		if _, err := h.try("journalctl --unit=podstead --grep='has restarted'"); err != nil {
			return err
		}
		_, err := h.call("API", apiRequest{dataDir + "/kubeconfig", storePod + "/log"})
		return err
	})
	_, err := h.call("API", apiRequest{dataDir + "/kubeconfig", "/livez"})
	check(t, err)
	equal(t, "the container", h.awaitStore(t).Status.ContainerStatuses[0].ContainerID, before)
	equal(t, "the process", h.mainPID(t), up)
}

func (h *host) testRemoval(t *testing.T) {
	h.awaitStore(t)
	runs := h.stored(t, "runs")
	h.run(t, "dpkg --purge podstead")
	eventually(t, "nothing to be left", func() error {
		left := h.run(t, `pgrep -a 'podstead|conmon|runc|store|catatonit|sleep' || true
			systemctl list-units --all --no-legend --state=active,failed 'podstead*'
			find /sys/fs/cgroup /etc/systemd /etc/default /usr/bin /usr/lib/systemd -name 'podstead*'
			find /run -name 'podstead*.sock'
			ip -oneline link | grep -E 'podstead|veth' || true
			nft list tables | grep -E 'podstead|kube-proxy' || true
			grep podstead /proc/mounts || true
			losetup --list`)
		if left != "" {
			return errors.New(left)
		}
		return nil
	})

	t.Log("The next install finds the data.")
	h.install(t, "podstead.deb")
	h.enable(t)
	equal(t, "the store's runs", fmt.Sprint(h.stored(t, "runs")), fmt.Sprint(append(runs, "stopped", "started")))
}

// TestUpgrade upgrades the package of release 0.1.0.
func TestUpgrade(t *testing.T) {
	h := newHost(t)
	h.boot(t)
	h.install(t, "previous.deb")
	h.run(t, "podstead image import --data-dir "+dataDir+" /mnt/given/store.tar") // That release does not read /etc/default.
	h.enable(t)
	h.survives(t, "the upgrade", func() { h.install(t, "podstead.deb") })
	h.testReboot(t)
}

func TestAHostWithoutTheMemoryControllerIsToldTheFix(t *testing.T) {
	m := newMachine(t, nil)
	m.kernelArgs = "cgroup_disable=memory"
	m.boot(t)
	_, err := m.try("timeout 10m /mnt/given/podstead up")
	if err == nil || !strings.Contains(err.Error(), "add cgroup_enable=memory to the kernel's command line") {
		t.Errorf("up said: %v", err)
	}
	t.Log(err)
	m.expect(t, "find /var/lib /sys/fs/cgroup /sys/class/net -maxdepth 1 -name 'podstead*'; nft list tables", "")
}
