// Package budgets says whether a tenant's quota fits the budget of its team. It is pure.
package budgets
