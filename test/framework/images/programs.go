package images

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/podstead/podstead/test/framework/isolate"
)

// Busybox returns an image that runs a shell as root, with more layers on top if given.
func Busybox(t testing.TB, layers ...v1.Layer) v1.Image {
	t.Helper()
	return New(t, v1.Config{Cmd: []string{"sh"}}, append([]v1.Layer{BusyboxLayer(t)}, layers...)...)
}

// BusyboxLayer holds busybox's commands in /bin, a /tmp, and the users root and nobody (65534).
func BusyboxLayer(t testing.TB) v1.Layer {
	t.Helper()
	program := isolate.Need(t, "busybox")
	commands, err := exec.Command(program, "--list").Output()
	check(t, err)
	files := append(libraries(t, program),
		copyOf(t, program, "/bin/busybox"),
		File{Path: "/tmp/", Mode: 0o1777},
		File{Path: "/etc/passwd", Content: "root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n"},
		File{Path: "/etc/group", Content: "root:x:0:\nnogroup:x:65534:\n"},
	)
	for _, command := range strings.Fields(string(commands)) {
		files = append(files, File{Path: "/bin/" + command, Link: "busybox"})
	}
	return Layer(t, files...)
}

// Installed returns a layer with the machine's own files and directory trees at
// their own paths, and every shared library that those files load.
func Installed(t testing.TB, paths ...string) v1.Layer {
	t.Helper()
	return Layer(t, installedFiles(t, paths...)...)
}

func installedFiles(t testing.TB, paths ...string) (files []File) {
	t.Helper()
	loaded := map[string]bool{}
	for _, root := range paths {
		check(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			file := copyOf(t, path, path)
			files = append(files, file)
			if strings.HasPrefix(file.Content, "\x7fELF") {
				for _, library := range libraryPaths(path) {
					if !loaded[library] {
						loaded[library] = true
						files = append(files, copyOf(t, library, library))
					}
				}
			}
			return nil
		}))
	}
	return files
}

func libraries(t testing.TB, program string) (files []File) {
	t.Helper()
	for _, path := range libraryPaths(program) {
		files = append(files, copyOf(t, path, path))
	}
	return files
}

var lddPath = regexp.MustCompile(`(/\S+) \(0x`)

func libraryPaths(program string) (paths []string) {
	// ldd fails on a static program, which loads nothing.
	listing, _ := exec.Command("ldd", program).Output()
	for _, match := range lddPath.FindAllSubmatch(listing, -1) {
		paths = append(paths, string(match[1]))
	}
	return paths
}

// copyOf follows symbolic links, so the copy never depends on a file that was left out.
func copyOf(t testing.TB, source, path string) File {
	t.Helper()
	info, err := os.Stat(source)
	check(t, err)
	content, err := os.ReadFile(source)
	check(t, err)
	return File{Path: path, Content: string(content), Mode: int64(info.Mode().Perm())}
}
