// Command operator-image packs builds of the operator, one for each platform, into an OCI archive.
// It prints the image's name and digest.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/podstead/podstead/hack/ociimage"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "operator-image:", err)
		os.Exit(1)
	}
}

func run() error {
	version := flag.String("version", "", "the release, which is the image's tag")
	repository := flag.String("repository", ociimage.Repository, "the image's repository")
	output := flag.String("o", "", "the archive to write")
	flag.Parse()
	if *version == "" || *output == "" {
		return errors.New("usage: operator-image -version VERSION -o FILE.tar [-repository NAME] BINARY [BINARY]")
	}
	tag, err := name.NewTag(*repository + ":" + *version)
	if err != nil {
		return err
	}
	index, err := ociimage.Operator(*version, flag.Args()...)
	if err != nil {
		return err
	}
	digest, err := index.Digest()
	if err != nil {
		return err
	}
	var archive bytes.Buffer
	if err := ociimage.WriteArchive(&archive, tag, index); err != nil {
		return err
	}
	if err := os.WriteFile(*output, archive.Bytes(), 0o644); err != nil {
		return err
	}
	fmt.Printf("%s@%s\n", tag, digest)
	return nil
}
