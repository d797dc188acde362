// Package health tells probes, scrapers and the log whether the controller can do its work.
package health
