package store

import (
	"encoding/binary"
	"errors"
	"io"
	"os"

	"go.etcd.io/etcd/client/pkg/v3/fileutil"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.etcd.io/etcd/server/v3/storage/wal/walpb"
	"google.golang.org/protobuf/encoding/protowire"
)

// paddingHeaderBytes is the most that comes before the zeros of a padding record.
const paddingHeaderBytes = 32

// padSegment fills the last segment of a stopped etcd, so that its first write starts the next.
// A starting etcd frees what is unused of that segment and allocates it again. On a full disk
// another process may take it in between, and etcd would end.
func padSegment(file *os.File) error {
	from, crc, err := readSegment(file)
	if err != nil {
		return err
	}
	to := from
	if from < segmentBytes || from%blockBytes == 0 || from%blockBytes > blockBytes*3/4 {
		to = max(segmentBytes, roundUp(from+paddingHeaderBytes, blockBytes)+frameBytes)
	}
	// A write that a crash cut short may follow. It was never acknowledged. Until the header is
	// written, the zeros end the log where it ended before.
	if err := writeZeros(file, from, to); err != nil {
		return err
	}
	if err := errors.Join(file.Truncate(to), file.Sync()); err != nil || to == from {
		return err
	}
	if _, err := file.WriteAt(paddingHeader(to-from, crc), from); err != nil {
		return err
	}
	return file.Sync()
}

// readSegment returns where the whole records end, and their checksum.
func readSegment(file *os.File) (end int64, crc uint32, err error) {
	decoder := wal.NewDecoder(fileutil.NewFileReader(file))
	for {
		var record walpb.Record
		switch err := decoder.Decode(&record); {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return decoder.LastOffset(), crc, nil
		case err != nil:
			return 0, 0, err
		case record.GetType() == wal.CrcType:
			decoder.UpdateCRC(record.GetCrc())
		}
		crc = decoder.LastCRC()
	}
}

// paddingHeader begins a record of size bytes that only repeats the checksum. etcd ignores the data of such a record.
func paddingHeader(size int64, crc uint32) []byte {
	const typeField, crcField, dataField = 1, 2, 3
	header := binary.LittleEndian.AppendUint64(nil, uint64(size-frameBytes))
	header = protowire.AppendVarint(protowire.AppendTag(header, typeField, protowire.VarintType), uint64(wal.CrcType))
	header = protowire.AppendVarint(protowire.AppendTag(header, crcField, protowire.VarintType), uint64(crc))
	header = protowire.AppendTag(header, dataField, protowire.BytesType)
	// The data's length is a varint of four bytes, needed or not, so that any size can be met.
	n := size - int64(len(header)) - 4
	return append(header, byte(n)|0x80, byte(n>>7)|0x80, byte(n>>14)|0x80, byte(n>>21))
}
