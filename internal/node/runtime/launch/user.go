// Package launch settles what every runtime must about a container's process: its user,
// its environment and how it is stopped.
package launch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	securejoin "github.com/cyphar/filepath-securejoin"
	"github.com/moby/sys/user"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/node/runtime"
)

// MaxAccountFile bounds an image's /etc/passwd and /etc/group, in bytes.
const MaxAccountFile = 8 << 20

// User is who a container runs as.
type User struct {
	corev1.LinuxContainerUser
	Home string
}

// ResolveUser finds the container's user with the account files below rootfs.
func ResolveUser(rootfs string, spec runtime.ContainerSpec) (User, error) {
	passwd, err := readAccountFile(rootfs, "/etc/passwd")
	if err != nil {
		return User{}, err
	}
	group, err := readAccountFile(rootfs, "/etc/group")
	if err != nil {
		return User{}, err
	}
	return chooseUser(spec, passwd, group)
}

// readAccountFile reads a file of an image, which may have made it a link to the host's,
// a pipe or a device. Nothing runs in the root yet, so it cannot change meanwhile.
func readAccountFile(rootfs, name string) ([]byte, error) {
	path, err := securejoin.SecureJoin(rootfs, name)
	if err != nil {
		return nil, fmt.Errorf("the image's %s: %w", name, err)
	}
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > MaxAccountFile {
		return nil, fmt.Errorf("the image's %s must be a regular file of at most %d MiB", name, MaxAccountFile>>20)
	}
	return os.ReadFile(path)
}

func chooseUser(spec runtime.ContainerSpec, passwd, group []byte) (User, error) {
	// Kubernetes' own merging of the two does not compile for illumos.
	pod := ptr.Deref(spec.Pod.Spec.SecurityContext, corev1.PodSecurityContext{})
	security := ptr.Deref(spec.Container.SecurityContext, corev1.SecurityContext{})
	security.RunAsUser, security.RunAsGroup = cmp.Or(security.RunAsUser, pod.RunAsUser), cmp.Or(security.RunAsGroup, pod.RunAsGroup)
	security.RunAsNonRoot = cmp.Or(security.RunAsNonRoot, pod.RunAsNonRoot)
	userName, groupName, _ := strings.Cut(spec.Image.User, ":")
	if security.RunAsUser != nil {
		userName, groupName = strconv.FormatInt(*security.RunAsUser, 10), ""
	} else if userName == "" {
		userName = "0"
	}
	if security.RunAsGroup != nil {
		groupName = strconv.FormatInt(*security.RunAsGroup, 10)
	}
	if ptr.Deref(security.RunAsNonRoot, false) {
		if uid, err := strconv.ParseInt(userName, 10, 64); err != nil {
			return User{}, fmt.Errorf("container has runAsNonRoot and image has non-numeric user (%s): set runAsUser", userName)
		} else if uid == 0 && security.RunAsUser != nil {
			return User{}, errors.New("container's runAsUser breaks non-root policy: set a user other than 0")
		} else if uid == 0 {
			return User{}, errors.New("container has runAsNonRoot and image will run as root: set runAsUser")
		}
	}

	lookUp := func(name string) (*user.ExecUser, error) {
		found, err := user.GetExecUser(name, &user.ExecUser{Home: "/"}, bytes.NewReader(passwd), bytes.NewReader(group))
		if err != nil {
			return nil, fmt.Errorf("looking up user %q in the image: %w", name, err)
		}
		return found, nil
	}
	// Only a look-up without a group reports the user's memberships.
	account, err := lookUp(userName)
	if err != nil {
		return User{}, err
	}
	if groupName != "" {
		withGroup, err := lookUp(userName + ":" + groupName)
		if err != nil {
			return User{}, err
		}
		account.Gid = withGroup.Gid
	}

	// With the primary group among them, a setgid program cannot shed it.
	groups := append([]int64{int64(account.Gid)}, pod.SupplementalGroups...)
	if pod.FSGroup != nil {
		groups = append(groups, *pod.FSGroup)
	}
	if ptr.Deref(pod.SupplementalGroupsPolicy, "") != corev1.SupplementalGroupsPolicyStrict {
		for _, gid := range account.Sgids {
			groups = append(groups, int64(gid))
		}
	}
	// An ID that wraps at 32 bits could come out as root.
	for _, id := range append([]int64{int64(account.Uid)}, groups...) {
		if id < 0 || id >= 1<<31 {
			return User{}, fmt.Errorf("user or group ID %d is out of range", id)
		}
	}
	slices.Sort(groups)
	return User{
		LinuxContainerUser: corev1.LinuxContainerUser{UID: int64(account.Uid), GID: int64(account.Gid), SupplementalGroups: slices.Compact(groups)},
		Home:               account.Home,
	}, nil
}
