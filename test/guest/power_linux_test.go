package guest

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

const bridges = "cd /sys/class/net; echo podstead-*"

// onEachClaim names a file of the store on XFS, and one on ext4.
var onEachClaim = []string{"entries", "ext4/entries"}

// unclean matches what systemd and the kernel say when they have to force a shutdown, or mend a file system after one.
var unclean = regexp.MustCompile(`(?im)^.*(failed unmounting|failed to unmount|(could not|failed to) detach|unable to finalize|timed out\. (killing|terminating)|ordering cycle|` +
	`waiting for process|recovering journal|recovery complete|starting recovery|EXT4-fs error|I/O error).*$`)

func (h *host) testReboot(t *testing.T) { h.rebootAfter(t, "true") }

// Pods outlive the service, so a shutdown can find them without it.
func (h *host) testRebootWhileStopped(t *testing.T) { h.rebootAfter(t, "systemctl stop podstead") }

func (h *host) rebootAfter(t *testing.T, script string) {
	h.awaitStore(t)
	runs, bridge := h.stored(t, "runs"), h.run(t, bridges)
	entry := fmt.Sprint("run-", len(runs))
	for _, file := range onEachClaim {
		_, err := h.call("Fetch", h.url+"/unsynced/"+file+"?entry="+entry)
		check(t, err)
	}

	h.run(t, script)
	h.shutDown(t)
	said := h.console()
	h.boot(t)
	h.awaitStore(t)
	h.expectFirstTry(t)
	equal(t, "the store's runs", fmt.Sprint(h.stored(t, "runs")), fmt.Sprint(append(runs, "stopped", "started")))
	for _, file := range onEachClaim {
		if !slices.Contains(h.stored(t, file), entry) {
			t.Errorf("%s has lost a write that was not synced", file)
		}
	}
	h.expect(t, bridges, bridge)
	said += h.run(t, "journalctl --boot=-1 --output=cat; journalctl --boot=0 --output=cat")
	equal(t, "signs of an unclean shutdown", strings.Join(unclean.FindAllString(said, -1), "\n"), "")
}

func (h *host) testPowerCut(t *testing.T) {
	h.awaitStore(t)
	runs, bridge := h.stored(t, "runs"), h.run(t, bridges)
	h.run(t, `put() { printf %-4096s $1 | dd of=/dev/disk/by-id/virtio-spare bs=4096 oflag=direct status=none ${@:2}; }
		put flushed conv=fsync; put cached seek=1`)
	h.run(t, "podstead kubectl create configmap before-the-cut")

	const enough = 200
	acknowledged := make([][]string, 2*len(onEachClaim))
	var writers sync.WaitGroup
	hasEnough := make(chan error, len(acknowledged))
	for writer := range acknowledged {
		writers.Go(func() {
			for n := 1; ; n++ {
				entry := fmt.Sprintf("%d-%d", writer, n)
				_, err := h.call("Fetch", h.url+"/synced/"+onEachClaim[writer/2]+"?entry="+entry)
				if n == enough || n < enough && err != nil {
					hasEnough <- err
				}
				if err != nil {
					return
				}
				acknowledged[writer] = append(acknowledged[writer], entry)
			}
		})
	}
	for range acknowledged {
		check(t, <-hasEnough)
	}
	_, err := h.call("Fetch", h.url+"/unsynced/scratch?entry=doomed")
	check(t, err)
	h.cutPower()
	writers.Wait()

	spare, err := os.ReadFile(h.path("spare.img"))
	check(t, err)
	equal(t, "what a disk kept of a flushed write and a cached one", strings.Trim(string(spare), " \x00"), "flushed")
	h.boot(t)
	h.awaitStore(t)
	h.expectFirstTry(t)
	for writer, entries := range acknowledged {
		file := onEachClaim[writer/2]
		t.Logf("%d writes of one client to %s were acknowledged.", len(entries), file)
		kept := h.stored(t, file)
		lost := slices.DeleteFunc(entries, func(entry string) bool { return slices.Contains(kept, entry) })
		equal(t, "those that are lost", strings.Join(lost, " "), "")
	}
	// The kernel is free to have written this one, so it is only for the reader.
	scratch, _ := h.call("Fetch", h.url+"/files/scratch")
	t.Log("A last write that was not synced is lost:", !strings.Contains(scratch, "doomed"))
	equal(t, "the store's runs", fmt.Sprint(h.stored(t, "runs")), fmt.Sprint(append(runs, "started")))
	_, err = get[struct{}](h, "/api/v1/namespaces/default/configmaps/before-the-cut")
	check(t, err)
	h.expect(t, bridges, bridge)
}
