# How ko builds the controller's image. hack/release.sh gives it the base image and VERSION.
builds:
  - id: tenant-controller
    main: ./cmd/tenant-controller
    env: [CGO_ENABLED=0]
    ldflags: ["-s -w -X github.com/fission-tenancy/fission-tenancy/internal/version.Version={{ .Env.VERSION }}"]
