//go:build linux

package runc

import (
	"os"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/types"
)

// ImageUsers returns the pods of the runtime in dir that run each image or mount it, or did in a
// container's latest run, as NAMESPACE/NAME by the image's ID. It only reads, so a Runtime may be open.
func ImageUsers(dir string) (map[string][]string, error) {
	l, users := layout{root: dir}, map[string][]string{}
	pods, err := subdirectories(l.pods())
	if err != nil {
		return nil, err
	}
	for _, uid := range pods {
		pod, found, err := readRecord[sandboxRecord](l.sandboxRecord(types.UID(uid)))
		if err != nil {
			return nil, err
		} else if !found {
			continue
		}
		runs, err := readRuns(l.containers(types.UID(uid)))
		if err != nil {
			return nil, err
		}
		for _, run := range runs {
			replaced := slices.ContainsFunc(runs, func(other containerRecord) bool { return other.Name == run.Name && other.Attempt > run.Attempt })
			if replaced && run.Exit != nil {
				continue
			}
			for _, id := range append(run.VolumeImageIDs, run.ImageID) {
				users[id] = append(users[id], pod.Namespace+"/"+pod.Name)
			}
		}
	}
	for id, names := range users {
		slices.Sort(names)
		users[id] = slices.Compact(names)
	}
	return users, nil
}

func readRuns(dir string) (runs []containerRecord, err error) {
	ids, err := subdirectories(dir)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		c := container{dir: filepath.Join(dir, id)}
		run, found, err := readRecord[containerRecord](c.recordPath())
		if err != nil {
			return nil, err
		} else if found {
			runs = append(runs, run)
		}
	}
	return runs, nil
}

func subdirectories(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, ignoreMissing(err)
}
