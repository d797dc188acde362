# A GitHub workflow that gives each pull request a preview. Copy it to .github/workflows in the repository that has your specs.
# The runner needs kubectl, kubectl-tenancy and fission on its PATH, and a kubeconfig for the team's CI account.
name: Preview
on:
  pull_request:
    types: [opened, reopened, synchronize, closed]
permissions:
  contents: read
# A push and the close of one pull request take turns.
concurrency: preview-${{ github.head_ref }}
env:
  TENANT: pay-dev
  # The author chooses the branch's name, so it reaches the shell only as a variable. Another repository of the team may have a branch of the same name.
  BRANCH: ${{ github.event.repository.name }}/${{ github.head_ref }}
jobs:
  deploy:
    # The code of a fork must not run with the account's token.
    if: github.event.action != 'closed' && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - name: Deploy the branch to its preview
        run: |
          preview=$(kubectl tenancy preview -n "$TENANT" --lifetime 48h -- "$BRANCH")
          kubectl tenancy fission -n "$preview" -- spec apply --delete
  close:
    if: github.event.action == 'closed' && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: self-hosted
    steps:
      - name: Delete the preview
        run: kubectl tenancy preview -n "$TENANT" --delete -- "$BRANCH"
