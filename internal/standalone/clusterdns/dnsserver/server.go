// Package dnsserver answers for Services and their pods as "Kubernetes DNS-Based Service Discovery"
// specifies, and passes other names on to the host's resolvers. It runs as a process that outlives `up`.
//
// It must import nothing of Kubernetes, nor net/http: see init.
package dnsserver

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/miekg/dns"
	"golang.org/x/net/netutil"
)

const (
	maxConnections = 512
	// connectionGrace is how long a server that has been replaced goes on serving its open connections.
	connectionGrace = 5 * time.Second
	// StopLimit adds the time that the last forwarded query may take.
	StopLimit = connectionGrace + 3*upstreamTimeout
)

// Settings are what a server needs besides Services.
type Settings struct {
	Domain string
	// Address is what pods ask.
	Address netip.Addr
	// Only clients in PodCIDR are served.
	PodCIDR, ServiceCIDR netip.Prefix
	// ResolvConf lists the resolvers for other names. It is read for each query, as the C library does.
	ResolvConf string
}

// An Update takes effect as a whole.
type Update struct {
	// Settings, if set, mean that Services holds every Service. A server's first update has them.
	Settings *Settings  `json:",omitempty"`
	Services []*Service `json:",omitempty"`
	Deleted  []Key      `json:",omitempty"`
	// Resolvers are those now in ResolvConf, for a server that lacks the right to read it.
	Resolvers []netip.AddrPort `json:",omitempty"`
}

// A Server answers from the updates that it has been given, however old they are.
type Server struct {
	handler   atomic.Pointer[handler]
	resolvers atomic.Pointer[[]netip.AddrPort]
}

// New returns a server, given a first update. There is none without a whole zone, since it would deny names that exist.
func New(first Update) (*Server, error) {
	if first.Settings == nil {
		return nil, errors.New("the first update lacks the zone")
	}
	s := new(Server)
	s.Apply(first)
	return s, nil
}

// Apply changes the answers.
func (s *Server) Apply(update Update) {
	s.resolvers.Store(&update.Resolvers)
	h := s.handler.Load()
	if update.Settings != nil {
		h = s.newHandler(*update.Settings)
		defer s.handler.Store(h)
	}
	h.zone.mu.Lock()
	defer h.zone.mu.Unlock()
	for _, service := range update.Services {
		h.zone.put(service)
	}
	for _, key := range update.Deleted {
		h.zone.remove(key)
	}
}

func (s *Server) newHandler(settings Settings) *handler {
	resolvers := func() []netip.AddrPort {
		resolvers, err := ResolversIn(settings.ResolvConf, settings.Address)
		if errors.Is(err, fs.ErrPermission) {
			return *s.resolvers.Load()
		}
		return resolvers
	}
	return &handler{
		zone: &zone{
			catalog: catalog{}, domain: dns.CanonicalName(settings.Domain),
			self: settings.Address, ranges: []netip.Prefix{settings.PodCIDR, settings.ServiceCIDR},
		},
		clients: settings.PodCIDR,
		forward: newForwarder(resolvers).forward,
	}
}

// Serve answers until ctx ends, and closes the sockets. It finishes each query that it has taken from them,
// so none is lost if another process has them too.
func (s *Server) Serve(ctx context.Context, packets net.PacketConn, streams net.Listener) error {
	handler := dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) { s.handler.Load().ServeDNS(w, query) })
	// The timeout only wakes the reader.
	udp := &dns.Server{Handler: handler, PacketConn: packets, UDPSize: udpSize, ReadTimeout: time.Hour}
	tcp := &dns.Server{Handler: handler, Listener: netutil.LimitListener(streams, maxConnections)}
	udpEnded, tcpEnded := start(udp), start(tcp)
	select {
	case err := <-udpEnded:
		return err
	case err := <-tcpEnded:
		return err
	case <-ctx.Done():
	}
	// Shutdown would cut off a connection whose query is still on its way.
	_ = tcp.Listener.Close()
	defer time.AfterFunc(connectionGrace, func() { _ = tcp.Shutdown() }).Stop()
	// A client that does not read its answers would keep the server for ever.
	limit, cancel := context.WithTimeout(context.WithoutCancel(ctx), StopLimit)
	defer cancel()
	err := udp.ShutdownContext(limit)
	select {
	case <-tcpEnded:
	case <-limit.Done():
	}
	return err
}

// start returns once Shutdown would work.
func start(server *dns.Server) <-chan error {
	started, notify := context.WithCancel(context.Background())
	server.NotifyStartedFunc = notify
	ended := make(chan error, 1)
	go func() {
		defer notify()
		ended <- server.ActivateAndServe()
	}()
	<-started.Done()
	return ended
}
