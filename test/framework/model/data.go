package model

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Filling is how much of a backup a claim holds.
type Filling string

// A claim that was begun on twice is Spoiled for good.
const (
	Empty      Filling = ""
	HalfFilled Filling = "half filled"
	Whole      Filling = "whole"
	Spoiled    Filling = "spoiled"
)

// Data is what a claim holds, and From the backup that it came from.
type Data struct {
	Filling Filling
	From    string
}

// Disks hold the data of claims, by UID.
type Disks map[types.UID]Data

// Begin is the first write of a restore.
func (d Disks) Begin(claim types.UID, from string) {
	if d[claim].Filling == Empty {
		d[claim] = Data{HalfFilled, from}
	} else {
		d[claim] = Data{Filling: Spoiled}
	}
}

// Complete is its last.
func (d Disks) Complete(claim types.UID) {
	if data := d[claim]; data.Filling == HalfFilled {
		d[claim] = Data{Whole, data.From}
	}
}

// ClaimsOf lists those of a pod's claims that exist.
func (c *Cluster) ClaimsOf(pod *corev1.Pod) (claims []*corev1.PersistentVolumeClaim) {
	for _, claim := range All[corev1.PersistentVolumeClaim](c.Objects) {
		if Mounts(pod, claim) {
			claims = append(claims, claim)
		}
	}
	return claims
}
