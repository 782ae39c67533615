package image

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	whiteoutPrefix = ".wh."
	opaqueMarker   = ".wh..wh..opq"
	// maxLinksFollowed is as many as Linux follows in one path.
	maxLinksFollowed = 40
	// maxDepth is as many directories as a path of 1024 bytes can name.
	maxDepth = 512
)

// WriteRoot writes the root that an image from a packed store makes, as one archive. Any tar program can
// extract it safely: each name is relative, occurs once, and has only real directories above it. Devices
// and extended attributes are left out, and owners are numbers only.
func (img Image) WriteRoot(w io.Writer) error {
	root := impliedDir()
	for i, layer := range img.Layers {
		if err := root.applyLayer(layer); err != nil {
			return fmt.Errorf("layer %d of %d: %w", i+1, len(img.Layers), err)
		}
	}

	// Directories go first and links last, so that content can follow in the order in which it is stored.
	var dirs, links []*tar.Header
	files := map[origin]*tar.Header{}
	root.walk(".", func(name string, n *inode) {
		header := new(n.header)
		header.Name = name
		switch first := files[n.origin]; {
		case header.Typeflag == tar.TypeDir:
			header.Name += "/"
			dirs = append(dirs, header)
		case header.Typeflag != tar.TypeReg:
			links = append(links, header)
		case first != nil:
			header.Typeflag, header.Linkname, header.Size = tar.TypeLink, first.Name, 0
			links = append(links, header)
		default:
			files[n.origin] = header
		}
	})

	archive := tar.NewWriter(w)
	if err := writeHeaders(archive, dirs); err != nil {
		return err
	}
	for _, layer := range img.Layers {
		if err := copyFiles(archive, layer, files); err != nil {
			return err
		}
	}
	if err := writeHeaders(archive, links); err != nil {
		return err
	}
	return archive.Close()
}

func writeHeaders(archive *tar.Writer, headers []*tar.Header) error {
	for _, header := range headers {
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
	}
	return nil
}

func copyFiles(archive *tar.Writer, layer string, files map[origin]*tar.Header) error {
	at := origin{layer: layer}
	return eachEntry(layer, func(_ *tar.Header, content io.Reader) error {
		header := files[at]
		if at.entry++; header == nil {
			return nil
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		_, err := io.Copy(archive, content)
		return err
	})
}

// inode is something in the root. Hard links share one.
type inode struct {
	header tar.Header
	origin origin
	// children is nil unless it is a directory.
	children map[string]*inode
}

// origin is the entry that holds a file's content.
type origin struct {
	layer string
	entry int
}

func impliedDir() *inode {
	return &inode{header: tar.Header{Typeflag: tar.TypeDir, Mode: 0o755}, children: map[string]*inode{}}
}

func (n *inode) walk(name string, visit func(string, *inode)) {
	visit(name, n)
	for _, child := range slices.Sorted(maps.Keys(n.children)) {
		n.children[child].walk(path.Join(name, child), visit)
	}
}

// applyLayer takes the whiteouts first: wherever they stand, they hide only what the layers below have.
func (n *inode) applyLayer(layer string) error {
	err := eachEntry(layer, func(header *tar.Header, _ io.Reader) error {
		n.whiteOut(splitName(header.Name))
		return nil
	})
	if err != nil {
		return err
	}
	at := origin{layer: layer}
	return eachEntry(layer, func(header *tar.Header, _ io.Reader) error {
		if err := n.add(header, at); err != nil {
			return fmt.Errorf("entry %q: %w", header.Name, err)
		}
		at.entry++
		return nil
	})
}

// splitName gives an empty base for the root itself.
func splitName(name string) (dir, base string) { return path.Split(path.Join("/", name)) }

// whiteOut follows no link, since the layer may be replacing one with a directory.
func (n *inode) whiteOut(dir, base string) {
	hidden, isWhiteout := strings.CutPrefix(base, whiteoutPrefix)
	if !isWhiteout {
		return
	}
	for _, name := range elements(dir) {
		if n = n.children[name]; n == nil {
			return
		}
	}
	if base == opaqueMarker {
		clear(n.children)
	}
	delete(n.children, hidden)
}

func (n *inode) add(from *tar.Header, at origin) error {
	dir, base := splitName(from.Name)
	if from.Typeflag == tar.TypeXGlobalHeader || strings.Contains(dir+base, "/"+whiteoutPrefix) {
		return nil
	}
	added := &inode{origin: at, header: tar.Header{Typeflag: from.Typeflag, Mode: from.Mode & 0o7777, Uid: from.Uid, Gid: from.Gid, ModTime: from.ModTime}}
	if base == "" {
		if from.Typeflag != tar.TypeDir {
			return errors.New("the root must be a directory")
		}
		n.header = added.header
		return nil
	}
	parent, err := n.makeDir(dir)
	if err != nil {
		return err
	}
	switch from.Typeflag {
	case tar.TypeDir:
		added.children = map[string]*inode{}
		if old := parent.children[base]; old != nil && old.children != nil {
			added.children = old.children
		}
	case tar.TypeReg, tar.TypeGNUSparse:
		added.header.Typeflag, added.header.Size = tar.TypeReg, from.Size
	case tar.TypeSymlink:
		added.header.Linkname = from.Linkname
	case tar.TypeLink:
		if added, err = n.linkTarget(from.Linkname); err != nil {
			return err
		}
	case tar.TypeFifo:
	case tar.TypeChar, tar.TypeBlock:
		delete(parent.children, base)
		return nil
	default:
		return fmt.Errorf("it has the unknown type %q", from.Typeflag)
	}
	parent.children[base] = added
	return nil
}

func (n *inode) linkTarget(name string) (*inode, error) {
	dir, base := splitName(name)
	parent, err := n.makeDir(dir)
	if err != nil {
		return nil, err
	}
	if target := parent.children[base]; target != nil && target.children == nil {
		return target, nil
	}
	return nil, fmt.Errorf("it is a hard link to %q, which is no file", name)
}

// makeDir finds or makes a directory, and resolves links on the way as if n were the root of the filesystem.
func (n *inode) makeDir(dir string) (*inode, error) {
	trail, hops := []*inode{n}, 0
	for rest := elements(dir); len(rest) > 0; {
		here, name := trail[len(trail)-1], rest[0]
		rest = rest[1:]
		switch next := here.children[name]; {
		case name == ".":
		case name == "..":
			trail = trail[:max(len(trail)-1, 1)]
		case len(trail) > maxDepth:
			return nil, fmt.Errorf("it is more than %d directories deep", maxDepth)
		case next == nil:
			here.children[name] = impliedDir()
			trail = append(trail, here.children[name])
		case next.children != nil:
			trail = append(trail, next)
		case next.header.Typeflag != tar.TypeSymlink:
			return nil, fmt.Errorf("%s is not a directory", name)
		case hops == maxLinksFollowed:
			return nil, errors.New("the links on its way go round in a circle")
		default:
			if hops++; path.IsAbs(next.header.Linkname) {
				trail = trail[:1]
			}
			rest = append(elements(next.header.Linkname), rest...)
		}
	}
	return trail[len(trail)-1], nil
}

func elements(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
}
