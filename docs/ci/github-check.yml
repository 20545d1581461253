# Save as .github/workflows/mocklesstester-check.yml.
name: Check tests

on: pull_request

concurrency:
  group: mocklesstester-check-${{ github.ref }}
  cancel-in-progress: true

permissions:
  contents: read

env:
  PLUGIN: dev.mocklesstester:mocklesstester-maven-plugin:0.1.0

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # The changed tests are counted from the commit at which the two branches part.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 21, cache: maven }
      # Add -Dmockless.failOnProblems=true to make this a check that fails.
      - name: Judge the changed tests
        run: mvn --batch-mode "$PLUGIN:check" -Dmockless.since="origin/$GITHUB_BASE_REF"
      # There is no SARIF file if check could not run, or was skipped.
      - name: Collect the results
        id: collect
        if: ${{ !cancelled() }}
        run: |
          mkdir -p "$RUNNER_TEMP/check"
          cp target/mocklesstester/check.* "$RUNNER_TEMP/check"
          if [ -f "$RUNNER_TEMP/check/check.sarif" ]; then echo sarif=true >> "$GITHUB_OUTPUT"; fi
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: check
          path: ${{ runner.temp }}/check
          overwrite: true
    outputs:
      sarif: ${{ steps.collect.outputs.sarif }}

  # The only job that may write. It runs none of the project's code.
  annotate:
    needs: check
    if: ${{ !cancelled() && needs.check.outputs.sarif == 'true' }}
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: check
          path: ${{ runner.temp }}/check
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/check/check.sarif
