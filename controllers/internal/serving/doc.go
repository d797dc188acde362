// Package serving tells Fission to serve a tenant, and stops it from doing so.
//
// A dynamic Fission serves a namespace while a FissionTenant names it. It leaves triggers and
// workloads running when that goes, so this package parks them, and undoes every edit of that
// when the tenant returns. Its caches hold only enough to tell whether there is work. The work
// itself is done on live lists.
package serving
