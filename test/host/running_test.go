package host

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/test/framework/cluster"
)

var (
	// variable is what differs between two runs of one release: UIDs, IDs, times and counts.
	variable = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}|\b[0-9a-f]{6,}\b|\.\.\d[\d_.]+|\b\d\b`)
	// foreign is what runc, conmon, the kernel or the container decide.
	foreign = regexp.MustCompile(`/(run/runc|rootfs|layer|images|run/pods/[^/]+/shm)/|/(winsz|oom|runc\.log|config\.json)$`)
	// passing is what only a pod that has restarted has, or only one version of cgroups.
	passing = regexp.MustCompile(`container\.json (exit|limits\.)|memo\.epoch|cgroup\.json parents\.|/monitors$|/containers/\*/\*$`)
)

// runningState describes how a standalone keeps its running pods: the names of their files, mounts,
// links, tables and cgroups, and the fields of their records.
func runningState(t *testing.T, s *cluster.Standalone) string {
	lines := sets.New[string]()
	add := func(line string) {
		if line = variable.ReplaceAllString(line, "*"); !passing.MatchString(line) {
			lines.Insert(line)
		}
	}
	data := os.DirFS(s.DataDir)
	check(t, fs.WalkDir(data, "node", func(name string, _ fs.DirEntry, _ error) error {
		if foreign.MatchString(name) {
			return nil
		}
		add("file " + name)
		if path.Ext(name) == ".json" {
			content, _ := fs.ReadFile(data, name) // One that has just gone has no fields.
			addFields(content, "field "+name+" ", add)
		}
		return nil
	}))
	host := cluster.TakeFootprint(t)
	for _, mount := range host["mounts"] {
		if fields := strings.Fields(mount); strings.HasPrefix(fields[1], s.DataDir) {
			add("mount " + strings.TrimPrefix(fields[1], s.DataDir+"/") + " " + fields[2])
		}
	}
	for _, link := range host["links"] {
		if name := path.Base(link); strings.HasPrefix(name, "podstead") || strings.HasPrefix(name, "veth") {
			add("link " + regexp.MustCompile(`[0-9a-f]{6,}$`).ReplaceAllString(name, "*"))
		}
	}
	for _, rule := range host["rules"] {
		if strings.HasPrefix(rule, "table ") && strings.Contains(rule, "podstead") {
			add(strings.TrimSuffix(rule, " {"))
		}
	}
	for _, dir := range host["cgroups"] {
		if _, below, found := strings.Cut(dir, "/podstead-"); found {
			add("cgroup podstead-" + below)
		}
	}
	return strings.Join(sets.List(lines), "\n") + "\n"
}

// addFields names each field of a JSON object, and of those within it, even as strings.
func addFields(text []byte, prefix string, add func(string)) {
	var inner string
	if json.Unmarshal(text, &inner) == nil {
		text = []byte(inner)
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(text, &fields) // Any other value has none.
	for name, value := range fields {
		add(fmt.Sprint(prefix, name))
		addFields(value, prefix+name+".", add)
	}
}
