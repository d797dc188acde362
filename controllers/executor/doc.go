// Package executor keeps an executor's workloads in order in every tenant's
// namespace: it adopts those of the previous instance, cleans up the stale
// ones, and reaps the idle. Making workloads is the embedder's job.
//
// # Adopting and cleaning up
//
// Give each workload that you make Fission's labels, and [Config.InstanceID] as the
// annotation executorInstanceId. A workload with no instance ID is never touched.
//
// Add and Resync patch your ID onto another instance's Deployments, Services,
// autoscalers and pool pods that are still wanted. Pod templates stay, so no pod
// restarts. Once all of that has worked, they delete that instance's stale workloads,
// after a live read of their owners. One that [Executor.Use] holds waits for a later Resync.
//
// A workload is stale if its Function or its pool's Environment is gone, or if the
// Function now has another executor type. So is a pod that has ended, or that was
// specialised for an older generation of its Function.
//
// # Reaping
//
// Call [Executor.Use] around each request. A workload is idle once it has had none for
// its Function's idletimeout, or else [Config.IdleTimeout]. Idle specialised pods are
// deleted, down to the Function's retainPods. Idle newdeploy and container Deployments
// are scaled to MinScale. The pods of an Environment whose allowedFunctionsPerContainer
// is infinite are never idle.
//
// Every write checks the resolver first, so a removed tenant is left alone.
//
// # One at a time
//
// Run one Executor per cluster at a time, and none beside Fission's own: each
// would take the other's workloads for a previous instance's.
package executor
