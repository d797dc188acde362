# The archives, their checksums, the krew manifest and the release on GitHub.
# hack/release.sh sets VERSION, and first copies deploy/ to .run/release/deploy with the name of the image filled in.
version: 2
project_name: fission-tenancy
dist: .run/release/dist

builds:
  - &program
    id: tenant-controller
    main: ./cmd/tenant-controller
    binary: tenant-controller
    targets: [linux_amd64, linux_arm64, darwin_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    mod_timestamp: "946684800" # 2000-01-01, as for the other files.
    ldflags: ["-s -w -X github.com/fission-tenancy/fission-tenancy/internal/version.Version={{ .Env.VERSION }}"]
  - <<: *program
    id: kubectl-tenancy
    main: ./cmd/kubectl-tenancy
    binary: kubectl-tenancy

archives:
  - id: everything
    name_template: "fission-tenancy_{{ .Env.VERSION }}_{{ .Os }}_{{ .Arch }}"
    # With fixed owners, modes and times, the same commit gives the same bytes.
    builds_info: {owner: root, group: root, mode: 0755}
    files:
      - {src: LICENSE, info: &file {owner: root, group: root, mode: 0644, mtime: "2000-01-01T00:00:00Z"}}
      - {src: .run/release/deploy, dst: deploy, info: *file}
      - {src: examples/guardrails, info: *file}
      - {src: examples/company, info: *file}
  # krew takes only an archive with one program.
  - id: plugin
    ids: [kubectl-tenancy]
    name_template: "kubectl-tenancy_{{ .Env.VERSION }}_{{ .Os }}_{{ .Arch }}"
    builds_info: {owner: root, group: root, mode: 0755}
    files: [{src: LICENSE, info: *file}]

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: .run/release/deploy/install.yaml
    - glob: .run/release/deploy/uninstall.yaml

krews:
  - name: tenancy
    ids: [plugin]
    homepage: https://github.com/fission-tenancy/fission-tenancy
    short_description: Manage the tenants of Fission
    description: |
      Onboards, suspends and offboards the tenants of Fission, and says why one has failed.
      Members of a tenant deploy functions and previews with it. The cluster needs fission-tenancy.
    # The manifest is attached to the release, for `kubectl krew install --manifest-url`. It goes to no index.
    repository: {name: krew-index}
    skip_upload: true

# CHANGELOG.md has the notes, with the upgrade steps.
changelog: {disable: true}

release:
  github: {owner: '{{ envOrDefault "GITHUB_REPOSITORY_OWNER" "fission-tenancy" }}', name: fission-tenancy}
  prerelease: auto
  header: See [the changelog](https://github.com/fission-tenancy/fission-tenancy/blob/{{ .Tag }}/CHANGELOG.md) before you upgrade.
  extra_files:
    - glob: .run/release/deploy/install.yaml
    - glob: .run/release/deploy/uninstall.yaml
    - glob: .run/release/dist/krew/tenancy.yaml
