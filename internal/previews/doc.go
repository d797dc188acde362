// Package previews has the rules for previews: which claim gets one, what that is called, whose it is, and when it ends. It is pure.
package previews
