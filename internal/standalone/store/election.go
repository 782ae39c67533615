package store

import (
	"context"
	"time"

	"go.etcd.io/etcd/server/v3/etcdserver"
	"go.etcd.io/raft/v3/raftpb"
)

// A lone member has no heartbeats to send, so its clock can tick slowly and let the processor sleep.
const tickMs, electionMs = 500, 2500

// elect spares a start the wait for an election timeout, with the message that a leader hands over with.
// A member ignores it until it has applied its own membership, and once it is a candidate or leads.
func elect(ctx context.Context, server *etcdserver.EtcdServer) {
	self := uint64(server.MemberID())
	for server.Lead() == 0 && server.Process(ctx, &raftpb.Message{Type: raftpb.MsgTimeoutNow.Enum(), From: &self, To: &self}) == nil {
		select {
		case <-ctx.Done():
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
}
