package cli

import "testing"

func TestDiffPredictsWhatAContainerReadsAtItsStart(t *testing.T) {
	f := newFixture(t)
	const heap = `{replicas: 1, env: [{name: HEAP, valueFrom: {resourceFieldRef: {resource: limits.memory}}}], pod: {annotations: {checksum/config: a}}}`
	f.diffThenApply(f.manifest(heap))
	f.diffThenApply(f.manifest(heap, `{memory: 48Mi, cpu: 2m}`), "w-0 replace memory")
	f.diffThenApply(f.manifest(heap, `{memory: 48Mi, cpu: 2m, pod: {annotations: {about: it, checksum/config: b}}}`), `w-0 replace pod.annotations["checksum/config"]`)
}
