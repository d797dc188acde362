// Package plugin tests the kubectl-tenancy program against a real API server and the controller.
package plugin
