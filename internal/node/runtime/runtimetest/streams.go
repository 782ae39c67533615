package runtimetest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/podstead/podstead/internal/node/runtime"
)

func execStreams(t *testing.T, p *Pod) {
	spec := p.Script(Idle)
	spec.Env = []string{"WHO=me"}
	c := p.Start(spec)
	input := strings.Repeat("0123456789\x00\xff\r\n", 50_000)
	var stdout, stderr Buffer
	code, err := p.Exec(t.Context(), c.ID, []string{"sh", "-c", `cat; echo "$WHO $1" >&2; exit 255`, "sh", "--tty"},
		runtime.Streams{Stdin: strings.NewReader(input), Stdout: &stdout, Stderr: &stderr})
	Must(t, err)
	Equal(t, "code", code, 255)
	Equal(t, "stdout is the input", stdout.String() == input, true)
	Equal(t, "stderr", stderr.String(), "me --tty\n")

	endless, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	code, err = p.Exec(t.Context(), c.ID, []string{"sh", "-c", "kill -9 $$"}, runtime.Streams{Stdin: endless})
	Must(t, err)
	Equal(t, "code after a signal", code, 137)

	if _, err := p.Exec(t.Context(), c.ID, []string{"/no/such/program"}, runtime.Streams{}); err == nil || !strings.Contains(err.Error(), "/no/such/program") {
		t.Errorf("got %v; want an error that names the program", err)
	}
}

func execTimeout(t *testing.T, p *Pod) {
	c := p.StartIdle()
	ctx, timeUp := context.WithCancel(t.Context())
	var out Buffer
	result := make(chan error, 1)
	go func() {
		_, err := p.Exec(ctx, c.ID, []string{"sh", "-c", "trap '' TERM HUP; sleep 777 & echo begun; sleep 777"}, runtime.Streams{Stdout: &out})
		result <- err
	}()
	Eventually(t, "the command runs", func() bool { return out.String() != "" })
	timeUp()
	Equal(t, "cancelled", errors.Is(<-result, context.Canceled), true)
	if left := p.Shell(c, "ps -A -o args"); strings.Contains(left, "777") || !strings.Contains(left, "sleep 1000") {
		t.Errorf("exactly the command's processes should be gone:\n%s", left)
	}
}

// untilResized waits for a terminal of 40 rows and 100 columns, and echoes a line.
const untilResized = `until test "$(stty size 2>&1)" = "40 100"; do sleep 0.05; done; echo resized; read line; echo "got $line"; exit 9`

// converse plays the other side of untilResized, against a call that carries its streams.
func converse(t *testing.T, call func(runtime.Streams) error) {
	var out Buffer
	stdin, keys := io.Pipe()
	defer func() { _ = keys.Close() }()
	sizes, result := make(chan runtime.TerminalSize), make(chan error, 1)
	go func() { result <- call(runtime.Streams{Stdin: stdin, Stdout: &out, TTY: true, Resize: sizes}) }()
	select {
	case sizes <- runtime.TerminalSize{Width: 100, Height: 40}:
	case err := <-result:
		t.Fatalf("ended early: %v\n%s", err, &out)
	}
	_, err := io.WriteString(keys, "hello\r")
	Must(t, err)
	Eventually(t, "the line comes back", func() bool { return strings.Contains(out.String(), "got hello\r\n") })
	Must(t, <-result)
}

func execTerminal(t *testing.T, p *Pod) {
	c := p.StartIdle()
	converse(t, func(streams runtime.Streams) error {
		code, err := p.Exec(t.Context(), c.ID, []string{"sh", "-c", untilResized}, streams)
		Equal(t, "code", code, 9)
		return err
	})
}

func attachTerminal(t *testing.T, p *Pod) {
	spec := p.Script(untilResized)
	spec.Container.Stdin, spec.Container.TTY = true, true
	c := p.Start(spec)
	Equal(t, "an exec beside it", p.Shell(c, "test -t 1 || echo has no terminal"), "has no terminal")
	converse(t, func(streams runtime.Streams) error { return p.Attach(t.Context(), c.ID, streams) })
	Equal(t, "code", p.AwaitExit(c).Code, 9)
}

func attachStreams(t *testing.T, p *Pod) {
	spec := p.Script("wc -c | tr -d ' '; echo done >&2")
	spec.Container.Stdin, spec.Container.StdinOnce = true, true
	var stdout, stderr Buffer
	Must(t, p.Attach(t.Context(), p.Start(spec).ID, runtime.Streams{Stdin: strings.NewReader(strings.Repeat("x", 300_000)), Stdout: &stdout, Stderr: &stderr}))
	Equal(t, "output", stdout.String()+"|"+stderr.String(), "300000\n|done\n")
}

func dialLoopback(t *testing.T, p *Pod) {
	if conn, err := p.Dial(t.Context(), p.UID, 7000); err == nil {
		t.Errorf("connected to %s, where nothing listens", conn.RemoteAddr())
	}
	p.Start(p.Script(cmp.Or(p.Greeter, "nc -l -p 7000 -e echo hello")))
	var conn net.Conn
	Eventually(t, "the port answers", func() bool {
		var err error
		conn, err = p.Dial(t.Context(), p.UID, 7000)
		return err == nil
	})
	defer func() { _ = conn.Close() }()
	reply, err := io.ReadAll(conn)
	Must(t, err)
	Equal(t, "reply", string(reply), "hello\n")
	// It is IPv6's if the greeter began to listen between the tries of the two.
	address := conn.RemoteAddr().String()
	Equal(t, "loopback, at "+address, address == "127.0.0.1:7000" || address == "[::1]:7000", true)
}
