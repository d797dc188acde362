package timing

import "time"

// Recount is how long changes to tenants are gathered before their team or profile counts them again.
const Recount = 250 * time.Millisecond
