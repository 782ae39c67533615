package dnsserver

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/miekg/dns"
	"sigs.k8s.io/yaml"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newHandler serves the zone "c." with Services in the namespace "n". Its upstream gives every name an address.
func newHandler(t testing.TB) *handler {
	t.Helper()
	c := catalog{}
	add := func(name, fields string) {
		service := &Service{Namespace: "n", Name: name}
		check(t, yaml.UnmarshalStrict([]byte(fields), service))
		c.put(service)
	}
	add("web", `{clusterIPs: [10.96.0.5], ports: [{name: http, number: 80, protocol: tcp}], endpoints: [{address: 10.244.0.2}, {address: 10.244.0.9}]}`)
	const sql = "ports: [{name: sql, number: 5432, protocol: tcp}]"
	add("db", `{headless: true, endpoints: [{address: 10.244.0.2, hostname: db-0, `+sql+`}, {address: 10.244.0.3, `+sql+`},
		{address: 10.244.0.2, hostname: db-0, `+sql+`}]}`)
	add("peers", `{headless: true, endpoints: [{address: 10.244.0.5, hostname: p}, {address: 10.244.0.2}, {address: "2001:db8::1"}]}`)
	add("empty", `{headless: true}`)
	add("away", `{externalName: db.test}`)
	add("near", `{externalName: web.n.svc.c.}`)
	add("broken", `{externalName: gone.n.svc.c}`)
	add("circle", `{externalName: circle.n.svc.c}`)
	add("long", `{externalName: `+strings.Repeat("x", 64)+`.test}`)
	var many []string
	for i := range 200 {
		many = append(many, fmt.Sprintf("{address: 10.244.1.%d}", i))
	}
	add("many", "{headless: true, endpoints: ["+strings.Join(many, ",")+"]}")

	pods := netip.MustParsePrefix("10.244.0.0/22")
	return &handler{
		zone:    &zone{catalog: c, domain: "c.", self: netip.MustParseAddr("10.96.0.10"), ranges: []netip.Prefix{pods, netip.MustParsePrefix("10.96.0.0/16")}},
		clients: pods,
		forward: func(query *dns.Msg, _ string) *dns.Msg {
			reply := new(dns.Msg).SetReply(query)
			reply.Answer = []dns.RR{addressRecord(query.Question[0].Name, netip.MustParseAddr("192.0.2.1"))}
			return reply
		},
	}
}

// recorder is a client's end of an exchange.
type recorder struct {
	dns.ResponseWriter
	from net.Addr
	wire []byte
}

func (r *recorder) RemoteAddr() net.Addr { return r.from }

func (r *recorder) Write(wire []byte) (int, error) {
	r.wire = wire
	return len(wire), nil
}

func (r *recorder) WriteMsg(m *dns.Msg) (err error) {
	r.wire, err = m.Pack()
	return err
}

var podOverUDP = &net.UDPAddr{IP: net.IPv4(10, 244, 0, 2)}

func exchange(t *testing.T, h *handler, from net.Addr, query *dns.Msg) (reply *dns.Msg, size int) {
	t.Helper()
	w := &recorder{from: from}
	h.ServeDNS(w, query)
	reply = new(dns.Msg)
	check(t, reply.Unpack(w.wire))
	return reply, len(w.wire)
}

func TestAnswers(t *testing.T) {
	h := newHandler(t)
	const noName, noData, forwarded = "NXDOMAIN; SOA", "SOA", "A 192.0.2.1"
	for question, want := range map[string]string{
		"A web.n.svc.c":              "A 10.96.0.5",
		"A WeB.N.sVc.C":              "A 10.96.0.5",
		"AAAA web.n.svc.c":           noData,
		"A web.other.svc.c":          noName,
		"A web.n.svc.c.n.svc.c":      noName,
		"A *.n.svc.c":                noName,
		"SRV _http._tcp.web.n.svc.c": "SRV 0 100 80 web.n.svc.c.",
		"SRV _http._udp.web.n.svc.c": noName,
		"A _http._tcp.web.n.svc.c":   noData,
		"SRV _tcp.web.n.svc.c":       noData,
		"SRV web.n.svc.c":            "SRV 0 100 80 web.n.svc.c.",
		"A 10-244-0-9.web.n.svc.c":   "A 10.244.0.9",

		"A db.n.svc.c":             "A 10.244.0.2; A 10.244.0.3",
		"A db-0.db.n.svc.c":        "A 10.244.0.2",
		"A 10-244-0-3.db.n.svc.c":  "A 10.244.0.3",
		"A db-2.db.n.svc.c":        noName,
		"SRV _sql._tcp.db.n.svc.c": "SRV 0 100 5432 10-244-0-3.db.n.svc.c.; SRV 0 100 5432 db-0.db.n.svc.c.",
		"A p.peers.n.svc.c":        "A 10.244.0.5",
		"AAAA peers.n.svc.c":       "AAAA 2001:db8::1",
		"A empty.n.svc.c":          noName,

		"A away.n.svc.c":     forwarded + "; CNAME db.test.",
		"CNAME away.n.svc.c": "CNAME db.test.",
		"A near.n.svc.c":     "A 10.96.0.5; CNAME web.n.svc.c.",
		"A broken.n.svc.c":   "NXDOMAIN; CNAME gone.n.svc.c.; SOA",
		"A circle.n.svc.c":   "SERVFAIL",
		"A long.n.svc.c":     "SERVFAIL",

		"A 10-244-0-7.n.pod.c":   "A 10.244.0.7",
		"A 10-244-0-256.n.pod.c": noName,
		"A n.pod.c":              noData,
		"A n.svc.c":              noData,
		"A other.svc.c":          noName,
		"A svc.c":                noData,
		"A other.c":              noName,
		"TXT dns-version.c":      `TXT "1.1.0"`,
		"NS c":                   "NS ns.dns.c.",
		"A ns.dns.c":             "A 10.96.0.10",
		"AXFR c":                 "REFUSED",

		"PTR 5.0.96.10.in-addr.arpa":  "PTR web.n.svc.c.",
		"PTR 2.0.244.10.in-addr.arpa": "PTR db-0.db.n.svc.c.",
		"PTR 3.0.244.10.in-addr.arpa": "PTR 10-244-0-3.db.n.svc.c.",
		"PTR 4.0.244.10.in-addr.arpa": noName,
		"PTR 9.0.244.10.in-addr.arpa": noName,
		"PTR 6.0.96.10.in-addr.arpa":  noName,
		"PTR 1.2.0.192.in-addr.arpa":  forwarded,
		"A web.n.svc.abc":             forwarded,
		"A ":                          forwarded,
	} {
		kind, name, _ := strings.Cut(question, " ")
		reply, _ := exchange(t, h, podOverUDP, new(dns.Msg).SetQuestion(name+".", dns.StringToType[kind]))
		var got []string
		for _, record := range reply.Answer {
			got = append(got, dns.Type(record.Header().Rrtype).String()+" "+strings.TrimPrefix(record.String(), record.Header().String()))
		}
		slices.Sort(got)
		if reply.Rcode != dns.RcodeSuccess {
			got = slices.Insert(got, 0, dns.RcodeToString[reply.Rcode])
		}
		for _, record := range reply.Ns {
			if soa, ok := record.(*dns.SOA); ok && soa.Minttl == 5 && soa.Hdr.Ttl == 5 {
				got = append(got, "SOA")
			}
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%s: got %q, want %q", question, got, want)
		}
		if len(reply.Answer) > 0 && (reply.Answer[0].Header().Name != name+"." || reply.Authoritative == (want == forwarded)) {
			t.Errorf("%s: the owner or the authority is wrong:\n%s", question, reply)
		}
	}
}

func TestALongAnswerIsCutToWhatTheClientTakes(t *testing.T) {
	h := newHandler(t)
	for offered, limit := range map[uint16]int{0: 512, 100: 512, 800: 800, 4096: udpSize} {
		query := new(dns.Msg).SetQuestion("many.n.svc.c.", dns.TypeA)
		if offered > 0 {
			query.SetEdns0(offered, false)
		}
		if reply, size := exchange(t, h, podOverUDP, query); !reply.Truncated || size > limit || size < limit-32 || (reply.IsEdns0() != nil) != (offered > 0) {
			t.Errorf("offering %d bytes got %d, truncated %t, options %v", offered, size, reply.Truncated, reply.IsEdns0())
		}
		if reply, _ := exchange(t, h, &net.TCPAddr{IP: podOverUDP.IP}, query); reply.Truncated || len(reply.Answer) != 200 {
			t.Errorf("TCP got %d records, truncated %t", len(reply.Answer), reply.Truncated)
		}
	}
}

func TestAQueryThatCannotBeServedGetsAnError(t *testing.T) {
	h := newHandler(t)
	h.forward = func(*dns.Msg, string) *dns.Msg { return nil }
	for name, c := range map[string]struct {
		spoil func(*dns.Msg)
		want  int
	}{
		"no question":       {func(m *dns.Msg) { m.Question = nil }, dns.RcodeFormatError},
		"a notification":    {func(m *dns.Msg) { m.Opcode = dns.OpcodeNotify }, dns.RcodeNotImplemented},
		"another class":     {func(m *dns.Msg) { m.Question[0].Qclass = dns.ClassCHAOS }, dns.RcodeRefused},
		"a later EDNS":      {func(m *dns.Msg) { m.SetEdns0(512, false).IsEdns0().SetVersion(1) }, dns.RcodeBadVers},
		"a silent upstream": {func(m *dns.Msg) { m.Question[0].Name = "db.test." }, dns.RcodeServerFailure},
	} {
		query := new(dns.Msg).SetQuestion("web.n.svc.c.", dns.TypeA)
		c.spoil(query)
		if reply, _ := exchange(t, h, podOverUDP, query); reply.Rcode != c.want || len(reply.Answer) > 0 {
			t.Errorf("%s: got\n%s", name, reply)
		}
	}
}

func TestForwardingPassesOverResolversThatFail(t *testing.T) {
	asked := make(chan string, 10)
	resolver := func(name string, reply func(dns.ResponseWriter, *dns.Msg)) netip.AddrPort {
		packets, err := net.ListenPacket("udp4", "127.0.0.1:0")
		check(t, err)
		t.Cleanup(func() { _ = packets.Close() })
		go func() {
			_ = dns.ActivateAndServe(nil, packets, dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
				asked <- name
				reply(w, query)
			}))
		}()
		return netip.MustParseAddrPort(packets.LocalAddr().String())
	}
	with := func(code int) func(dns.ResponseWriter, *dns.Msg) {
		return func(w dns.ResponseWriter, query *dns.Msg) { _ = w.WriteMsg(failure(query, code)) }
	}
	var mended atomic.Bool
	resolvers := []netip.AddrPort{
		resolver("garbled", func(w dns.ResponseWriter, query *dns.Msg) {
			if mended.Load() {
				with(dns.RcodeNameError)(w, query)
			} else {
				_, _ = w.Write([]byte("?"))
			}
		}),
		resolver("refusing", with(dns.RcodeRefused)),
		resolver("good", with(dns.RcodeNameError)),
	}
	f := newForwarder(func() []netip.AddrPort { return resolvers })
	now := time.Now()
	f.now = func() time.Time { return now }
	all := []string{"garbled", "refusing", "good"}
	for i, step := range []struct {
		after  time.Duration
		mended bool
		want   []string
	}{
		{0, false, all}, {0, false, all[1:]},
		{2 * demotion, false, all}, {0, true, all[1:]},
		{2 * demotion, true, all[:1]}, {0, true, all[:1]},
	} {
		now = now.Add(step.after)
		mended.Store(step.mended)
		if reply := f.forward(new(dns.Msg).SetQuestion("db.test.", dns.TypeA), "udp"); reply == nil || reply.Rcode != dns.RcodeNameError {
			t.Fatalf("got %v", reply)
		}
		var got []string
		for len(asked) > 0 {
			got = append(got, <-asked)
		}
		if diff := cmp.Diff(step.want, got); diff != "" {
			t.Errorf("resolvers asked for query %d (-want +got):\n%s", i, diff)
		}
	}
}

func TestTheServerIsNeverItsOwnResolver(t *testing.T) {
	path := filepath.Join(t.TempDir(), "resolv.conf")
	check(t, os.WriteFile(path, []byte("# ours\r\nnameserver 10.96.0.10\r\nnameserver 127.0.0.53\r\nnameserver fe80::1%eth0"), 0o600))
	resolvers, err := ResolversIn(path, netip.MustParseAddr("10.96.0.10"))
	check(t, err)
	if got := fmt.Sprint(resolvers); got != "[127.0.0.53:53 [fe80::1%eth0]:53]" {
		t.Errorf("got %s", got)
	}
}
