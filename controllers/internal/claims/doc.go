// Package claims turns each TenantClaim into a preview, and ends the preview with its claim.
//
// It makes the preview's namespace and TenantNamespace, and leaves the rest to the tenant
// controller. end.go holds the only deletion of a namespace in the product.
package claims
