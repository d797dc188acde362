package fission

import (
	"encoding/json"
	"path"
	"strings"
)

// PackageSpec says what a Package holds.
type PackageSpec struct {
	Environment  Reference `json:"environment"`
	Source       Archive   `json:"source"`
	Deployment   Archive   `json:"deployment"`
	BuildCommand string    `json:"buildcmd"`
}

// Archive is code, or the place where it is stored.
type Archive struct {
	Literal string `json:"literal"`
	URL     string `json:"url"`
	OCI     struct {
		Image string `json:"image"`
	} `json:"oci"`
}

// PackageStatus says how a Package's build went.
type PackageStatus struct {
	BuildStatus string `json:"buildstatus"`
	BuildLog    string `json:"buildlog"`
}

// Values of a BuildStatus. It is empty until the buildermgr has seen the Package.
const (
	BuildPending   = "pending"
	BuildRunning   = "running"
	BuildSucceeded = "succeeded"
	BuildFailed    = "failed"
	BuildNone      = "none"
)

// Package is a Package as far as it could be decoded.
type Package struct {
	Spec   PackageSpec
	Status PackageStatus
}

// AsPackage reads an Object that is a Package. What does not decode is left empty, as Fission could not use it either.
func (o *Object) AsPackage() (p Package) {
	_, _ = json.Unmarshal(o.Spec, &p.Spec), json.Unmarshal(o.Status, &p.Status)
	return p
}

// Building says whether the Package waits for a build, or is in one.
func (p Package) Building() bool {
	if p.Status.BuildStatus == "" {
		return p.Spec.Source != Archive{} && p.Spec.Deployment == Archive{}
	}
	return p.Status.BuildStatus == BuildPending || p.Status.BuildStatus == BuildRunning
}

// Uses says whether the Package names a stored archive. An ID ends in a UUID, which is the same in storagesvc's URL, in a bucket's, and however escaped.
func (p Package) Uses(id string) bool {
	return strings.Contains(p.Spec.Source.URL+" "+p.Spec.Deployment.URL, path.Base(id))
}
