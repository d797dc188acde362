// Package subprocess runs programs that must not outlive their parent.
package subprocess
