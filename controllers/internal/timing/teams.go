package timing

import "time"

// Teams and previews.
const (
	// Recount is how long changes to tenants are gathered before their team or profile counts them again.
	Recount = 250 * time.Millisecond
	// ExpiryNotice is how long before a preview's end that is announced, unless that is most of its life.
	ExpiryNotice = time.Hour
)
