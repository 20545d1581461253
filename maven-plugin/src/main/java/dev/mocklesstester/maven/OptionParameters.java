package dev.mocklesstester.maven;

import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.codehaus.plexus.configuration.PlexusConfiguration;

/**
 * Tells Maven and IDEs which elements the plugin's configuration may have. {@link PomOptions} reads their values, and
 * {@code dev.mocklesstester.core.options.Option} defines them; a test keeps the two lists equal.
 */
abstract class OptionParameters extends AbstractMojo {
    @Parameter
    private PlexusConfiguration classes;

    @Parameter
    private PlexusConfiguration exclude;

    @Parameter
    private PlexusConfiguration tests;

    @Parameter
    private PlexusConfiguration maxMinutes;

    @Parameter
    private PlexusConfiguration secondsPerClass;

    @Parameter
    private PlexusConfiguration executionsPerClass;

    @Parameter
    private PlexusConfiguration seed;

    @Parameter
    private PlexusConfiguration workers;

    @Parameter
    private PlexusConfiguration workerHeap;

    @Parameter
    private PlexusConfiguration skip;

    @Parameter
    private PlexusConfiguration dryRun;

    @Parameter
    private PlexusConfiguration ignoreExistingTests;

    @Parameter
    private PlexusConfiguration baselineExec;

    @Parameter
    private PlexusConfiguration testSuffix;

    @Parameter
    private PlexusConfiguration outputDir;

    @Parameter
    private PlexusConfiguration testSuite;

    @Parameter
    private PlexusConfiguration injectFields;

    @Parameter
    private PlexusConfiguration append;

    @Parameter
    private PlexusConfiguration tag;

    @Parameter
    private PlexusConfiguration fakes;

    @Parameter
    private PlexusConfiguration fakeTypes;

    @Parameter
    private PlexusConfiguration baseClass;

    @Parameter
    private PlexusConfiguration factoryClasses;

    @Parameter
    private PlexusConfiguration neverCall;

    @Parameter
    private PlexusConfiguration stateDir;

    @Parameter
    private PlexusConfiguration since;

    @Parameter
    private PlexusConfiguration against;

    @Parameter
    private PlexusConfiguration shard;

    @Parameter
    private PlexusConfiguration shardDir;

    @Parameter
    private PlexusConfiguration accept;

    @Parameter
    private PlexusConfiguration failOnFindings;

    @Parameter
    private PlexusConfiguration failOnDifferences;

    @Parameter
    private PlexusConfiguration failOnProblems;

    @Parameter
    private PlexusConfiguration minLine;

    @Parameter
    private PlexusConfiguration minBranch;

    @Parameter
    private PlexusConfiguration minMutation;

    @Parameter
    private PlexusConfiguration nativeLibrary;

    @Parameter
    private PlexusConfiguration engine;

    @Parameter
    private PlexusConfiguration llm;

    @Parameter
    private PlexusConfiguration experimental;
}
