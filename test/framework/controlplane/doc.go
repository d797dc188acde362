// Package controlplane runs etcd, kube-apiserver and kube-controller-manager as
// plain processes on loopback. There is no kubelet: pods are made and never run.
package controlplane
