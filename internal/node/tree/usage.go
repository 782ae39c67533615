package tree

import volumefs "k8s.io/kubernetes/pkg/volume/util/fs"

// DiskUsage returns the bytes that a directory takes. One that cannot be measured, perhaps
// because it is not there yet, counts as empty: that is no ground for eviction.
func DiskUsage(dir string) int64 {
	usage, err := volumefs.DiskUsage(dir)
	if err != nil {
		return 0
	}
	return usage.Bytes
}
