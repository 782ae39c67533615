// Package poddir lays out the files that the agent keeps for each pod.
package poddir

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/kubernetes/pkg/util/tail"

	"github.com/podstead/podstead/internal/node/logrotate"
	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/runtime"
)

// How much of its log stands in for a failed container's termination message.
const (
	messageLogLines = 80
	messageLogBytes = 2 << 10
)

// Dir is the agent's directory for one pod. It never holds a mount point.
type Dir struct{ path string }

// Of returns a pod's directory below root.
func Of(root string, uid types.UID) Dir { return Dir{filepath.Join(root, string(uid))} }

// List returns the pods that have a directory below root.
func List(root string) ([]types.UID, error) {
	entries, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var uids []types.UID
	for _, entry := range entries {
		uids = append(uids, types.UID(entry.Name()))
	}
	return uids, nil
}

// Remove deletes the directory and all that it holds.
func (d Dir) Remove() error { return os.RemoveAll(d.path) }

// Hosts is the pod's /etc/hosts.
func (d Dir) Hosts() string { return filepath.Join(d.path, "hosts") }

// ResolvConf is the pod's /etc/resolv.conf.
func (d Dir) ResolvConf() string { return filepath.Join(d.path, "resolv.conf") }

// RootImage records the image that the pod's zone was installed from.
func (d Dir) RootImage() string { return filepath.Join(d.path, "root-image.json") }

// VolumeImage records the image that one of the pod's image volumes shows.
func (d Dir) VolumeImage(volume string) string {
	return filepath.Join(d.path, "volume-images", volume+".json")
}

// RunDir holds the files of one run of a container.
func (d Dir) RunDir(container string, attempt int32) string {
	return filepath.Join(d.path, "containers", container, strconv.Itoa(int(attempt)))
}

// Log is a run's log.
func (d Dir) Log(container string, attempt int32) string {
	return filepath.Join(d.RunDir(container, attempt), "log")
}

// TerminationLog is where a run writes its termination message.
func (d Dir) TerminationLog(container string, attempt int32) string {
	return filepath.Join(d.RunDir(container, attempt), "termination-message")
}

// Write changes a file in place, and only if it differs, because running containers may
// have it mounted.
func Write(path, content string, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if old, err := os.ReadFile(path); err != nil || string(old) != content {
		if err := overwrite(path, content, mode); err != nil {
			return err
		}
	}
	return os.Chmod(path, mode)
}

// overwrite does not empty the file first, since on a full disk it might not get its blocks back.
func overwrite(path, content string, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, mode)
	if err != nil {
		return err
	}
	if _, err = file.WriteString(content); err == nil {
		err = file.Truncate(int64(len(content)))
	}
	return errors.Join(err, file.Close())
}

// TerminationMessage returns that of an exited container, if it left one.
func (d Dir) TerminationMessage(ctx context.Context, pod *corev1.Pod, run runtime.Container) string {
	path := d.TerminationLog(run.Name, run.Attempt)
	if message, more, err := tail.ReadAtMost(path, plan.MaxMessage); err == nil && len(message) > 0 {
		if more {
			// The file outlasts the container, and nobody will read the rest.
			_ = os.WriteFile(path, message, 0o600)
		}
		return string(message)
	}
	container, _ := plan.FindContainer(pod, run.Name)
	if container == nil || container.TerminationMessagePolicy != corev1.TerminationMessageFallbackToLogsOnError || run.Exit.Code == 0 {
		return ""
	}
	var log bytes.Buffer
	if err := logrotate.Read(ctx, run.LogPath, logrotate.ReadOptions{TailLines: new(int64(messageLogLines))}, &log); err != nil {
		return ""
	}
	return string(log.Bytes()[max(log.Len()-messageLogBytes, 0):])
}
