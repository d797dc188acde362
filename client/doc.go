// Package client adds to the generated clientset what most programs need: a
// short way to connect, to read a tenant's conditions, and to wait for it.
package client
