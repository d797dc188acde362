// Package fakesource holds objects in memory, for unit tests of what informers feed.
package fakesource
