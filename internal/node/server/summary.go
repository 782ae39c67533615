package server

import (
	"encoding/json"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (s *Server) summary(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("only_cpu_and_memory") == "true" {
		summary, _ := s.config.Stats.CPUAndMemory(r.Context())
		writeJSON(w, summary)
		return
	}
	writeJSON(w, s.config.Stats.Summary(r.Context()))
}

func (s *Server) pods(w http.ResponseWriter, _ *http.Request) {
	list := corev1.PodList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"}, Items: []corev1.Pod{}}
	for _, pod := range s.config.Pods() {
		list.Items = append(list.Items, *pod)
	}
	writeJSON(w, &list)
}

func writeJSON[T any](w http.ResponseWriter, value *T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // only a caller that has hung up fails it
}
