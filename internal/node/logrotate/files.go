package logrotate

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
)

// file is one of a log's files. While it is open, it survives any rotation.
type file struct {
	*os.File
	// info is from when it was opened.
	info fs.FileInfo
}

// files are oldest first.
type files []file

// openFiles returns the files that have content and are newer than seen, if that is among them.
func openFiles(path string, seen fs.FileInfo) (opened files, err error) {
	shifting.Lock()
	defer shifting.Unlock()
	for _, name := range []string{previous(path), path, Next(path)} {
		f, err := os.Open(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			opened.close()
			return nil, err
		}
		switch info, err := f.Stat(); {
		case err == nil && os.SameFile(info, seen):
			opened.close()
			opened = nil
		case err == nil && info.Size() > 0 && !opened.has(info):
			opened = append(opened, file{f, info})
			continue
		}
		_ = f.Close()
	}
	return opened, nil
}

func (all files) has(info fs.FileInfo) bool {
	return slices.ContainsFunc(all, func(f file) bool { return os.SameFile(f.info, info) })
}

func (all files) close() {
	for _, f := range all {
		_ = f.Close()
	}
}

// tail finds the file, and the offset in it, at which the last so many lines begin.
func (all files) tail(lines int64) (index int, offset int64, err error) {
	buffer := make([]byte, bufferSize)
	for i, f := range slices.Backward(all) {
		for end := f.info.Size(); end > 0; end -= bufferSize {
			start := max(end-bufferSize, 0)
			n, err := f.ReadAt(buffer[:end-start], start)
			if err != nil && !errors.Is(err, io.EOF) {
				return 0, 0, err
			}
			for n = bytes.LastIndexByte(buffer[:n], '\n'); n >= 0; n = bytes.LastIndexByte(buffer[:n], '\n') {
				if lines--; lines < 0 {
					return i, start + int64(n) + 1, nil
				}
			}
		}
	}
	return 0, 0, nil
}
