//go:build linux

package runc

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	goruntime "runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/component-helpers/node/util/sysctl"

	"github.com/podstead/podstead/internal/node/runtime"
)

// podNamespaces are those that a sandbox can pin, by their names in /proc.
var podNamespaces = map[string]int{"net": unix.CLONE_NEWNET, "ipc": unix.CLONE_NEWIPC, "uts": unix.CLONE_NEWUTS}

// defaultSysctls let a pod's unprivileged users ping and listen on any port, as under
// containerd 2.
var defaultSysctls = []corev1.Sysctl{
	{Name: "net.ipv4.ip_unprivileged_port_start", Value: "0"},
	{Name: "net.ipv4.ping_group_range", Value: "0 2147483647"},
}

func ownNamespaces(pod *corev1.Pod) []string {
	var names []string
	if !pod.Spec.HostNetwork {
		names = append(names, "net", "uts")
	}
	if !pod.Spec.HostIPC {
		names = append(names, "ipc")
	}
	return names
}

// onSpareThread runs f on a thread that ends with it, so f may change its namespaces.
func onSpareThread(f func() error) error {
	done := make(chan error)
	go func() {
		goruntime.LockOSThread()
		if unix.Gettid() == unix.Getpid() {
			// The main thread never ends, and /proc/self speaks for it. Holding it here
			// sends f to another.
			defer goruntime.UnlockOSThread()
			done <- onSpareThread(f)
			return
		}
		done <- f()
	}()
	return <-done
}

// pinNamespaces makes the pod's namespaces and keeps them alive with bind mounts.
func (r *Runtime) pinNamespaces(pod *corev1.Pod, hostname string) error {
	return onSpareThread(func() error {
		for _, name := range ownNamespaces(pod) {
			if err := unix.Unshare(podNamespaces[name]); err != nil {
				return fmt.Errorf("making the %s namespace: %w", name, err)
			}
			pin := r.dir.podRun(pod.UID, name)
			if err := os.WriteFile(pin, nil, 0o600); err != nil {
				return err
			}
			if err := mount("/proc/thread-self/ns/"+name, pin, "", unix.MS_BIND, ""); err != nil {
				return err
			}
		}
		if pod.Spec.HostNetwork {
			return nil
		}
		if err := unix.Sethostname([]byte(hostname)); err != nil {
			return fmt.Errorf("setting hostname %q: %w", hostname, err)
		}
		return nil
	})
}

// inNamespaces runs f inside some of a pod's pinned namespaces.
func (r *Runtime) inNamespaces(pod types.UID, names []string, f func() error) error {
	return onSpareThread(func() error {
		for _, name := range names {
			pin, err := os.Open(r.dir.podRun(pod, name))
			if err != nil {
				return err
			}
			if err := errors.Join(unix.Setns(int(pin.Fd()), podNamespaces[name]), pin.Close()); err != nil {
				return fmt.Errorf("entering the %s namespace: %w", name, err)
			}
		}
		return f()
	})
}

// podSysctls returns what to write below /proc/sys, and refuses any setting that would
// reach the host.
func podSysctls(pod *corev1.Pod) (map[string]string, error) {
	var asked []corev1.Sysctl
	if !pod.Spec.HostNetwork {
		asked = append(asked, defaultSysctls...)
	}
	if pod.Spec.SecurityContext != nil {
		asked = append(asked, pod.Spec.SecurityContext.Sysctls...)
	}
	// A dot inside a component, as in a VLAN's name, is written as a slash.
	swap := strings.NewReplacer(".", "/", "/", ".")
	files := map[string]string{}
	for _, s := range asked {
		name := sysctl.NormalizeName(s.Name)
		namespace, _, _ := sysctl.GetNamespace(name)
		own := namespace == sysctl.NetNamespace && !pod.Spec.HostNetwork || namespace == sysctl.IPCNamespace && !pod.Spec.HostIPC
		file := swap.Replace(name)
		if !own || filepath.Clean(file) != file {
			return nil, fmt.Errorf("securityContext.sysctls: %q is not confined to this pod's namespaces: set it on the host", s.Name)
		}
		files[file] = s.Value
	}
	return files, nil
}

func (r *Runtime) writeSysctls(pod *corev1.Pod, files map[string]string) error {
	return r.inNamespaces(pod.UID, ownNamespaces(pod), func() error {
		for file, value := range files {
			if err := os.WriteFile("/proc/sys/"+file, []byte(value), 0); err != nil {
				return fmt.Errorf("securityContext.sysctls: %w", err)
			}
		}
		return nil
	})
}

// Dial implements runtime.Runtime.
func (r *Runtime) Dial(ctx context.Context, pod types.UID, port int32) (net.Conn, error) {
	s, found := r.Sandbox(pod)
	if !found {
		return nil, fmt.Errorf("sandbox %s: %w", pod, runtime.ErrNotFound)
	} else if !s.Ready {
		return nil, fmt.Errorf("sandbox %s: %w", pod, runtime.ErrNotRunning)
	}
	var names []string
	if s.IP.IsValid() {
		names = []string{"net"}
	}
	var conn net.Conn
	err := r.inNamespaces(pod, names, func() error {
		// Given a name, the dialer would try its addresses from other threads.
		var failures []error
		for _, loopback := range []string{"127.0.0.1", "::1"} {
			var err error
			if conn, err = new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(loopback, strconv.Itoa(int(port)))); err == nil {
				return nil
			}
			failures = append(failures, err)
		}
		return errors.Join(failures...)
	})
	return conn, err
}
