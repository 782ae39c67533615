package probe

import (
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	kubeprobe "k8s.io/kubernetes/pkg/probe"
	httpprobe "k8s.io/kubernetes/pkg/probe/http"
)

// A chain is a probe, and the answers to its requests in turn. Any further request gets 200.
type chain struct {
	Server  string
	Path    string
	Headers []corev1.HTTPHeader
	Answers []answer
}

type answer struct {
	Code     int
	Location string
}

type received struct {
	Server, Protocol, Target, Host string
	Header                         http.Header
}

type outcome struct {
	Result  kubeprobe.Result
	Message string
	Errored bool
	Sent    []received
}

// A site is servers that share one script. In a path or Location, {NAME} stands for a server's
// address, and {other} for the plain one under another host name.
type site struct {
	servers   map[string]*httptest.Server
	addresses *strings.Replacer

	mu      sync.Mutex
	answers []answer
	sent    []received
}

var serverNames = []string{"plain", "tls", "h2"}

func newSite(t *testing.T) *site {
	s := &site{servers: map[string]*httptest.Server{}}
	var addresses []string
	for _, name := range serverNames {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.serve(name, w, r) }))
		server.Config.ErrorLog, server.EnableHTTP2 = log.New(io.Discard, "", 0), name == "h2"
		if name == "plain" {
			server.Start()
			addresses = append(addresses, "{other}", fmt.Sprint("localhost:", portOf(server.Listener)))
		} else {
			server.StartTLS()
		}
		t.Cleanup(server.Close)
		s.servers[name] = server
		addresses = append(addresses, "{"+name+"}", server.Listener.Addr().String())
	}
	s.addresses = strings.NewReplacer(addresses...)
	return s
}

func (s *site) serve(name string, w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if turn := len(s.sent); turn < len(s.answers) {
		w.Header().Set("Location", s.addresses.Replace(s.answers[turn].Location))
		w.WriteHeader(s.answers[turn].Code)
	}
	s.sent = append(s.sent, received{name, r.Proto, r.RequestURI, r.Host, r.Header})
}

type prober func(*corev1.HTTPGetAction) (kubeprobe.Result, string, error)

func (s *site) play(c chain, probe prober) outcome {
	s.mu.Lock()
	s.answers, s.sent = c.Answers, nil
	s.mu.Unlock()
	action := &corev1.HTTPGetAction{Path: s.addresses.Replace(c.Path), Port: intstr.FromInt32(portOf(s.servers[c.Server].Listener)), HTTPHeaders: c.Headers}
	if c.Server != "plain" {
		action.Scheme = corev1.URISchemeHTTPS
	}
	result, message, err := probe(action)
	s.mu.Lock()
	defer s.mu.Unlock()
	return outcome{result, message, err != nil, s.sent}
}

func ours(t *testing.T) prober {
	return func(action *corev1.HTTPGetAction) (kubeprobe.Result, string, error) {
		return loopback.checkHTTP(t.Context(), action, time.Minute)
	}
}

var kubeletProber = httpprobe.New(false)

func kubelets(action *corev1.HTTPGetAction) (kubeprobe.Result, string, error) {
	request, err := httpprobe.NewRequestForHTTPGetAction(action, loopback.Container, loopback.PodIP, "probe")
	if err != nil {
		return kubeprobe.Unknown, "", err
	}
	return kubeletProber.Probe(request, time.Minute)
}

var (
	// references mean the same to both probers, as a path and as a Location.
	references = []string{
		"", "/", "/ready", "ready", "ready/", "./ready", "../ready", "../../x", ".", "..", "*", "a:b", "/a//b", "/a/./b", "/a/..",
		"/denied/../ready", "/denied/../re ady", "/denied/%2e%2e/ready", "/denied/%2E%2E/ready", "/denied/.%2e/ready", "/%2e/ready",
		"denied/%2e%2e/ready", "/denied/%2e%2e/re%20ady", "/denied/%252e%252e/re ady", "/denied/%2e%2e/[x]", "/a%2Fb", "/a%2f..%2fb",
		"/a%2eb c", "/%2e%2e%2e/a b", "/%2e%2e;x/a b", "/%41 b", "/a b", "/é", "/%C3%A9", "/%00", `/a\b`, `/a\..\b`, "/a%5Cb c", "/a;b=c", "/a+b",
		"/%zz", "/%zz?x=1", "/%", "/%zz/%2e%2e/a b", "?x=1", "/a?", "/a?x=%zz", "/a?x=a b", "/a b?x=/%2e%2e/", "/%2e%2e/a?x=é",
		"#f", "/a#f", "/a b#/%2e%2e/", "/%2e%2e/a#b c", "//{other}/x", "http://{other}/x", "//user:word@{other}/x", "//{plain}/x",
		"http://{plain}", "http://{plain}/a/../b", "http://user:word@{plain}/x", "HTTP://{plain}/x", "https://{tls}/x", "https://{h2}/%2e%2e/x",
		"https://{plain}/x", "ftp://{plain}/x", "http://[::1",
	}
	// disguised are the references that the kubelet decodes into another path.
	disguised = []string{
		"/denied/%2e%2e/re ady", "/denied/%2E%2E/é", "/denied/.%2e/a|b", "/denied/%2e./a^b", `/denied/%2e%2e/a\b`, `/a"b/%2e%2e`, "/%2e/a b",
		"/a%2Fb c", "/denied%2f..%2fre ady", "%2e%2e/re ady", "/%2e%2e/a b?x=1#f", "//{plain}/%2e%2e/a b", "http://{plain}/denied/%2e%2e/é",
	}
	headerSets = [][]corev1.HTTPHeader{
		nil,
		headers("Host", "db.example"), headers("host", "one.example", "Host", "two.example"), headers("Host", "not a host"),
		headers("User-Agent", ""), headers("user-agent", "one", "User-Agent", "two"), headers("Accept", ""), headers("Accept", "a/b", "accept", "c/d"),
		headers("Authorization", "Bearer word", "Cookie", "a=b"), headers("Referer", "mine"), headers("Accept-Encoding", "gzip"),
		headers("Content-Type", "a/b", "Content-Language", "en"), headers("X-Many", "1", "X-Many", "2"), headers("X-Broken", "a\nb"),
	}
	redirectCodes = []int{301, 302, 303, 307, 308}
)

func headers(pairs ...string) (list []corev1.HTTPHeader) {
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, corev1.HTTPHeader{Name: pair[0], Value: pair[1]})
	}
	return list
}

func agreedChains() (chains []chain) {
	for _, server := range serverNames {
		for _, reference := range references {
			chains = append(chains, chain{Server: server, Path: reference})
			if server == "plain" || !strings.HasPrefix(reference, "//{plain}") {
				chains = append(chains, chain{Server: server, Path: "/from/here?q=1#top", Answers: []answer{{302, reference}}})
			}
		}
		for _, set := range headerSets {
			chains = append(chains, chain{server, "/", set, []answer{{307, "/kept"}, {302, "https://{tls}/up"}, {308, "http://{plain}/down"}, {301, "//{plain}/last"}}})
		}
	}
	for _, code := range []int{200, 204, 299, 300, 301, 302, 303, 304, 305, 307, 308, 399, 400, 404, 500, 503} {
		chains = append(chains, chain{Server: "plain", Answers: []answer{{code, "/next"}}}, chain{Server: "plain", Answers: []answer{{code, ""}}})
	}
	for hops := 8; hops <= 11; hops++ {
		loop := slices.Repeat([]answer{{302, "again/"}}, hops)
		chains = append(chains, chain{Server: "plain", Answers: loop}, chain{Server: "plain", Answers: append(loop, answer{302, "//{other}/"})})
	}
	// What is never requested needs no refusing.
	chains = append(chains,
		chain{Server: "plain", Answers: []answer{{302, "//{other}/%2e%2e/a b"}}},
		chain{Server: "plain", Answers: []answer{{300, "/%2e%2e/a b"}}})
	random := rand.New(rand.NewPCG(3, 5))
	for range 100 {
		c := chain{Server: "plain", Path: pick(random, references), Headers: pick(random, headerSets)}
		for range 2 + random.IntN(3) {
			c.Answers = append(c.Answers, answer{pick(random, redirectCodes), pick(random, references)})
		}
		chains = append(chains, c)
	}
	return chains
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func TestHTTPProbesSendAndJudgeAsTheKubeletDoes(t *testing.T) {
	s, chains := newSite(t), agreedChains()
	results, protocols := map[kubeprobe.Result]int{}, map[string]int{}
	for _, c := range chains {
		want, got := s.play(c, kubelets), s.play(c, ours(t))
		// The wording of a broken connection depends on which end notices first.
		if want.Result == kubeprobe.Failure && strings.HasPrefix(want.Message, "Get ") && strings.HasPrefix(got.Message, "Get ") {
			got.Message = want.Message
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%+v (-kubelet +ours):\n%s", c, diff)
		}
		results[got.Result]++
		for _, request := range got.Sent {
			protocols[request.Protocol]++
		}
	}
	t.Logf("%d chains gave %v with the requests %v", len(chains), results, protocols)
	if results[kubeprobe.Success] < 250 || results[kubeprobe.Warning] == 0 || results[kubeprobe.Failure] == 0 || len(protocols) != 2 {
		t.Error("the chains do not cover each verdict and protocol")
	}
}

func TestAPathThatWouldBeDecodedIntoAnotherFailsUnsent(t *testing.T) {
	s := newSite(t)
	for _, reference := range disguised {
		for _, c := range []chain{
			{Server: "plain", Path: reference},
			{Server: "h2", Path: reference},
			{Server: "plain", Answers: []answer{{302, reference}}},
			{Server: "tls", Answers: []answer{{307, "http://{plain}/a/b"}, {308, reference}}},
		} {
			kubelet, got := s.play(c, kubelets), s.play(c, ours(t))
			if kubelet.Result != kubeprobe.Success || len(kubelet.Sent) != len(c.Answers)+1 {
				t.Fatalf("%+v is no difference: the kubelet's prober gave %+v", c, kubelet)
			}
			if got.Result != kubeprobe.Failure || got.Errored || !strings.Contains(got.Message, "escaped slash or dot segment") {
				t.Errorf("%+v: got %+v", c, got)
			}
			if diff := cmp.Diff(kubelet.Sent[:len(c.Answers)], got.Sent, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%+v: the requests (-want +got):\n%s", c, diff)
			}
		}
	}
}

func TestRedirectsFollowTheDocumentedRules(t *testing.T) {
	s := newSite(t)
	const escaped = "/denied/%2e%2e/ready"
	for name, c := range map[string]struct {
		chain    chain
		want     kubeprobe.Result
		requests int
		last     string
	}{
		"an escaped dot segment goes out as written":  {chain{Path: escaped}, kubeprobe.Success, 1, escaped},
		"and is followed as written":                  {chain{Answers: []answer{{302, escaped}}}, kubeprobe.Success, 2, escaped},
		"another host passes with a warning, unasked": {chain{Answers: []answer{{302, "//{other}/x"}}}, kubeprobe.Warning, 1, "/"},
		"nine redirects pass":                         {chain{Answers: slices.Repeat([]answer{{302, "/x"}}, 9)}, kubeprobe.Success, 10, "/x"},
		"a tenth fails":                               {chain{Answers: slices.Repeat([]answer{{302, "/x"}}, 10)}, kubeprobe.Failure, 10, "/x"},
	} {
		c.chain.Server = "plain"
		if got := s.play(c.chain, ours(t)); got.Result != c.want || len(got.Sent) != c.requests || got.Sent[c.requests-1].Target != c.last {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAnHTTPSHookFallsBackToHTTPWithoutItsCredentials(t *testing.T) {
	got := newSite(t).play(chain{Server: "plain", Headers: headers("Authorization", "Bearer word"), Answers: []answer{{500, ""}}},
		func(action *corev1.HTTPGetAction) (kubeprobe.Result, string, error) {
			action.Scheme = corev1.URISchemeHTTPS
			return "", "", loopback.hookHTTP(t.Context(), action)
		})
	if got.Errored || len(got.Sent) != 1 || got.Sent[0].Header.Get("Authorization") != "" {
		t.Errorf("got %+v", got)
	}
}
