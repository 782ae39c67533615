package store

import (
	"context"
	"time"
	_ "unsafe" // for go:linkname

	"go.etcd.io/etcd/server/v3/etcdserver"
	"go.etcd.io/raft/v3"
	"go.etcd.io/raft/v3/raftpb"
)

// A lone member has no heartbeats to send, so its clock can tick slowly and let the processor sleep.
const tickMs, electionMs = 500, 2500

// The server's own AppliedIndex runs ahead of raft's.
//
//go:linkname raftStatus go.etcd.io/etcd/server/v3/etcdserver.(*EtcdServer).raftStatus
func raftStatus(*etcdserver.EtcdServer) raft.Status

// elect spares a start the wait for an election timeout, with the message that a leader hands over with.
// A member ignores it until it has applied its own membership, and once it is a candidate or leads.
func elect(ctx context.Context, server *etcdserver.EtcdServer) {
	self := uint64(server.MemberID())
	for server.Lead() == 0 {
		// Raft reads the entries that it has yet to count as applied, and panics if etcd has just dropped them.
		if status := raftStatus(server); status.Applied >= status.GetCommit() {
			if server.Process(ctx, &raftpb.Message{Type: raftpb.MsgTimeoutNow.Enum(), From: &self, To: &self}) != nil {
				return
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
}
