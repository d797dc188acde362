package programs

import (
	"errors"
	"fmt"
	"strings"
)

const (
	kubernetesVersion = "v1.34.1"
	helmVersion       = "v4.2.0"
)

// ErrNoRelease means that a program's makers publish no build of it for this platform.
var ErrNoRelease = errors.New("no official build")

// envtestSums are the SHA-512 sums in envtest-releases.yaml of sigs.k8s.io/controller-tools.
var envtestSums = map[string]string{
	"darwin-amd64": "d9e0464dc1708c36ab41147b5e364c8b8e201eafc14c299dcbe58ebeaa82c651b8e834647167a951ded8c6d08c616aadbae1673a54743f9c8fa15a278c78c0c0",
	"darwin-arm64": "43d7c10b74100d20044df7c73be03e26f8243a9cb7c1d3035e581ee7bb0c7ffcaf759b9e182186b5bb2f47d1608835414ca443181a02d9ecb6c9cf04b43e3809",
	"linux-amd64":  "c5e7c237ae18a8c65d0df1214b864ecd19aa9ff4f1383dbd477c202546d778c0f74efe15750ec38f57d8de26ba17cd62f404446cdd3c975399a5d4589de35cdd",
	"linux-arm64":  "bf13d2456183e66d084e28e1c9eed6a408fb77a06d8d1fd0461a7d9bc0c90b63d29ea67870b28f80d1f992acb026007d6f43987753c859c81d6a78bc1ca2c903",
}

// helmSums are the SHA-256 sums in Helm's release notes.
var helmSums = map[string]string{
	"darwin-amd64": "1376ea697140e4db316736e760d5a47d12afc1524dce704476ef06fd7fdeddc6",
	"darwin-arm64": "f13f959015447b6bc309f9fd506509926543988a39035c088b52522ec95e2acb",
	"linux-amd64":  "97dbeb971be4ac4b27e3839976d9564c0fb35c6f3b1da89dd1e292d236af4096",
	"linux-arm64":  "1f8de130dfbd04de64978e7b852a7a547be1404956a366608276d2520b678670",
}

// release is one download: a program, or a .tar.gz of several.
type release struct {
	// folder is its place in the cache.
	folder   string
	url      string
	programs []string
	// sum is its SHA-256 or SHA-512 in hex. Where that is empty, sumURL serves it.
	sum, sumURL string
}

// releaseOf names the makers' download of a program for a platform such as linux-amd64.
func releaseOf(name, platform string) (release, error) {
	switch name {
	case Etcd, APIServer, Kubectl:
		if sum, published := envtestSums[platform]; published {
			tag := "envtest-" + kubernetesVersion
			folder := tag + "-" + platform
			url := "https://github.com/kubernetes-sigs/controller-tools/releases/download/" + tag + "/" + folder + ".tar.gz"
			return release{folder: folder, url: url, programs: []string{Etcd, APIServer, Kubectl}, sum: sum}, nil
		}
	case ControllerManager:
		if arch, published := strings.CutPrefix(platform, "linux-"); published {
			folder := name + "-" + kubernetesVersion + "-" + platform
			url := "https://dl.k8s.io/release/" + kubernetesVersion + "/bin/linux/" + arch + "/" + name
			return release{folder: folder, url: url, programs: []string{name}, sumURL: url + ".sha256"}, nil
		}
	case Helm:
		if sum, published := helmSums[platform]; published {
			folder := "helm-" + helmVersion + "-" + platform
			return release{folder: folder, url: "https://get.helm.sh/" + folder + ".tar.gz", programs: []string{name}, sum: sum}, nil
		}
	}
	return release{}, fmt.Errorf("%w of %s for %s: put one in $KUBEBUILDER_ASSETS, or install micromamba", ErrNoRelease, name, platform)
}
