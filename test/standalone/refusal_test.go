package standalone

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podstead/podstead/internal/standalone/snapshot"
	"github.com/podstead/podstead/test/framework/isolate"
)

func TestBadInputIsRefusedBeforeAnythingIsCreated(t *testing.T) {
	t.Parallel()
	u := newUser(t, nobody)
	u.write(t, "broken.yaml", "kind: [")
	for args, words := range map[string][]string{
		"up":                           {"root", "sudo"},
		"up --no-node -f missing.yaml": {"missing.yaml", "does not exist"},
		"up --no-node -f broken.yaml":  {"broken.yaml:1", "not valid YAML"},
		"up --no-node --service-cidr 10.96.0.0/8":   {"--service-cidr", "/12"},
		"up --no-node --service-cidr 10.96.0.1/16":  {"--service-cidr", "10.96.0.0/16"},
		"up --no-node -v 8":                         {"-v", "Secrets"},
		"up --no-node --api-port 70000":             {"--api-port"},
		"up --no-node --certificate-lifetime 1s":    {"--certificate-lifetime", "15s"},
		"up --no-node --etcd-compaction-interval 0": {"--etcd-compaction-interval"},
		"up --no-node --api-names https://db":       {"--api-names"},
		"up --no-node --data-dir /run/not-mine":     {"permission denied", "--data-dir"},
		"up --no-node --data-dir=":                  {"--data-dir"},
		"up --no-node broken.yaml":                  {"broken.yaml"},
		"up --api-address 127.0.0.1":                {"--api-address", "--no-node"},
		"down":                                      {"no Podstead data directory"},
		"image import missing.tar":                  {"missing.tar"},
		"snapshot save saved":                       {"no Podstead data directory"},
		"snapshot save -":                           {"name of a file"},
		"snapshot restore missing":                  {"missing"},
		"snapshot restore broken.yaml":              {"broken.yaml", "not a Podstead snapshot"},
		"snapshot restroe broken.yaml":              {"restroe"},
		"image improt missing.tar":                  {"improt"},
	} {
		u.start(t, strings.Fields(args)...).fails(t, words...)
		if exists(filepath.Dir(u.dir)) {
			t.Fatalf("podstead %s created the data directory", args)
		}
	}
}

func TestMissingProgramIsNamedWithTheFix(t *testing.T) {
	t.Parallel()
	packages := map[string]string{"runc": "runc", "conmon": "conmon", "nft": "nftables"}
	for missing, provider := range packages {
		u := newUser(t, 0)
		for program := range packages {
			if program != missing {
				check(t, os.Symlink(isolate.Need(t, program), filepath.Join(u.home, program)))
			}
		}
		u.env = append(u.env, "PATH="+u.home)
		u.start(t, "up").fails(t, missing, "install", provider)
		if exists(filepath.Dir(u.dir)) {
			t.Errorf("without %s, the data directory was created", missing)
		}
	}
}

func TestDirectoryThatIsNotOursIsLeftUntouched(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, content, refusal, restoreRefusal string }{
		{"thesis.tex", "chapter one", "not a Podstead data directory", "not empty"},
		{"format", "podstead 99\n", "newer Podstead", "newer Podstead"},
	} {
		u := newUser(t, 0)
		u.write(t, filepath.Join(u.dir, c.file), c.content)
		u.startAlone(t).fails(t, c.refusal)
		u.start(t, "down").fails(t, c.refusal)
		u.start(t, "image", "import", u.write(t, "image.tar", "")).fails(t, c.refusal)
		u.start(t, "snapshot", "save", "saved").fails(t, c.refusal)
		check(t, (&snapshot.Snapshot{Release: snapshot.Release{DataDirFormat: 1}}).Write(filepath.Join(u.home, "empty")))
		u.start(t, "snapshot", "restore", "empty").fails(t, c.restoreRefusal)
		if entries, _ := os.ReadDir(u.dir); len(entries) != 1 {
			t.Errorf("beside %s there is now %v", c.file, entries)
		}
	}
}

func TestPortInUseNamesTheFlag(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { check(t, listener.Close()) })
	newUser(t, nobody).startAlone(t, fmt.Sprint("--api-port=", listener.Addr().(*net.TCPAddr).Port)).fails(t, "in use", "--api-port")
}

func TestFileThatTheServerRejectsFailsTheStart(t *testing.T) {
	t.Parallel()
	u := newUser(t, nobody)
	u.write(t, "typo.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: menu}, dtaa: {a: b}}")
	u.startAlone(t, "-f", "typo.yaml").fails(t, "typo.yaml", `unknown field "dtaa"`)
	if exists(u.kubeconfig()) {
		t.Error("a start that failed left a kubeconfig")
	}
}
