# Pushing a tag such as v0.1.0 makes a release with the tarball attached.
# It goes to npm too only if the repository has the secret NPM_TOKEN.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  pack:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: node scripts/with-node.mjs vitest run --project host test/host/install.test.ts
      - name: Pack
        run: |
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm pack
      - uses: actions/upload-artifact@v4
        with: { name: tarball, path: '*.tgz', if-no-files-found: error }

  # Apart from the build, so that no dependency's code runs beside the tokens.
  release:
    needs: pack
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
      id-token: write
    env:
      IS_PRERELEASE: ${{ contains(github.ref_name, '-') }}
      HAS_NPM_TOKEN: ${{ secrets.NPM_TOKEN != '' }}
    steps:
      - uses: actions/download-artifact@v4
        with: { name: tarball }
      - name: Attach the tarball to a release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" ./*.tgz --verify-tag --generate-notes "--prerelease=$IS_PRERELEASE"
      - uses: actions/setup-node@v4
        if: env.HAS_NPM_TOKEN == 'true'
        with: { node-version: 24 }
      - name: Publish to npm
        if: env.HAS_NPM_TOKEN == 'true'
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          NPM_TAG: ${{ env.IS_PRERELEASE == 'true' && 'next' || 'latest' }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#*:}:_authToken" "$NPM_TOKEN"
          npm publish ./*.tgz --provenance --tag "$NPM_TAG"
