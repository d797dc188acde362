// Package timing names the controller's timeouts and intervals that no flag sets.
package timing

import "time"

// Requests to the API server.
const (
	// Request bounds each request. It is longer than a webhook's default timeout,
	// so that the server's own message about a webhook gets through.
	Request = 20 * time.Second
	// Event bounds the writing of an Event, whose loss fails nothing.
	Event = 3 * time.Second
	// AdmissionLag is how long the admission policies may go by a namespace's former marks. The longest that was seen is 14 ms.
	AdmissionLag = 50 * time.Millisecond
	// BriefThrottle is the longest Retry-After that is waited out without failing the tenant.
	BriefThrottle = 2 * time.Second
	// LongestRetryAfter bounds how long a Retry-After keeps a tenant from being synced.
	LongestRetryAfter = time.Minute
)

// Watches.
const (
	// FirstRelist and LongestRelist bound the wait before a broken watch starts again.
	// They are shorter than client-go's, since drift goes unseen meanwhile.
	FirstRelist   = 100 * time.Millisecond
	LongestRelist = 3 * time.Second
	// ListTurn is how long one list may keep the next waiting.
	ListTurn = 2 * time.Second
	// Rediscovery is how long a resource that a quota counts, and that the cluster did not serve, is taken to be missing.
	Rediscovery = 10 * time.Minute
)

// Syncs.
const (
	// FirstRetry is the wait after a first failure. It doubles up to --retry-interval.
	FirstRetry = 200 * time.Millisecond
	// SlowSync is how long a sync runs before it gives up its worker.
	SlowSync = time.Second
	// FirstCheckPace is the time from one settled tenant to the next, when a new leader checks them all.
	FirstCheckPace = 2 * time.Millisecond
	// ContestedRepair is the pace of repairs where somebody keeps undoing them.
	ContestedRepair = 500 * time.Millisecond
)

// Fission.
const (
	// FissionOutage is how long a component may have no available pod before tenants that
	// it served say so. A restart that replaces its only pod takes less.
	FissionOutage = 20 * time.Second
	// FissionSettle is how long Fission must stay as it is before it loses a RoleBinding. Helm changes
	// it one object at a time, which for a moment looks like a Fission with fewer features.
	FissionSettle = 3 * time.Second
	// StorageLook is how long a claim waits to hear from storagesvc whether its name has archives.
	StorageLook = 2 * time.Second
	// RestoreLook is how often enrollment looks whether a restore that it waits for has ended.
	RestoreLook = 2 * time.Second
	// FissionInstall is how long an install may take from one of Fission's Deployments to the next.
	FissionInstall = 5 * time.Second
)

// Shared Environments.
const (
	// EnvironmentTurn is the time from one tenant to the next when an edit of a shared Environment
	// is passed on, and EnvironmentBurst how many go at once. Each has Fission replace its pods.
	EnvironmentTurn  = 200 * time.Millisecond
	EnvironmentBurst = 5
)

// Offboarding.
const (
	// RemovalPatience is how long a removal waits for what is not ours to finish.
	RemovalPatience = 10 * time.Second
	// ParkingTurn is how long one sync parks triggers before it goes on to revoke access.
	ParkingTurn = 2 * time.Second
	// RouterDrop is how long a router that says nothing gets to drop a parked route, and RouterPoll how often we look.
	RouterDrop = time.Second
	RouterPoll = 10 * time.Millisecond
	// FirstRedrain and LongestRedrain bound the wait before looking again for workloads that Fission had begun to make.
	FirstRedrain   = 200 * time.Millisecond
	LongestRedrain = 30 * time.Second
)

// Reports of other processes.
const (
	// ReporterClockSkew is how far a reporter's clock may be behind ours when its Lease is first seen.
	ReporterClockSkew = time.Minute
	// ReportGrace lets a Lease arrive after its first report, or be renewed late.
	ReportGrace = 5 * time.Second
)
