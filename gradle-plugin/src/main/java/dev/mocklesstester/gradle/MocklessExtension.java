package dev.mocklesstester.gradle;

import org.gradle.api.Action;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Nested;

/** The {@code mockless} block, with one property for each option. The task {@code mocklessHelp} explains them. */
public interface MocklessExtension {
    ListProperty<String> getClasses();

    ListProperty<String> getExclude();

    ListProperty<String> getTests();

    Property<Number> getMaxMinutes();

    Property<Number> getSecondsPerClass();

    Property<Number> getExecutionsPerClass();

    Property<Number> getSeed();

    Property<Number> getWorkers();

    Property<String> getWorkerHeap();

    Property<Boolean> getSkip();

    Property<Boolean> getDryRun();

    Property<Boolean> getIgnoreExistingTests();

    RegularFileProperty getBaselineExec();

    Property<String> getTestSuffix();

    DirectoryProperty getOutputDir();

    Property<String> getTestSuite();

    Property<Boolean> getInjectFields();

    Property<Boolean> getAppend();

    Property<String> getTag();

    Property<Boolean> getFakes();

    ListProperty<String> getFakeTypes();

    Property<String> getBaseClass();

    ListProperty<String> getFactoryClasses();

    ListProperty<String> getNeverCall();

    DirectoryProperty getStateDir();

    Property<String> getSince();

    Property<String> getAgainst();

    Property<String> getShard();

    DirectoryProperty getShardDir();

    Property<Boolean> getAccept();

    Property<Boolean> getFailOnFindings();

    Property<Boolean> getFailOnDifferences();

    Property<Boolean> getFailOnProblems();

    Property<Number> getMinLine();

    Property<Number> getMinBranch();

    Property<Number> getMinMutation();

    RegularFileProperty getNativeLibrary();

    Property<String> getEngine();

    @Nested
    Llm getLlm();

    default void llm(Action<? super Llm> settings) {
        settings.execute(getLlm());
    }

    @Nested
    Experimental getExperimental();

    interface Llm {
        Property<String> getProvider();

        Property<String> getUrl();

        Property<String> getModel();

        Property<String> getCommand();

        Property<String> getApiKeyEnv();

        Property<String> getServerId();

        Property<String> getApiKeyHeader();

        ListProperty<String> getHeaders();

        Property<Number> getTimeoutSeconds();

        Property<Number> getRetries();

        Property<Number> getConcurrency();

        Property<Boolean> getCache();

        Property<Number> getTokenBudget();

        Property<Number> getCostBudget();

        Property<Number> getInputPrice();

        Property<Number> getOutputPrice();

        Property<Number> getTemperature();

        Property<Number> getContextTokens();

        Property<Number> getOutputTokens();

        DirectoryProperty getPromptDir();

        Property<Number> getTargetCoverage();

        Property<Number> getTokensPerClass();

        Property<Number> getIterations();

        Property<Number> getRepairs();

        Property<Number> getPatience();

        Property<Number> getPaths();

        Property<Number> getMinPlans();

        Property<Number> getMaxPlans();

        Property<Number> getUsages();

        Property<Number> getTestSeconds();

        Property<Number> getSliceComplexity();

        Property<Boolean> getPolishNames();

        Property<Boolean> getPolishValues();
    }

    interface Experimental {
        ListProperty<String> getWithout();
    }
}
