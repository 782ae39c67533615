// Package openapi builds the OpenAPI documents of Kubernetes' own kinds when they are asked for.
//
// The API server would build them all as it starts, which takes most of a second, and keep them, which
// takes 35 MiB. They never change while it runs, so clients cache them and seldom ask.
package openapi

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strconv"
	"sync"
	"weak"

	"github.com/emicklei/go-restful/v3"
	genericapiserver "k8s.io/apiserver/pkg/server"
	"k8s.io/apiserver/pkg/server/mux"
	"k8s.io/apiserver/pkg/server/routes"
	"k8s.io/kube-openapi/pkg/handler3"
)

const v2Path, v3Path = "/openapi/v2", "/openapi/v3"

// Install serves the documents of a server that has SkipOpenAPIInstallation set, for the aggregator to merge with the rest.
// version must differ between programs whose documents may.
func Install(server *genericapiserver.APIServerHandler, config routes.OpenAPI, version string) error {
	d := &documents{
		config: config, services: server.GoRestfulContainer, hash: fmt.Sprintf("%X", sha256.Sum256([]byte(version))),
		built: map[*restful.WebService]weak.Pointer[mux.PathRecorderMux]{},
	}
	index := handler3.OpenAPIV3Discovery{Paths: map[string]handler3.OpenAPIV3DiscoveryGroupVersion{}}
	groups := map[string]*restful.WebService{}
	for _, service := range d.services.RegisteredWebServices() {
		name := service.RootPath()[1:]
		groups[v3Path+"/"+name] = service
		index.Paths[name] = handler3.OpenAPIV3DiscoveryGroupVersion{ServerRelativeURL: path.Join(v3Path, name) + "?hash=" + d.hash}
	}
	listing, err := json.Marshal(index)
	if err != nil {
		return err
	}
	server.NonGoRestfulMux.HandleFunc(v2Path, d.serveV2)
	server.NonGoRestfulMux.HandleFunc(v3Path, func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, listing) })
	for url, service := range groups {
		server.NonGoRestfulMux.HandleFunc(url, func(w http.ResponseWriter, r *http.Request) { d.serveV3(service, w, r) })
	}
	return nil
}

type documents struct {
	config   routes.OpenAPI
	services *restful.Container
	hash     string

	// mu also keeps a crowd of clients from building at once.
	mu sync.Mutex
	// built lasts until the next garbage collection, since kubectl asks for a document several times over.
	built map[*restful.WebService]weak.Pointer[mux.PathRecorderMux]
}

// serveV2 has one client, the aggregator. It keeps the document, and asks whether it has changed for each client of its own.
func (d *documents) serveV2(w http.ResponseWriter, r *http.Request) {
	tag := strconv.Quote(d.hash)
	if w.Header().Set("Etag", tag); r.Header.Get("If-None-Match") == tag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	_, spec := d.copyConfig().InstallV2(d.services, mux.NewPathRecorderMux(v2Path))
	document, err := spec.MarshalJSON()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	writeJSON(w, document)
}

func (d *documents) serveV3(service *restful.WebService, w http.ResponseWriter, r *http.Request) {
	if r.URL.Query().Get("hash") == d.hash {
		w.Header().Set("Cache-Control", "public, immutable, max-age=31536000")
	}
	// Kubernetes' handler would redirect to a hash of the content.
	r = r.Clone(r.Context())
	r.URL.RawQuery = ""
	d.handler(service).ServeHTTP(w, r)
}

func (d *documents) handler(service *restful.WebService) http.Handler {
	d.mu.Lock()
	defer d.mu.Unlock()
	handler := d.built[service].Value()
	if handler == nil {
		handler = mux.NewPathRecorderMux(v3Path)
		d.copyConfig().InstallV3(restful.NewContainer().Add(service), handler)
		d.built[service] = weak.Make(handler)
	}
	return handler
}

// copyConfig is for one build, which leaves its schemas in the configuration.
func (d *documents) copyConfig() routes.OpenAPI {
	return routes.OpenAPI{Config: new(*d.config.Config), V3Config: new(*d.config.V3Config)}
}

// Release drops the schemas that the API server's start has left in its configuration. It comes between PrepareRun and Run.
func Release(config routes.OpenAPI) {
	// The first build fills in these functions, which hold on to it.
	config.Config.GetOperationIDAndTagsFromRoute, config.V3Config.GetOperationIDAndTagsFromRoute = nil, nil
	config.V3Config.Definitions = nil
}

func writeJSON(w http.ResponseWriter, document []byte) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(document)
}
