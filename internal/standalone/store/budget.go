package store

import (
	"bytes"
	"slices"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/protobuf/proto"
)

const (
	// Ordinary writes stop when less than ordinaryRoom of the database's allocation is unused, or less
	// than ordinaryHeadroom lies beyond its last page: the free pages within may be too scattered to use.
	ordinaryRoom     = 20 << 20
	ordinaryHeadroom = 14 << 20
	// essentialHeadroom is never spent on purpose. A commit copies the pages that it changes, and a
	// small write may share a page with the largest objects.
	essentialHeadroom = 6 << 20
	// logMargin ends each segment, for what etcd logs unasked, such as the expiry of events.
	logMargin = 128 << 10
	// logReserve comes before that, for essential writes when no new segment can be started.
	logReserve = 2 << 20
	// entryOverhead and pageOverhead are the most that a write takes beyond its own size.
	entryOverhead = 512
	pageOverhead  = 8 << 10
	// smallUpdate is the largest update that is essential.
	smallUpdate = 64 << 10
)

var (
	// A start may have to write these.
	essentialKinds = []string{
		"leases/", "masterleases/", "ranges/", "storageclasses/", "clusterroles/", "clusterrolebindings/",
		"apiextensions.k8s.io/", "apiregistration.k8s.io/", "flowschemas/", "prioritylevelconfigurations/", "priorityclasses/",
	}
	// No change to these is needed to free space.
	bulkKinds = []string{"events/", "configmaps/", "secrets/"}
)

// A write is a request that goes into etcd's log.
type write struct {
	size int64
	// essential writes keep the cluster running, or may be a step in deleting something.
	essential bool
}

func (w write) logBytes() int64 { return w.size + entryOverhead }

// pageBytes allows for half-empty pages, and their copies.
func (w write) pageBytes() int64 { return 4*w.size + pageOverhead }

// asWrite returns false for a request that only reads.
func asWrite(request proto.Message) (write, bool) {
	essential := true
	switch r := request.(type) {
	case *pb.PutRequest:
		essential = isEssential(r, false)
	case *pb.TxnRequest:
		update := slices.ContainsFunc(r.Compare, func(c *pb.Compare) bool { return c.GetModRevision() > 0 })
		for _, op := range slices.Concat(r.Success, r.Failure) {
			if put := op.GetRequestPut(); put != nil && !isEssential(put, update) {
				essential = false
			}
		}
	case *pb.DeleteRangeRequest, *pb.CompactionRequest, *pb.LeaseGrantRequest, *pb.LeaseRevokeRequest:
	default:
		return write{}, false
	}
	return write{size: int64(proto.Size(request)), essential: essential}, true
}

func isEssential(put *pb.PutRequest, update bool) bool {
	name := bytes.TrimPrefix(put.Key, []byte(objectKeys))
	isOf := func(kind string) bool { return bytes.HasPrefix(name, []byte(kind)) }
	return slices.ContainsFunc(essentialKinds, isOf) || string(put.Key) == "compact_rev_key" ||
		update && len(put.Value) <= smallUpdate && !slices.ContainsFunc(bulkKinds, isOf)
}

// usage is the state of the store's files while no write is under way.
type usage struct {
	// logOffset is where the last segment's records end.
	logOffset int64
	// The database's pages end at size, and the space allocated to it at allocated.
	inUse, size, allocated int64
}

// A budget is how many bytes can be written into space that the store already has.
type budget struct {
	log, essential, ordinary int64
	// lastSegment means that no other can be started.
	lastSegment bool
}

func (u usage) budget() budget {
	headroom := u.allocated - u.size
	return budget{
		log:       segmentBytes - logMargin - u.logOffset,
		essential: headroom - essentialHeadroom,
		ordinary:  min(headroom-ordinaryHeadroom, u.allocated-u.inUse-ordinaryRoom),
	}
}

func (b budget) logCovers(w write) bool {
	return w.logBytes() <= b.log-logReserve || b.lastSegment && w.essential && w.logBytes() <= b.log
}

// needsSegment looks ahead by what may be logged before w is, so that a disk with room never refuses it.
func (b budget) needsSegment(w write) bool {
	return w.logBytes()+logMargin > b.log-logReserve
}

func (b budget) covers(w write) bool {
	return b.logCovers(w) && (w.pageBytes() <= b.ordinary || w.essential && w.pageBytes() <= b.essential)
}

// canCompact reports whether there is room for the pages that a compaction copies.
func (b budget) canCompact() bool { return b.essential > -essentialHeadroom/2 }

func (b budget) after(w write) budget {
	b.log -= w.logBytes()
	b.essential -= w.pageBytes()
	b.ordinary -= w.pageBytes()
	return b
}
