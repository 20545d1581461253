# Save as .github/workflows/mocklesstester-diff.yml.
name: Behaviour changes

on: pull_request

concurrency:
  group: mocklesstester-diff-${{ github.ref }}
  cancel-in-progress: true

permissions:
  contents: read

env:
  PLUGIN: dev.mocklesstester:mocklesstester-maven-plugin:0.1.0

jobs:
  diff:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # The old side is the commit at which the two branches part.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 21, cache: maven }
      # Add -Dmockless.failOnDifferences=true to make this a check that fails.
      - name: Compare
        run: mvn --batch-mode "$PLUGIN:diff" -Dmockless.since="origin/$GITHUB_BASE_REF"
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat target/mocklesstester/diff/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: diff
          path: target/mocklesstester/diff
          overwrite: true

  # The only job that may write. It runs none of the project's code. A fork's token cannot comment.
  comment:
    needs: diff
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-24.04
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: diff
          path: ${{ runner.temp }}/diff
      - name: Write or update the comment
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          issues=repos/$GITHUB_REPOSITORY/issues
          ours='select(.user.login == "github-actions[bot]" and (.body | startswith("## MocklessTester diff")))'
          earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq ".[] | $ours | .id" | tail -n 1)
          if [ -n "$earlier" ]; then
            gh api --silent --method PATCH "$issues/comments/$earlier" --field "body=@$RUNNER_TEMP/diff/summary.md"
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/diff/summary.md"
          fi
