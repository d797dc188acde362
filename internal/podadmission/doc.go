// Package podadmission says whether a namespace admits Fission's pods under its quotas, LimitRanges and Pod Security
// level, and so which of the limits that a tenant asks for are safe to write. It is pure. Judge is the way in.
package podadmission
