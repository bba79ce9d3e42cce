name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  # Keeps a pull request open that turns the changesets into versions and changelogs. Merging it publishes them, but
  # only if the repository has an NPM_TOKEN secret.
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      # changesets publishes through pnpm, which puts versions in place of `workspace:^`.
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: .ci/run
      - uses: changesets/action@v1
        with:
          version: pnpm exec changeset version
          publish: ${{ secrets.NPM_TOKEN != '' && 'pnpm exec changeset publish' || '' }}
          commit: Version the packages
          title: Version the packages
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
