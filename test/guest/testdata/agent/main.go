// Command agent runs in the guest, and acts for the tests over a serial port.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/rpc"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/miekg/dns"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Agent has the methods that the tests call.
type Agent struct{}

// Run runs a shell script.
func (Agent) Run(script string, stdout *string) error {
	var stderr bytes.Buffer
	cmd := exec.Command("bash", "-euo", "pipefail", "-c", script)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%w\n%s%s", err, out, &stderr)
	}
	*stdout = strings.TrimSpace(string(out))
	return nil
}

// Fetch returns what a URL answers, over a new connection.
func (Agent) Fetch(url string, body *string) error {
	return get(&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, url, body)
}

// Lookup asks a DNS server for a name's address, once.
func (Agent) Lookup(request struct{ Server, Name string }, address *string) error {
	client := dns.Client{Timeout: time.Minute}
	answer, _, err := client.Exchange(new(dns.Msg).SetQuestion(request.Name, dns.TypeA), request.Server+":53")
	if err != nil {
		return err
	}
	if len(answer.Answer) == 0 {
		return errors.New(dns.RcodeToString[answer.Rcode])
	}
	*address = dns.Field(answer.Answer[0], 1)
	return nil
}

// API reads a path of the API server. Under emulation, each start of kubectl takes seconds.
func (Agent) API(request struct{ Kubeconfig, Path string }, body *string) error {
	config, err := clientcmd.BuildConfigFromFlags("", request.Kubeconfig)
	if err != nil {
		return err
	}
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	return get(client, config.Host+request.Path, body)
}

func get(client *http.Client, url string, body *string) error {
	answer, err := (&http.Client{Transport: client.Transport, Timeout: time.Minute}).Get(url)
	if err != nil {
		return err
	}
	defer func() { _ = answer.Body.Close() }()
	content, err := io.ReadAll(answer.Body)
	if answer.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", answer.Status, content)
	}
	*body = string(content)
	return err
}

func main() {
	const path = "/dev/virtio-ports/agent"
	port, err := os.OpenFile(path, os.O_RDWR, 0)
	for ; errors.Is(err, fs.ErrNotExist); port, err = os.OpenFile(path, os.O_RDWR, 0) {
		time.Sleep(100 * time.Millisecond)
	}
	if err := errors.Join(err, rpc.Register(Agent{})); err != nil {
		log.Fatal(err)
	}
	// The tests wait for this, since what they send to a closed port is lost.
	if _, err := port.Write([]byte{0}); err != nil {
		log.Fatal(err)
	}
	rpc.ServeConn(port)
}
