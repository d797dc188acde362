// Package doctor examines an installation and its tenants. It changes nothing.
package doctor
