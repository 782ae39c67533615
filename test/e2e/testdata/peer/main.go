// Command peer speaks mutual TLS with the files in /tls, which it reloads every so often.
// Asked for /greet?name=N&ip=IP, it shakes hands with that peer, and answers with
// the certificate that it showed followed by the roots that it trusted.
package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"
)

const (
	reloadPeriod = 250 * time.Millisecond
	tlsPort      = "8443"
)

type credentials struct {
	config  *tls.Config
	summary []byte
}

var loaded atomic.Pointer[credentials]

func main() {
	if err := load(); err != nil {
		log.Fatal(err)
	}
	go func() {
		for range time.Tick(reloadPeriod) {
			if err := load(); err != nil {
				log.Print("keeping the old files: ", err)
			}
		}
	}()
	listener, err := net.Listen("tcp", ":"+tlsPort)
	if err != nil {
		log.Fatal(err)
	}
	go accept(listener)
	http.HandleFunc("GET /greet", func(w http.ResponseWriter, r *http.Request) {
		own := loaded.Load()
		if err := greet(own, r.FormValue("name"), r.FormValue("ip")); err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		_, _ = w.Write(own.summary)
	})
	log.Fatal(http.ListenAndServe(":8080", nil))
}

func load() error {
	// Following the link once gives three files of the same version.
	dir, err := filepath.EvalSymlinks("/tls/..data")
	if err != nil {
		return err
	}
	pair, err := tls.LoadX509KeyPair(filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key"))
	if err != nil {
		return err
	}
	bundle, err := os.ReadFile(filepath.Join(dir, "ca.crt"))
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(bundle) {
		return errors.New("ca.crt holds no certificate")
	}
	loaded.Store(&credentials{
		config: &tls.Config{
			Certificates: []tls.Certificate{pair}, RootCAs: roots, ClientCAs: roots,
			ClientAuth: tls.RequireAndVerifyClientCert, SessionTicketsDisabled: true,
		},
		summary: append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Leaf.Raw}), bundle...),
	})
	return nil
}

func accept(listener net.Listener) {
	for {
		plain, err := listener.Accept()
		if err != nil {
			log.Fatal(err)
		}
		go func() {
			conn := tls.Server(plain, loaded.Load().config)
			defer func() { _ = conn.Close() }()
			if _, err := io.WriteString(conn, "!"); err != nil {
				log.Printf("greeting %s: %v", plain.RemoteAddr(), err)
			}
		}()
	}
}

func greet(own *credentials, name, ip string) error {
	config := own.config.Clone()
	config.ServerName = name
	conn, err := tls.Dial("tcp", net.JoinHostPort(ip, tlsPort), config)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	// In TLS 1.3 a client learns only by reading whether its certificate was accepted.
	_, err = io.ReadFull(conn, make([]byte, 1))
	return err
}
