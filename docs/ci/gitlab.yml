# Add to .gitlab-ci.yml, and create a pipeline schedule. MOCKLESS_PUSH_TOKEN is a masked variable that holds a project
# access token with the write_repository scope.
.mocklesstester:
  image: maven:3.9-eclipse-temurin-21
  stage: test
  variables:
    PLUGIN: dev.mocklesstester:mocklesstester-maven-plugin:0.1.0
    # The history says which classes changed lately.
    GIT_DEPTH: '0'
  cache:
    key: mocklesstester
    paths: [.mocklesstester/]
    policy: pull

mocklesstester-shard:
  extends: .mocklesstester
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  parallel: 4
  timeout: 90m
  script:
    - >
      mvn --batch-mode "$PLUGIN:generate" -Dmockless.shard="$CI_NODE_INDEX/$CI_NODE_TOTAL" -Dmockless.maxMinutes=60
      -Dmockless.stateDir="$PWD/.mocklesstester" -Dmockless.shardDir="$PWD/mocklesstester-shards"
  artifacts:
    paths: [mocklesstester-shards/]
    expire_in: 3 days

mocklesstester-aggregate:
  extends: .mocklesstester
  needs: [mocklesstester-shard]
  rules:
    # After a shard has failed too: aggregate names it, and keeps the work of the others.
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: always
  resource_group: mocklesstester
  cache:
    policy: pull-push
    when: always
  script:
    - >
      mvn --batch-mode "$PLUGIN:aggregate"
      -Dmockless.stateDir="$PWD/.mocklesstester" -Dmockless.shardDir="$PWD/mocklesstester-shards"
    - |
      git ls-files -z --others --modified --exclude-standard ':(glob)**/src/test/**' | xargs -0 -r git add --
      if git diff --cached --quiet; then exit 0; fi
      git -c user.name=MocklessTester -c user.email=mocklesstester@example.invalid \
        commit --quiet -m 'Add generated tests' -m "$(head -c 60000 target/mocklesstester/summary.md)"
      git push --force -o merge_request.create -o merge_request.target="$CI_COMMIT_REF_NAME" \
        "https://oauth2:$MOCKLESS_PUSH_TOKEN@$CI_SERVER_HOST/$CI_PROJECT_PATH.git" HEAD:refs/heads/mocklesstester
  artifacts:
    when: always
    paths: [target/mocklesstester/index.html]
