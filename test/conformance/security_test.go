package conformance

import (
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

const showConfinement = `args: ["grep -E '^(CapEff|CapBnd|NoNewPrivs|Seccomp):' /proc/self/status | tr -d '\\t'"]`

func TestTheContainersUserOverridesThePods(t *testing.T) {
	newFixture(t).prints(`
securityContext: {runAsUser: 1000, runAsGroup: 2000, fsGroup: 3000, supplementalGroups: [4000]}
containers: [{name: main, workingDir: /tmp, securityContext: {runAsUser: 1001}, args: ["id -u; id -G; pwd; echo $HOME"]}]`,
		"1001", "2000 3000 4000", "/tmp", "/")
}

func TestAUserKeepsItsGroupsInTheImage(t *testing.T) {
	f := newFixture(t)
	image := f.image("member:1", v1.Config{},
		images.File{Path: "/etc/passwd", Content: "db:x:70:71::/home/db:/bin/sh\n"},
		images.File{Path: "/etc/group", Content: "db:x:71:\ncerts:x:72:db\n"})
	f.prints(`
containers: [{name: main, image: "`+image+`", securityContext: {runAsUser: 70}, command: [sh, -c, "id; echo $HOME"]}]`,
		"uid=70(db) gid=71(db) groups=71(db),72(certs)", "/home/db")
}

func TestTheDefaultConfinement(t *testing.T) {
	newFixture(t).prints(`
containers: [{name: main, `+showConfinement+`}]`,
		"CapEff:00000000a80425fb", "CapBnd:00000000a80425fb", "NoNewPrivs:0", "Seccomp:0")
}

func TestTheRestrictedConfinement(t *testing.T) {
	newFixture(t).prints(`
securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
containers:
- name: main
  securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}}
  `+showConfinement,
		"CapEff:0000000000000000", "CapBnd:0000000000000400", "NoNewPrivs:1", "Seccomp:2")
}

func TestAReadOnlyRootLeavesVolumesWritable(t *testing.T) {
	newFixture(t).prints(`
volumes: [{name: v, emptyDir: {}}]
containers:
- name: main
  securityContext: {readOnlyRootFilesystem: true}
  volumeMounts: [{name: v, mountPath: /v}]
  args: ["for f in /f /tmp/f /v/f /dev/shm/f /etc/hosts /etc/hostname /etc/resolv.conf; do touch $f 2>/dev/null && echo $f; done; true"]`,
		"/v/f", "/dev/shm/f", "/etc/hosts")
}

func TestSysctlsApplyToThePod(t *testing.T) {
	newFixture(t).prints(`
securityContext: {sysctls: [{name: net.ipv4.ip_local_port_range, value: 2000 3000}, {name: kernel.shm_rmid_forced, value: "1"}]}
containers: [{name: main, args: ["cat /proc/sys/net/ipv4/ip_local_port_range /proc/sys/kernel/shm_rmid_forced"]}]`,
		"2000\t3000", "1")
}

func TestContainersShareLoopbackAndMemoryButNotProcesses(t *testing.T) {
	newFixture(t).prints(`
initContainers: [{name: side, restartPolicy: Always, args: ["echo shared >/dev/shm/f; httpd -p 127.0.0.1:80 -h /; touch /host/up; exec serve side"]}]
containers: [{name: main, args: ["await up; cat /dev/shm/f; wget -qO- http://127.0.0.1/version; pidof httpd || echo unseen"]}]
terminationGracePeriodSeconds: 1`,
		"shared", "1", "unseen")
}

func TestContainersMayShareProcesses(t *testing.T) {
	newFixture(t).prints(`
shareProcessNamespace: true
initContainers: [{name: side, restartPolicy: Always, args: ["echo mine >/tmp/f; echo $$$$ >/host/pid; touch /host/up; exec serve side"]}]
containers: [{name: main, args: ["await up; cat /proc/$(cat /host/pid)/root/tmp/f"]}]`,
		"mine")
}

func TestOptionsForOtherHostsAreIgnored(t *testing.T) {
	newFixture(t).prints(`
securityContext: {seLinuxOptions: {level: "s0:c1,c2"}, seLinuxChangePolicy: Recursive, windowsOptions: {runAsUserName: guest}}
containers: [{name: main, securityContext: {seLinuxOptions: {type: container_t}, windowsOptions: {runAsUserName: guest}}, args: [id -u]}]`,
		"0")
}

func TestARejectedPodHasTheKubeletsReason(t *testing.T) {
	f := newFixture(t)
	for reason, spec := range map[string]string{
		"SysctlForbidden":   `securityContext: {sysctls: [{name: kernel.msgmax, value: "1"}]}`,
		"PodOSNotSupported": `os: {name: windows}`,
	} {
		name := strings.ToLower(reason)
		f.startNamed(name, "containers: [{name: main}]\n"+spec)
		f.equal("the reason", f.AwaitPod(name, cluster.InPhase(corev1.PodFailed)).Status.Reason, reason)
	}
}
