package node

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/cri-client/pkg/logs"
	"k8s.io/kubernetes/pkg/util/tail"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/runtime"
)

const etcHosts = "/etc/hosts"

// How much of its log stands in for a failed container's termination message.
const (
	messageLogLines = 80
	messageLogBytes = 2 << 10
)

// podFiles is the agent's directory for one pod. It never holds a mount point.
type podFiles struct{ dir string }

func filesOf(nodeDir string, uid types.UID) podFiles {
	return podFiles{filepath.Join(podsDir(nodeDir), string(uid))}
}

func (f podFiles) hosts() string      { return filepath.Join(f.dir, "hosts") }
func (f podFiles) resolvConf() string { return filepath.Join(f.dir, "resolv.conf") }
func (f podFiles) rootImage() string  { return filepath.Join(f.dir, "root-image.json") }

func (f podFiles) runDir(container string, attempt int32) string {
	return filepath.Join(f.dir, "containers", container, strconv.Itoa(int(attempt)))
}

func (f podFiles) log(container string, attempt int32) string {
	return filepath.Join(f.runDir(container, attempt), "log")
}

func (f podFiles) message(container string, attempt int32) string {
	return filepath.Join(f.runDir(container, attempt), "termination-message")
}

// write changes a file in place, and only if it differs, because running containers may
// have it mounted.
func (podFiles) write(path, content string, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if old, err := os.ReadFile(path); err != nil || string(old) != content {
		if err := os.WriteFile(path, []byte(content), mode); err != nil {
			return err
		}
	}
	return os.Chmod(path, mode)
}

// terminationMessage returns what an exited container left as its last words, if any.
func (f podFiles) terminationMessage(ctx context.Context, pod *corev1.Pod, run runtime.Container) string {
	if message, _, err := tail.ReadAtMost(f.message(run.Name, run.Attempt), plan.MaxMessage); err == nil && len(message) > 0 {
		return string(message)
	}
	container, _ := findContainer(pod, run.Name)
	if container == nil || container.TerminationMessagePolicy != corev1.TerminationMessageFallbackToLogsOnError || run.Exit.Code == 0 {
		return ""
	}
	var log bytes.Buffer
	if err := logs.ReadLogs(ctx, run.LogPath, run.ID, &logs.LogOptions{TailLines: new(int64(messageLogLines))}, nil, &log, &log); err != nil {
		return ""
	}
	return string(log.Bytes()[max(log.Len()-messageLogBytes, 0):])
}
