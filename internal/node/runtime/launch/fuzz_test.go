package launch

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
)

func FuzzNoImageChoosesAUserThatThePodForbids(f *testing.F) {
	f.Add("app:staff", "app:x:1000:1001::/home/app:/bin/sh\n", "staff:x:50:app\n", int32(-1))
	f.Add("1000", "1000:x:0:0::/:/bin/sh\n", "", int32(-1))
	f.Add("+7", "+7:x:0:0::/:\n", "7:x:4294967296:+7\n", int32(-1))
	f.Add("root", "7:x:0:0::/:\nroot:x:0:0::/:\n", "", int32(7))
	f.Fuzz(func(t *testing.T, imageUser, passwd, group string, runAs int32) {
		for _, nonRoot := range []bool{false, true} {
			security := &corev1.PodSecurityContext{RunAsNonRoot: &nonRoot}
			if runAs >= 0 {
				security.RunAsUser = new(int64(runAs))
			}
			pod := &corev1.Pod{Spec: corev1.PodSpec{SecurityContext: security}}
			got, err := chooseUser(runtime.ContainerSpec{Pod: pod, Container: &corev1.Container{}, Image: runtime.Image{User: imageUser}}, []byte(passwd), []byte(group))
			if err != nil {
				continue
			}
			wraps := slices.ContainsFunc(append(got.SupplementalGroups, got.UID, got.GID), func(id int64) bool { return id != int64(uint32(id)) })
			if nonRoot && got.UID == 0 || runAs >= 0 && got.UID != int64(runAs) || wraps {
				t.Errorf("with runAsNonRoot %t and runAsUser %d, it runs as %+v", nonRoot, runAs, got)
			}
		}
	})
}
