package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

func filesImage(t *testing.T, files ...images.File) v1.Image {
	return images.New(t, v1.Config{}, images.Layer(t, files...))
}

// waitingBecause is waiting, with a message that has each of the words.
func waitingBecause(container, reason string, words ...string) func(*corev1.Pod) error {
	return func(p *corev1.Pod) error {
		if err := waiting(container, reason)(p); err != nil {
			return err
		}
		for _, word := range words {
			if message := cluster.ContainerStatus(p, container).State.Waiting.Message; !strings.Contains(message, word) {
				return fmt.Errorf("the message of %s lacks %q: %s", container, word, message)
			}
		}
		return nil
	}
}

func TestAnImageVolumeIsResolvedOnceForAPod(t *testing.T) {
	ns, image := begin(t)
	registry := images.NewRegistry(t)
	ref := registry.Push(t, "files:latest", images.New(t, v1.Config{},
		images.Layer(t, images.File{Path: "gone"}, images.File{Path: "etc/name", Content: "old", UID: 7}),
		images.Layer(t, images.File{Path: ".wh.gone"}, images.File{Path: "link", Link: "/../../etc"})))
	manifest := `
  securityContext: {fsGroup: 9}
  volumes:
  - {name: files, image: {reference: %[3]q}}
  - {name: unused, image: {reference: "%[3]s-absent"}}
  containers:
  - name: main
    image: %[1]q
    command: %[2]s
    env: [{name: DIR, value: link}]
    volumeMounts: [{name: files, mountPath: /files}, {name: files, mountPath: /sub, subPathExpr: $(DIR)}]
`
	ns.Apply(pod("first")+manifest, image, cluster.Idle, ref)
	ns.AwaitPod("first", cluster.Ready)
	const look = `echo $(ls /files /sub) $(cat /sub/name) $(stat -c %u:%g /sub/name) $(touch /files/new 2>&1 | grep -c Read-only)`
	equal(t, "the volume", ns.Exec("first", "main", "sh", "-c", look), "/files: etc link /sub: name old 7:0 1")

	registry.Push(t, "files:latest", filesImage(t, images.File{Path: "link/name", Content: "new"}))
	ns.Apply(pod("second")+manifest, image, cluster.Idle, ref)
	ns.AwaitPod("second", cluster.Ready)
	equal(t, "a new pod's file", ns.Exec("second", "main", "cat", "/sub/name"), "new")
	_, _ = ns.TryExec(t.Context(), "first", "main", "kill", "1") // It may not live to answer.
	ns.AwaitPod("first", runningAfter("main", 1))
	equal(t, "a restarted container's file", ns.Exec("first", "main", "cat", "/sub/name"), "old")

	var ids []string
	for _, name := range []string{"first", "second"} {
		var p corev1.Pod
		ns.Delete(name, &p)
		_, id, _ := strings.Cut(cluster.ContainerStatus(&p, "main").ContainerID, "://")
		ids = append(ids, id)
	}
	ns.Eventually("the containers' mounts to go", func(context.Context) error {
		table, err := os.ReadFile("/proc/self/mountinfo")
		if err == nil && (strings.Contains(string(table), ids[0]) || strings.Contains(string(table), ids[1])) {
			return errors.New("some remain")
		}
		return err
	})
}

func TestAnImageVolumeThatCannotBeHadHoldsBackItsContainer(t *testing.T) {
	ns, image := begin(t)
	registry, private := images.NewRegistry(t), images.NewPrivateRegistry(t, "user", "right")
	files := filesImage(t, images.File{Path: "name", Content: "secret"})
	public, secret := registry.Push(t, "files:1", files), private.Push(t, "files:1", files)
	chart := registry.Push(t, "chart:1", mutate.ConfigMediaType(files, "application/vnd.cncf.helm.config.v1+json"))
	ns.Apply(loginSecret, private.Host)
	ns.Apply(pod("owner")+`
  restartPolicy: Never
  imagePullSecrets: [{name: login}]
  volumes: [{name: v, image: {reference: %q}}]
  containers: [{name: main, image: %q, command: [grep, secret, /v/name], volumeMounts: [{name: v, mountPath: /v}]}]
`, secret, image)
	ns.AwaitPod("owner", cluster.InPhase(corev1.PodSucceeded))

	cases := []struct{ name, ref, policy, subPath, reason, words string }{
		{"stranger", secret, "IfNotPresent", "", "ImagePullBackOff", fmt.Sprintf(`Back-off pulling image %q: ErrImagePull: volume "stranger"`, secret)},
		{"never", secret, "Never", "", "ErrImageNeverPull", secret},
		{"invalid", "UPPER", "Always", "", "InvalidImageName", "UPPER"},
		{"artifact", chart, "Always", "", "ImagePullBackOff", "FROM scratch"},
		{"no-path", public, "Always", "absent", "CreateContainerError", "nothing at the subPath"},
		{"file", public, "Always", "name", "CreateContainerError", "subPath is a file"},
	}
	volumes, containers := "", fmt.Sprintf("{name: free, image: %q, command: %s}", image, cluster.Idle)
	for _, c := range cases {
		volumes += fmt.Sprintf("{name: %s, image: {reference: %q, pullPolicy: %s}},", c.name, c.ref, c.policy)
		containers += fmt.Sprintf(", {name: %[1]s, image: %[2]q, command: [sh], volumeMounts: [{name: %[1]s, mountPath: /v, subPath: %[3]q}]}", c.name, image, c.subPath)
	}
	ns.Apply(pod("held")+" {volumes: [%s], containers: [%s]}", volumes, containers)
	for _, c := range cases {
		ns.AwaitPod("held", waitingBecause(c.name, c.reason, c.words))
	}
	ns.AwaitPod("held", runningAfter("free", 0))
}

// loginSecret takes the host at which "user" has the password "right".
const loginSecret = `
apiVersion: v1
kind: Secret
metadata: {name: login}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {%q: {"username": "user", "password": "right"}}}'}
`
