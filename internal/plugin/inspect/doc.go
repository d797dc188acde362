// Package inspect sets a TenantNamespace beside the objects that really exist.
package inspect
