// Package plugin holds the commands of kubectl tenancy: their flags and what they print.
// The packages below it read the cluster and work out the answers.
package plugin
