package volume

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

var hostPathTypes = map[corev1.HostPathType]fs.FileMode{
	corev1.HostPathDirectoryOrCreate: fs.ModeDir,
	corev1.HostPathDirectory:         fs.ModeDir,
	corev1.HostPathFileOrCreate:      0,
	corev1.HostPathFile:              0,
	corev1.HostPathSocket:            fs.ModeSocket,
	corev1.HostPathCharDev:           fs.ModeDevice | fs.ModeCharDevice,
	corev1.HostPathBlockDev:          fs.ModeDevice,
}

func setUpHostPath(source *corev1.HostPathVolumeSource) error {
	kind := ptr.Deref(source.Type, corev1.HostPathUnset)
	info, err := os.Stat(source.Path)
	if errors.Is(err, fs.ErrNotExist) {
		switch kind {
		case corev1.HostPathUnset, corev1.HostPathDirectoryOrCreate: // Under a kubelet, the runtime creates a path of no type.
			return os.MkdirAll(source.Path, 0o755)
		case corev1.HostPathFileOrCreate:
			file, err := os.OpenFile(source.Path, os.O_CREATE, 0o644)
			if err != nil {
				return err
			}
			return file.Close()
		}
	}
	if err != nil {
		return err
	}
	if kind != corev1.HostPathUnset && info.Mode().Type() != hostPathTypes[kind] {
		return fmt.Errorf("%s is not of hostPath.type %s", source.Path, kind)
	}
	return nil
}
