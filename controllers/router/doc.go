// Package router serves the HTTPTriggers of all tenants from one route table.
//
// Precedence is that of Fission 1.26 and later. A route with a host beats one
// without; then an exact path beats a prefix; then the longer prefix wins; then
// the older trigger; then the first by namespace and name. Methods only filter:
// where only the method is wrong, the answer is 405.
//
// The Host header must match exactly, port included. The prefix /api serves /api and
// /api/v1, and not /apiary. A path may hold {name} and {name:regexp}, and is matched
// decoded. A trigger with a bad path is logged and not served.
//
// The table is shared, as in Fission, so one tenant's trigger can shadow another's unless
// spec.routes keeps them apart. Proxying, canary weights, keepPrefix and CORS headers are
// the job of the handlers that [Config.Handler] makes.
//
// Lookups read an immutable tree, and a change copies only the branch of its trigger.
// Routes with the same host and the same text before their first { are tried one by one.
package router
