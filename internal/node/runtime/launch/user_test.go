package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
)

func TestTheUserComesFromThePodThenTheImage(t *testing.T) {
	passwd := []byte("root:x:0:0::/root:/bin/sh\napp:x:1000:1001::/home/app:/bin/sh\nwraps:x:4294967296:0::/:/bin/sh\n")
	group := []byte("staff:x:50:app\nother:x:60:\n")
	type security = corev1.PodSecurityContext
	for _, c := range []struct {
		image string
		pod   security
		want  string
	}{
		{"", security{}, "0 0 [0] /root"},
		{"app", security{}, "1000 1001 [50 1001] /home/app"},
		{"1000", security{RunAsNonRoot: new(true)}, "1000 1001 [50 1001] /home/app"},
		{"app:other", security{}, "1000 60 [50 60] /home/app"},
		{"7:8", security{}, "7 8 [8] /"},
		{"app:other", security{RunAsUser: new(int64(7))}, "7 0 [0] /"},
		{"app", security{RunAsGroup: new(int64(8))}, "1000 8 [8 50] /home/app"},
		{"app", security{FSGroup: new(int64(2)), SupplementalGroupsPolicy: new(corev1.SupplementalGroupsPolicyStrict)}, "1000 1001 [2 1001] /home/app"},
		{"nobody", security{}, `user "nobody"`},
		{"app:none", security{}, `user "app:none"`},
		{"wraps", security{}, "range"},
		{"app", security{RunAsNonRoot: new(true)}, "non-numeric user"},
		{"00:5", security{RunAsNonRoot: new(true)}, "will run as root"},
		{"1000", security{RunAsNonRoot: new(true), RunAsUser: new(int64(0))}, "breaks non-root policy"},
	} {
		spec := runtime.ContainerSpec{Pod: &corev1.Pod{Spec: corev1.PodSpec{SecurityContext: &c.pod}}, Container: &corev1.Container{}, Image: runtime.Image{User: c.image}}
		id, err := chooseUser(spec, passwd, group)
		got := fmt.Sprint(id.UID, " ", id.GID, " ", id.SupplementalGroups, " ", id.Home)
		if err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("USER %q: got %s, %v; want %s", c.image, got, err, c.want)
		}
	}
}

func TestAccountFilesAreReadInsideTheImage(t *testing.T) {
	outside, root := t.TempDir(), t.TempDir()
	rt.Must(t, os.WriteFile(filepath.Join(outside, "passwd"), []byte("outside"), 0o644))
	rt.Must(t, os.MkdirAll(filepath.Join(root, outside), 0o755))
	rt.Must(t, os.WriteFile(filepath.Join(root, outside, "passwd"), []byte("inside"), 0o644))
	rt.Must(t, os.Symlink(outside, filepath.Join(root, "etc")))
	content, err := readAccountFile(root, "/etc/passwd")
	rt.Must(t, err)
	rt.Equal(t, "content", string(content), "inside")

	rt.Must(t, unix.Mkfifo(filepath.Join(root, outside, "group"), 0o600))
	if _, err := readAccountFile(root, "/etc/group"); err == nil {
		t.Error("a pipe was taken for a file")
	}
}
