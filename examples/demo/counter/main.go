// Command counter is the demo's replicated service. The leader records visits on its volume, and the followers copy them.
// It holds no elections: while the leader is down, writes wait for it to return.
//
// "counter hand-over INSTANCE", run beside the leader, makes that instance lead.
package main

import (
	"context"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

// adminAddress is on loopback, so that only a command in the pod can move the leader.
const adminAddress = "127.0.0.1:8081"

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 0:
		err = serve()
	case len(args) == 2 && args[0] == "hand-over":
		_, err = call(context.Background(), http.MethodPost, "http://"+adminAddress+"/?to="+url.QueryEscape(args[1]))
	default:
		log.Fatal("usage: counter [hand-over INSTANCE]")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func serve() error {
	self, err := os.Hostname()
	if err != nil {
		return err
	}
	j, err := openJournal("/data/journal", self)
	if err != nil {
		return err
	}
	workload := self[:max(strings.LastIndex(self, "-"), 0)]
	r := &replica{
		journal:   j,
		founder:   workload + "-0",
		urlOf:     func(instance string) string { return "http://" + instance + "." + workload + "-headless:8080" },
		leaderURL: "http://" + workload + "-leader:8080",
	}

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	failed := make(chan error, 2)
	go func() { failed <- http.ListenAndServe(":8080", r.handler()) }()
	go func() { failed <- http.ListenAndServe(adminAddress, http.HandlerFunc(r.serveHandOver)) }()
	go r.follow(ctx)
	log.Printf("%s, version %s, has %d visits", self, os.Getenv("VERSION"), j.state().visits)
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return nil
	}
}
