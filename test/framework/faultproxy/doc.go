// Package faultproxy stands between a client and the API server. It records the
// client's requests, and makes chosen ones fail as real clusters do.
package faultproxy
