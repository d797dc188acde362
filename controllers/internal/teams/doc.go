// Package teams knows which tenants each TenantTeam has. From that it allots the team's
// budget (budget.go), and writes the statuses of teams and of profiles (statuses.go).
package teams
