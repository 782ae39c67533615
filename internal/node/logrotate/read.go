package logrotate

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"time"

	"k8s.io/utils/ptr"
)

const (
	// bufferSize is more than any writer puts in one record.
	bufferSize     = 128 << 10
	followInterval = 50 * time.Millisecond
	// timeFormat has the fixed width that the kubelet gives timestamps.
	timeFormat = "2006-01-02T15:04:05.000000000Z07:00"
)

var errLimitReached = errors.New("the limit is reached")

// ReadOptions are those of `kubectl logs`.
type ReadOptions struct {
	TailLines, LimitBytes *int64
	Since                 time.Time
	Timestamps            bool
	// Terminal drops the carriage return that a terminal puts before a newline, as containerd does.
	Terminal bool
	// Follow, if set, has Read wait for more for as long as it reports true.
	Follow func() bool
}

// Read writes out what a container printed, from the CRI log at path and the files beside it.
func Read(ctx context.Context, path string, options ReadOptions, out io.Writer) error {
	r := &reader{
		ReadOptions: options, in: bufio.NewReaderSize(nil, bufferSize), out: bufio.NewWriterSize(out, 32<<10),
		left: ptr.Deref(options.LimitBytes, math.MaxInt64),
	}
	defer func() { r.files.close() }()
	err := r.read(ctx, path)
	if errors.Is(err, errLimitReached) {
		err = nil
	}
	return errors.Join(err, r.out.Flush())
}

type reader struct {
	ReadOptions
	in  *bufio.Reader
	out *bufio.Writer
	// files are yet to be read, the first from offset.
	files  files
	offset int64
	// left is how many more bytes may be written.
	left    int64
	midLine bool
}

func (r *reader) read(ctx context.Context, path string) (err error) {
	if r.files, err = openFiles(path, nil); err != nil {
		return err
	}
	if r.TailLines != nil {
		var first int
		if first, r.offset, err = r.files.tail(*r.TailLines); err != nil {
			return err
		}
		r.skip(first)
	}
	if r.Follow == nil {
		return r.drain()
	}
	for {
		// This comes first, so that the last pass sees all of a container that has exited.
		more := r.Follow()
		if err := r.addNewFiles(path); err != nil {
			return err
		}
		if err := r.drain(); err != nil || !more {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(followInterval):
		}
	}
}

func (r *reader) skip(count int) {
	r.files[:count].close()
	r.files = r.files[count:]
}

func (r *reader) addNewFiles(path string) error {
	// Run may be idle, and too late for a sudden burst. It reports what fails.
	_, _ = shift(path)
	var seen fs.FileInfo
	if len(r.files) > 0 {
		seen = r.files[len(r.files)-1].info
	}
	newer, err := openFiles(path, seen)
	r.files = append(r.files, newer...)
	return err
}

// drain reads every file to its end, and keeps the last one open.
func (r *reader) drain() error {
	for len(r.files) > 0 {
		if err := r.copyRecords(r.files[0]); err != nil {
			return err
		}
		if len(r.files) == 1 {
			break
		}
		r.skip(1)
		r.offset = 0
	}
	return r.out.Flush()
}

func (r *reader) copyRecords(f file) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if info.Size() < r.offset {
		r.offset = 0 // The writer has emptied it.
	}
	size := info.Size()
	// A read that does not follow ends where the log did when it began.
	if r.Follow == nil && len(r.files) == 1 {
		size = f.info.Size()
	}
	r.in.Reset(io.NewSectionReader(f, r.offset, size-r.offset))
	for {
		record, err := r.in.ReadSlice('\n')
		switch {
		case errors.Is(err, io.EOF):
			return nil // Half a record is read again later.
		case err == nil:
			err = r.print(record)
		case errors.Is(err, bufio.ErrBufferFull):
			err = nil
		}
		if r.offset += int64(len(record)); err != nil {
			return err
		}
	}
}

// print takes "TIME STREAM TAG TEXT\n", and skips anything else, such as what a full disk has cut.
func (r *reader) print(record []byte) error {
	space := []byte(" ")
	// A file that is emptied under its writer gets a hole.
	stamp, rest, _ := bytes.Cut(bytes.TrimLeft(record, "\x00"), space)
	stream, rest, _ := bytes.Cut(rest, space)
	tag, text, whole := bytes.Cut(rest, space)
	var at time.Time
	if !whole || string(stream) != "stdout" && string(stream) != "stderr" {
		return nil
	}
	if valid := at.UnmarshalText(stamp) == nil; !valid || at.Before(r.Since) {
		return nil
	}
	if r.Timestamps && !r.midLine {
		if err := r.write(append(at.AppendFormat(nil, timeFormat), ' ')); err != nil {
			return err
		}
	}
	if r.midLine = string(tag) == "P"; r.midLine {
		text = text[:len(text)-1]
	} else if r.Terminal && bytes.HasSuffix(text, []byte("\r\n")) {
		text = append(text[:len(text)-2], '\n')
	}
	return r.write(text)
}

func (r *reader) write(text []byte) error {
	n, err := r.out.Write(text[:min(int64(len(text)), max(r.left, 0))])
	if r.left -= int64(n); err == nil && r.left <= 0 {
		return errLimitReached
	}
	return err
}
