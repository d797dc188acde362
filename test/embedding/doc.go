// Package embedding tests the packages under controllers/ that other processes
// embed, on a real API server and beside the real controller.
//
// Every Follower sees every tenant, and the controller waits for every Follower,
// so the tests that run one are not parallel.
package embedding
