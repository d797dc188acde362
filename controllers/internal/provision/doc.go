// Package provision gives Fission's executor, router and buildermgr their access to a
// tenant's namespace, and takes it away again. plan.Objects says what that access is.
package provision
