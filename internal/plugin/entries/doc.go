// Package entries turns a spec into one line for each value, such as quota.pods: 10, and compares two such lists.
package entries
