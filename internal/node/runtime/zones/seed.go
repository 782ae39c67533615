package zones

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	securejoin "github.com/cyphar/filepath-securejoin"

	"github.com/podstead/podstead/internal/node/runtime/launch"
	"github.com/podstead/podstead/internal/node/runtime/zones/helper"
)

// seed writes the tar that a zone is installed from. The brand unpacks it as root in the
// global zone, so no name in it leads through a link or out of the root. What it learns of the
// image on the way spares the runtime from ever looking into a zone's root, where a pod can write.
type seed struct {
	out     *tar.Writer
	entries map[string]*tar.Header
	// accounts holds the files that might be, or be linked from, /etc/passwd and /etc/group.
	accounts map[string][]byte
}

func newSeed(out io.Writer) (*seed, error) {
	s := &seed{out: tar.NewWriter(out), entries: map[string]*tar.Header{}, accounts: map[string][]byte{}}
	// The brand knows a tar by its first header, so that is a plain one.
	return s, s.add("/", &tar.Header{Typeflag: tar.TypeDir, Mode: 0o755}, nil)
}

// Lstat and Readlink implement securejoin.VFS.
func (s *seed) Lstat(name string) (fs.FileInfo, error) {
	if header := s.entries[path.Clean(name)]; header != nil {
		return header.FileInfo(), nil
	}
	return nil, fs.ErrNotExist
}

func (s *seed) Readlink(name string) (string, error) {
	return s.entries[path.Clean(name)].Linkname, nil
}

func (s *seed) resolve(name string) (string, error) { return securejoin.SecureJoinVFS("/", name, s) }

// locate is resolve, but for a link in the last place.
func (s *seed) locate(name string) (string, error) {
	dir, base := path.Split(path.Join("/", name))
	dir, err := s.resolve(dir)
	return path.Join(dir, base), err
}

func (s *seed) add(name string, from *tar.Header, content io.Reader) error {
	if parent := path.Dir(name); s.entries[parent] == nil && name != "/" {
		if err := s.add(parent, &tar.Header{Typeflag: tar.TypeDir, Mode: 0o755}, nil); err != nil {
			return err
		}
	}
	if old := s.entries[name]; old != nil && (old.Typeflag != tar.TypeDir || from.Typeflag != tar.TypeDir) {
		return fmt.Errorf("%s is in the flattened image twice", name)
	}
	// The owners' names are left out: tar would look them up in the global zone.
	header := &tar.Header{
		Typeflag: from.Typeflag, Name: "." + name, Linkname: from.Linkname, Size: from.Size,
		Mode: from.Mode & 0o7777, Uid: from.Uid, Gid: from.Gid, ModTime: from.ModTime.Truncate(time.Second),
	}
	s.entries[name] = header
	if err := s.out.WriteHeader(header); err != nil || content == nil {
		return err
	}
	if base := path.Base(name); (base == "passwd" || base == "group") && from.Size <= launch.MaxAccountFile && len(s.accounts) < 32 {
		data, err := io.ReadAll(content)
		if err == nil {
			s.accounts[name] = data
			_, err = s.out.Write(data)
		}
		return err
	}
	_, err := io.Copy(s.out, content)
	return err
}

// addImage copies the image without its devices, and without what the zone provides.
func (s *seed) addImage(archive func(io.Writer) error) error {
	reader, writer := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := archive(writer)
		writer.CloseWithError(err)
		written <- err
	}()
	err := s.copyEntries(tar.NewReader(reader))
	if err == nil {
		_, err = io.Copy(io.Discard, reader)
	}
	reader.CloseWithError(err)
	if failed := <-written; err == nil {
		return failed
	}
	return err
}

func (s *seed) copyEntries(image *tar.Reader) error {
	var hardLinks []*tar.Header
	for {
		header, err := image.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		switch header.Typeflag {
		case tar.TypeLink:
			// A flattened image may hold a link before the file that it names.
			hardLinks = append(hardLinks, header)
		case tar.TypeReg, tar.TypeDir, tar.TypeSymlink, tar.TypeFifo:
			if err := s.copyEntry(header, image); err != nil {
				return err
			}
		}
	}
	for _, link := range hardLinks {
		target, err := s.locate(link.Linkname)
		if err != nil || s.entries[target] == nil {
			return fmt.Errorf("%s is a hard link to %s, which the image lacks", link.Name, link.Linkname)
		}
		// A second name for a symbolic link is one too, and later names must be resolved so.
		if to := s.entries[target]; to.Typeflag == tar.TypeSymlink {
			link.Typeflag, link.Linkname = tar.TypeSymlink, to.Linkname
		} else {
			link.Linkname = "." + target
		}
		if err := s.copyEntry(link, nil); err != nil {
			return err
		}
	}
	return nil
}

func (s *seed) copyEntry(header *tar.Header, content io.Reader) error {
	name, err := s.locate(header.Name)
	if err != nil || name == "/" || slices.ContainsFunc(reserved, func(dir string) bool { return within(name, dir) }) {
		return err
	}
	if header.Typeflag != tar.TypeReg {
		header.Size, content = 0, nil
	}
	return s.add(name, header, content)
}

// require reports the programs that the image lacks.
func (s *seed) require(programs ...string) error {
	lacking := slices.DeleteFunc(programs, func(program string) bool {
		name, err := s.resolve(program)
		return err == nil && s.entries[name] != nil
	})
	if len(lacking) > 0 {
		return fmt.Errorf("the image lacks %v: a zone needs an illumos userland", lacking)
	}
	return nil
}

// account returns the content of /etc/passwd or /etc/group, which is empty if the image has none.
func (s *seed) account(name string) ([]byte, error) {
	file, err := s.resolve(name)
	header := s.entries[file]
	if err != nil || header == nil {
		return nil, err
	}
	if header.Typeflag == tar.TypeLink {
		file = path.Join("/", header.Linkname)
	}
	content, kept := s.accounts[file]
	if !kept {
		return nil, fmt.Errorf("the image's %s must be a regular file of at most %d MiB", name, launch.MaxAccountFile>>20)
	}
	return content, nil
}

// addMountPoints returns the table as zoneadm needs it: it follows no link, such as the
// /etc/hosts of illumos, and makes no file to mount on.
func (s *seed) addMountPoints(table []mount, programDir string) ([]mount, error) {
	resolved := slices.Clone(table)
	for i, m := range table {
		var err error
		if outer, nested := enclosing(table, m.Path); nested {
			resolved[i].Path = resolved[slices.Index(table, outer)].Path + m.Path[len(outer.Path):]
		} else if resolved[i].Path, err = s.resolve(m.Path); err != nil {
			return nil, fmt.Errorf("the mount at %s: %w", m.Path, err)
		}
	}
	resolved, err := normalizeMounts(resolved)
	if err != nil {
		return nil, err
	}
	resolved = slices.Insert(resolved, 0, mount{HostPath: programDir, Path: path.Dir(helper.Path), ReadOnly: true})
	for _, m := range resolved {
		if err := s.addMountPoint(resolved, m); err != nil {
			return nil, fmt.Errorf("the mount at %s: %w", m.Path, err)
		}
	}
	return resolved, nil
}

func (s *seed) addMountPoint(table []mount, m mount) error {
	source, err := os.Stat(m.HostPath)
	if err != nil {
		return err
	}
	if outer, nested := enclosing(table, m.Path); nested {
		return makeMountPoint(outer, m.Path, source.IsDir())
	}
	switch there := s.entries[m.Path]; {
	case there == nil && source.IsDir():
		return s.add(m.Path, &tar.Header{Typeflag: tar.TypeDir, Mode: 0o755}, nil)
	case there == nil:
		return s.add(m.Path, &tar.Header{Typeflag: tar.TypeReg, Mode: 0o644}, nil)
	case source.IsDir() != (there.Typeflag == tar.TypeDir):
		return errors.New("a file cannot be mounted on a directory of the image, nor a directory on a file")
	}
	return nil
}

// brandMountPoints are what the brand mounts on when the zone boots, by whether each is a directory.
var brandMountPoints = map[string]bool{
	"/dev": true, "/proc": true, "/system/contract": true, "/system/object": true, "/etc/svc/volatile": true,
	"/etc/mnttab": false, "/etc/dfs/sharetab": false,
}

// finish adds what the brand expects and an image may lack, and ends the tar.
func (s *seed) finish() error {
	for point, isDir := range brandMountPoints {
		header := &tar.Header{Typeflag: tar.TypeReg, Mode: 0o444}
		if isDir {
			header = &tar.Header{Typeflag: tar.TypeDir, Mode: 0o755}
		}
		name, err := s.resolve(point)
		if err == nil && s.entries[name] == nil {
			err = s.add(name, header, nil)
		}
		if err != nil {
			return err
		}
	}
	return s.out.Close()
}
