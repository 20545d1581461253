# Builds the engine for every platform, and the artifacts that carry them all. See docs/releasing.md.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:
    inputs:
      publish:
        description: Upload to Maven Central and the Gradle Plugin Portal
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  engine:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, targets: x86_64-unknown-linux-gnu x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, targets: aarch64-unknown-linux-gnu aarch64-unknown-linux-musl }
          - { os: macos-15, targets: aarch64-apple-darwin x86_64-apple-darwin }
          - { os: windows-2025, targets: x86_64-pc-windows-msvc }
          - { os: windows-11-arm, targets: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: microsoft, java-version: 21 }
      - uses: actions/setup-python@v5
        with: { python-version: '3.12' }
      - if: runner.os == 'Linux'
        run: sudo apt-get install --yes musl && pip install cargo-zigbuild==0.24.1 ziglang==0.15.2
      - run: scripts/build-native ${{ matrix.targets }}
      - if: runner.os == 'Linux'
        run: scripts/load-test ${{ matrix.targets }}
      - name: Generate tests for the example with that engine
        run: |
          mvn --batch-mode --quiet -Dmaven.test.skip=true install
          version=$(mvn --batch-mode --quiet help:evaluate -Dexpression=project.version -DforceStdout)
          mvn --batch-mode --file example "dev.mocklesstester:mocklesstester-maven-plugin:$version:generate" \
            -Dmockless.executionsPerClass=1000
          find example/src/test -name '*MocklessTest.java' | grep .
      - uses: actions/upload-artifact@v4
        with: { name: 'natives-${{ matrix.os }}', path: target/natives }

  package:
    needs: engine
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: microsoft, java-version: 21 }
      - uses: gradle/actions/setup-gradle@v4
        with: { gradle-version: '8.9' }
      - uses: actions/download-artifact@v4
        with: { pattern: natives-*, path: target/natives, merge-multiple: true }
      - run: scripts/package "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REPOSITORY_OWNER"
        env:
          MAVEN_GPG_KEY: ${{ secrets.GPG_KEY }}
          MAVEN_GPG_PASSPHRASE: ${{ secrets.GPG_PASSPHRASE }}
      - uses: actions/upload-artifact@v4
        with: { name: release-bundle, path: target/release-bundle.zip }
      - name: Upload to Maven Central, where a maintainer then releases it
        if: inputs.publish
        run: |
          curl --fail-with-body --header "Authorization: Bearer $CENTRAL_TOKEN" --form bundle=@target/release-bundle.zip \
            'https://central.sonatype.com/api/v1/publisher/upload?publishingType=USER_MANAGED'
        env:
          CENTRAL_TOKEN: ${{ secrets.CENTRAL_TOKEN }}
      - run: gradle -p gradle-plugin/portal "$TASK" -PprojectUrl="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        env:
          TASK: ${{ inputs.publish && 'publishPlugins' || 'assemble' }}
          GRADLE_PUBLISH_KEY: ${{ secrets.GRADLE_PUBLISH_KEY }}
          GRADLE_PUBLISH_SECRET: ${{ secrets.GRADLE_PUBLISH_SECRET }}
