package conformance

import (
	"fmt"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestFilesComeFromEachKindOfSource(t *testing.T) {
	f := newFixture(t)
	f.sources("1")
	f.prints(`
volumes:
- {name: secret, secret: {secretName: source, defaultMode: 0400}}
- {name: config, configMap: {name: source, items: [{key: key, path: deep/file, mode: 0755}]}}
- {name: absent, secret: {secretName: absent, optional: true}}
- {name: pod, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: "metadata.labels['colour']"}}]}}
- name: all
  projected: {sources: [{secret: {name: source, items: [{key: other, path: a}]}}, {downwardAPI: {items: [{path: b, fieldRef: {fieldPath: metadata.name}}]}}]}
containers:
- name: main
  workingDir: /v
  args: ["for f in */key */other config/deep/file pod/* all/*; do echo $f $(stat -Lc %a $f) $(cat $f); done; ls absent; readlink secret/key; touch secret/x 2>&1 || true"]
  volumeMounts:
  - {name: secret, mountPath: /v/secret}
  - {name: config, mountPath: /v/config}
  - {name: absent, mountPath: /v/absent}
  - {name: pod, mountPath: /v/pod}
  - {name: all, mountPath: /v/all}`,
		"secret/key 400 secret 1", "secret/other 400 s", "config/deep/file 755 config 1", "pod/labels 644 green", "all/a 644 s", "all/b 644 p",
		"..data/key", "touch: secret/x: Read-only file system")
}

func TestFilesFollowTheirSourcesExceptThroughASubPath(t *testing.T) {
	f := newFixture(t)
	f.sources("1")
	f.start(`
volumes:
- {name: secret, secret: {secretName: source}}
- {name: config, configMap: {name: source}}
- {name: pod, downwardAPI: {items: [{path: key, fieldRef: {fieldPath: "metadata.labels['colour']"}}]}}
containers:
- name: main
  volumeMounts:
  - {name: secret, mountPath: /secret}
  - {name: config, mountPath: /config}
  - {name: pod, mountPath: /pod}
  - {name: config, mountPath: /etc/subpath, subPath: key}`)
	f.becomes("Running; main: ready")
	f.sources("2")
	// The change to the pod also spares a kubelet the minute until it would look again.
	f.patch(`{"metadata": {"labels": {"colour": "red"}}}`)
	f.answers("awk 1 /secret/key /config/key /pod/key /etc/subpath", "secret 2\nconfig 2\nred\nconfig 1")
	f.becomes("Running; main: ready")
}

func TestAMissingVolumeSourceHoldsThePodBack(t *testing.T) {
	f := newFixture(t)
	f.start(`{volumes: [{name: v, configMap: {name: source}}], containers: [{name: main, volumeMounts: [{name: v, mountPath: /v}]}]}`)
	f.events("Warning FailedMount")
	f.equal("the address", f.becomes("Pending; main: ContainerCreating").Status.PodIP, "")
	f.sources("1")
	f.becomes("Running; main: ready")
}

func TestSubPathsAreMadeAndExpanded(t *testing.T) {
	newFixture(t).prints(`
volumes: [{name: v, emptyDir: {}}]
initContainers:
- name: writer
  env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
  args: [touch /a/one /b/two]
  volumeMounts: [{name: v, mountPath: /a, subPath: x/y}, {name: v, mountPath: /b, subPathExpr: "pod-$(POD)"}]
containers: [{name: main, args: ["find /v -mindepth 1 | sort | xargs stat -c '%n %a'"], volumeMounts: [{name: v, mountPath: /v}]}]`,
		"/v/pod-p 777", "/v/pod-p/two 644", "/v/x 777", "/v/x/y 777", "/v/x/y/one 644")
}

func TestASubPathThatLeavesItsVolumeIsRefused(t *testing.T) {
	f := newFixture(t)
	f.start(`
volumes: [{name: v, emptyDir: {}}]
initContainers: [{name: init, args: [ln -s HOST_DIR /v/link], volumeMounts: [{name: v, mountPath: /v}]}]
containers: [{name: main, volumeMounts: [{name: v, mountPath: /v, subPath: link}]}]`)
	f.becomes("Pending; init: exited 0 Completed; main: CreateContainerConfigError")
}

func TestMountsNestInAnyOrderAndMayBeReadOnly(t *testing.T) {
	f := newFixture(t)
	f.sources("1")
	f.prints(`
volumes: [{name: outer, configMap: {name: source}}, {name: inner, emptyDir: {}}]
containers:
- name: main
  args: ["touch /v/in/f; ls /v /ro; touch /ro/g 2>&1 || true"]
  volumeMounts: [{name: inner, mountPath: /v/in}, {name: outer, mountPath: /v}, {name: inner, mountPath: /ro, readOnly: true}]`,
		"/ro:", "f", "", "/v:", "in", "key", "other", "touch: /ro/g: Read-only file system")
}

func TestFSGroupOwnsVolumesButNotHostPaths(t *testing.T) {
	f := newFixture(t)
	f.sources("1")
	f.prints(`
securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 2000}
volumes:
- {name: disk, emptyDir: {}}
- {name: memory, emptyDir: {medium: Memory}}
- {name: secret, secret: {secretName: source, defaultMode: 0400}}
containers:
- name: main
  args: ["touch /disk/f; stat -Lc '%n %u:%g %a' /disk /disk/f /memory /secret/key /host /var/run/secrets/*/*/token"]
  volumeMounts: [{name: disk, mountPath: /disk}, {name: memory, mountPath: /memory}, {name: secret, mountPath: /secret}]`,
		"/disk 0:2000 2777", "/disk/f 1000:2000 644", "/memory 0:2000 3777", "/secret/key 0:2000 440", "/host 0:0 777",
		"/var/run/secrets/kubernetes.io/serviceaccount/token 1000:2000 640")
}

func TestAClaimKeepsItsDataAndTakesEachPodsGroup(t *testing.T) {
	f := newFixture(t)
	f.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}`)
	const spec = `
securityContext: {runAsUser: 1000, fsGroup: %d}
volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]
containers: [{name: main, args: ["umask 77; echo run >>/v/f; cat /v/f; stat -c '%%g %%a' /v/f"], volumeMounts: [{name: v, mountPath: /v}]}]`
	f.prints(fmt.Sprintf(spec, 2000), "run", "2000 600")
	f.Delete("p", &corev1.Pod{})
	f.prints(fmt.Sprintf(spec, 3000), "run", "run", "3000 660")
}

func TestAMemoryVolumeHasItsSize(t *testing.T) {
	newFixture(t).prints(`
volumes: [{name: v, emptyDir: {medium: Memory, sizeLimit: 1Mi}}]
containers: [{name: main, args: ["stat -fc %T /v; head -c 2000000 /dev/zero >/v/f 2>/dev/null; wc -c </v/f"], volumeMounts: [{name: v, mountPath: /v}]}]`,
		"tmpfs", "1048576")
}

func TestHostPathsAreCreatedAndOutliveThePod(t *testing.T) {
	f := newFixture(t)
	f.prints(`
volumes:
- {name: dir, hostPath: {path: HOST_DIR/new/dir, type: DirectoryOrCreate}}
- {name: file, hostPath: {path: HOST_DIR/file, type: FileOrCreate}}
containers:
- name: main
  args: ["echo one >/dir/f; echo two >/file; stat -c %a /dir /file"]
  volumeMounts: [{name: dir, mountPath: /dir}, {name: file, mountPath: /file}]`,
		"755", "644")
	f.Delete("p", &corev1.Pod{})
	f.equal("the host's files", f.read("new/dir/f")+f.read("file"), "one\ntwo\n")
}

func TestAHostPathOfTheWrongTypeIsNotMounted(t *testing.T) {
	f := newFixture(t)
	f.start(`{volumes: [{name: v, hostPath: {path: HOST_DIR/journal, type: Directory}}], containers: [{name: main, volumeMounts: [{name: v, mountPath: /v}]}]}`)
	f.events("Warning FailedMount")
	f.becomes("Pending; main: ContainerCreating")
}

func TestTokensAreBoundToThePodAndTheirAudience(t *testing.T) {
	f := newFixture(t)
	f.start(`
volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: token, audience: vault, expirationSeconds: 600}}]}}]
containers: [{name: main, volumeMounts: [{name: v, mountPath: /v}]}]`)
	f.AwaitPod("p", cluster.Ready)
	review := func(path string, audiences ...string) string {
		r := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: f.Exec("p", "main", "cat", path), Audiences: audiences}}
		f.check(f.Cluster.Client.Create(t.Context(), r))
		return fmt.Sprint(r.Status.User.Username, r.Status.User.Extra["authentication.kubernetes.io/pod-name"])
	}
	const dir = "/var/run/secrets/kubernetes.io/serviceaccount/"
	who := "system:serviceaccount:" + f.Name + ":default[p]"
	f.equal("the default token", review(dir+"token"), who)
	f.equal("a token for its audience", review("/v/token", "vault"), who)
	f.equal("a token for another", review("/v/token"), "[]")
	f.answers("cd "+dir+"; head -n 1 ca.crt; cat namespace", "-----BEGIN CERTIFICATE-----\n"+f.Name)
}

func TestAPodMayGoWithoutAToken(t *testing.T) {
	newFixture(t).prints(`
automountServiceAccountToken: false
containers: [{name: main, args: ["test -e /var/run/secrets || echo none"]}]`,
		"none")
}
