package helper

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podstead/podstead/internal/node/logrotate"
)

func TestALogIsBoundedWithoutTheNode(t *testing.T) {
	log := criLog{path: filepath.Join(t.TempDir(), "log")}
	if err := log.open(); err != nil {
		t.Fatal(err)
	}
	line := []byte(strings.Repeat("x", 32<<10) + "\n")
	for range 4 * logrotate.MaxSize / len(line) {
		log.write("stdout", line)
	}
	log.write("stdout", []byte("last\n"))
	var kept bytes.Buffer
	err := logrotate.Read(t.Context(), log.path, logrotate.ReadOptions{}, &kept)
	if err != nil || kept.Len() > 2*logrotate.MaxSize || !bytes.HasSuffix(kept.Bytes(), []byte("x\nlast\n")) {
		t.Errorf("it holds %d bytes, or lacks its last line: %v", kept.Len(), err)
	}
}
