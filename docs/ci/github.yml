# Save as .github/workflows/mocklesstester.yml, and let Actions create pull requests (Settings, Actions, General).
name: Nightly tests

on:
  schedule:
    - cron: '17 1 * * *'
  workflow_dispatch:

concurrency: mocklesstester

permissions:
  contents: read

env:
  PLUGIN: dev.mocklesstester:mocklesstester-maven-plugin:0.1.0

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          # The history says which classes changed lately.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 21, cache: maven }
      - uses: actions/cache/restore@v4
        with:
          path: .mocklesstester
          key: mocklesstester-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: mocklesstester-
      - name: Search
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          mvn --batch-mode "$PLUGIN:generate" -Dmockless.shard="$SHARD" -Dmockless.maxMinutes=60 \
            -Dmockless.stateDir="$PWD/.mocklesstester" -Dmockless.shardDir="$RUNNER_TEMP/shards"
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shards
          overwrite: true
          retention-days: 3

  aggregate:
    needs: shard
    # After a shard has failed too: aggregate names it, and keeps the work of the others.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 21, cache: maven }
      - uses: actions/cache/restore@v4
        with:
          path: .mocklesstester
          key: mocklesstester-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: mocklesstester-
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/shards
      - name: Join and verify
        run: |
          mvn --batch-mode "$PLUGIN:aggregate" \
            -Dmockless.stateDir="$PWD/.mocklesstester" -Dmockless.shardDir="$RUNNER_TEMP/shards"
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: .mocklesstester
          key: mocklesstester-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: target/mocklesstester/index.html
          overwrite: true
      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git ls-files -z --others --modified --exclude-standard ':(glob)**/src/test/**' | xargs -0 -r git add --
          if git diff --cached --quiet; then exit 0; fi
          git -c user.name=MocklessTester -c user.email=mocklesstester@example.invalid commit -m 'Add generated tests'
          git push --force origin HEAD:refs/heads/mocklesstester
          summary=target/mocklesstester/summary.md
          if [ -n "$(gh pr list --head mocklesstester --state open --json number --jq '.[].number')" ]; then
            gh pr edit mocklesstester --body-file "$summary"
          else
            gh pr create --head mocklesstester --base "$GITHUB_REF_NAME" --title 'Add generated tests' --body-file "$summary"
          fi
