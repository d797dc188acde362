// Package install tests the chart and deploy/install.yaml on a real API server:
// the rights that they give, the policies that confine them, upgrade and uninstall.
package install
