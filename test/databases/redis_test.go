package databases

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/images"
)

func TestRedis(t *testing.T) { run(t, installRedis(t)) }

func BenchmarkRedis(b *testing.B) { measure(b, installRedis(b)) }

func installRedis(t testing.TB) *fixture { return install(t, "redis", images.Redis, &redis{}) }

const redisPort, sentinelPort = "6379", "26379"

type redis struct{ password atomic.Value }

func (r *redis) prepare(f *fixture) {
	r.password.Store("first")
	f.setPassword("redis", "first")
}

func (*redis) initialize(f *fixture) { f.asynchronous = true }

func (r *redis) lag(f *fixture, follower string) (resume func()) {
	ip := f.ip(follower)
	_, err := r.ask(f.t.Context(), ip, redisPort, "CLIENT", "PAUSE", "60000", "WRITE")
	check(f.t, err)
	return func() {
		_, err := r.ask(f.t.Context(), ip, redisPort, "CLIENT", "UNPAUSE")
		check(f.t, err)
	}
}

// changePasswords has nothing more to expect, as every connection logs in.
func (r *redis) changePasswords(f *fixture) (expect func(*fixture)) {
	f.setPassword("redis", "later"+awkward)
	r.password.Store("later" + awkward)
	return func(*fixture) {}
}

// ask sends one command, on a connection of its own.
func (r *redis) ask(ctx context.Context, ip, port string, command ...string) ([]string, error) {
	open, err := dialRedis(ctx, ip, port, r.password.Load().(string))
	if err != nil {
		return nil, err
	}
	defer open.close()
	return open.do(ctx, command...)
}

// field picks the values of one from Sentinel's lists of names and values.
func field(reply []string, name string) (values []string) {
	for i := 0; i+1 < len(reply); i += 2 {
		if reply[i] == name {
			values = append(values, reply[i+1])
		}
	}
	return values
}

func (r *redis) term(f *fixture, leader string) int {
	reply, err := r.ask(f.t.Context(), f.ip(leader), sentinelPort, "SENTINEL", "MASTER", "redis")
	check(f.t, err)
	epoch, err := strconv.Atoi(field(reply, "config-epoch")[0])
	check(f.t, err)
	return epoch
}

// members are the Sentinels that the leader's knows. Each of the others must know as many, and name the same master.
func (r *redis) members(ctx context.Context, f *fixture, leader string) ([]string, error) {
	reply, err := r.ask(ctx, f.ip(leader), sentinelPort, "SENTINEL", "SENTINELS", "redis")
	if err != nil {
		return nil, err
	}
	names := []string{leader}
	for _, host := range field(reply, "ip") {
		names = append(names, strings.Split(host, ".")[0])
	}
	for _, instance := range f.instances() {
		reply, err := r.ask(ctx, f.ip(instance), sentinelPort, "SENTINEL", "MASTER", "redis")
		if err != nil {
			return nil, err
		}
		master, others := field(reply, "ip")[0], field(reply, "num-other-sentinels")[0]
		if !strings.HasPrefix(master, leader+".") || others != strconv.Itoa(len(names)-1) {
			return nil, fmt.Errorf("the Sentinel of %s knows %s others and follows %s, but the leader's knows %v", instance, others, master, names)
		}
	}
	return names, nil
}

func (r *redis) identify(ctx context.Context, ip string) (string, bool, error) {
	open, err := dialRedis(ctx, ip, redisPort, r.password.Load().(string))
	if err != nil {
		return "", false, err
	}
	defer open.close()
	name, err := open.do(ctx, "CONFIG", "GET", "replica-announce-ip")
	if err != nil {
		return "", false, err
	}
	role, err := open.do(ctx, "ROLE")
	return name[1], err == nil && role[0] == "master", err
}

// usualRoute asks a Sentinel.
func (r *redis) usualRoute(f *fixture) route {
	sentinels := f.plainService(26379, "")
	return func(ctx context.Context) (string, error) {
		master, err := r.ask(ctx, sentinels, sentinelPort, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", "redis")
		if err != nil {
			return "", err
		}
		var pod corev1.Pod
		err = f.Get(ctx, strings.Split(master[0], ".")[0], &pod)
		return pod.Status.PodIP, err
	}
}

func (r *redis) rotate(f *fixture) {
	leader := f.settle()
	f.underWrites("a new password", 0, func() {
		f.setPassword("redis", "second"+awkward)
		r.password.Store("second" + awkward)
		for _, instance := range f.instances() {
			for _, port := range []string{redisPort, sentinelPort} {
				f.Eventually(instance+":"+port+" to take only the new password", func(ctx context.Context) error {
					_, err := r.ask(ctx, f.ip(instance), port, "AUTH", "first")
					if err == nil {
						return errors.New("it takes the old one too")
					} else if errors.Is(err, errLogIn) || !strings.Contains(err.Error(), "WRONGPASS") {
						return err
					}
					return nil
				})
			}
		}
		// A replica that is connected would never show that it has the wrong password.
		f.settle()
		_, err := r.ask(f.t.Context(), f.ip(leader), redisPort, "CLIENT", "KILL", "TYPE", "replica")
		check(f.t, err)
	})
}

func (r *redis) dial(ctx context.Context, ip string) (session, error) {
	return dialRedis(ctx, ip, redisPort, r.password.Load().(string))
}

var errLogIn = errors.New("logging in")

func dialRedis(ctx context.Context, ip, port, password string) (*redisSession, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(ip, port))
	if err != nil {
		return nil, err
	}
	s := &redisSession{conn, bufio.NewReader(conn)}
	if _, err := s.do(ctx, "AUTH", password); err != nil {
		s.close()
		return nil, fmt.Errorf("%w: %w", errLogIn, err)
	}
	return s, nil
}

type redisSession struct {
	conn    net.Conn
	replies *bufio.Reader
}

// do flattens the reply, none of whose strings may hold a line break.
func (s *redisSession) do(ctx context.Context, command ...string) (reply []string, err error) {
	defer context.AfterFunc(ctx, s.close)()
	request := fmt.Appendf(nil, "*%d\r\n", len(command))
	for _, word := range command {
		request = fmt.Appendf(request, "$%d\r\n%s\r\n", len(word), word)
	}
	if _, err := s.conn.Write(request); err != nil {
		return nil, err
	}
	for left := 1; left > 0; left-- {
		line, err := s.replies.ReadString('\n')
		if err != nil {
			return nil, err
		}
		switch kind, text := line[0], strings.TrimSpace(line[1:]); kind {
		case '-':
			return nil, errors.New(text)
		case '*':
			length, _ := strconv.Atoi(text)
			left += length
		case '$':
			if text, err = s.replies.ReadString('\n'); err != nil {
				return nil, err
			}
			fallthrough
		default:
			reply = append(reply, strings.TrimSpace(text))
		}
	}
	return reply, nil
}

func (s *redisSession) write(ctx context.Context, n int) error {
	_, err := s.do(ctx, "SADD", "writes", strconv.Itoa(n))
	return err
}

func (s *redisSession) read(ctx context.Context) ([]string, error) {
	return s.do(ctx, "SMEMBERS", "writes")
}

func (s *redisSession) close() { _ = s.conn.Close() }
