package dev.mocklesstester.fork.mutant;

import java.util.List;
import org.pitest.classinfo.ClassByteArraySource;
import org.pitest.mutationtest.build.CompoundInterceptorFactory;
import org.pitest.mutationtest.build.InterceptorParameters;
import org.pitest.mutationtest.build.MutationInterceptor;
import org.pitest.mutationtest.build.MutationInterceptorFactory;
import org.pitest.mutationtest.build.intercept.annotations.ExcludedAnnotationInterceptorFactory;
import org.pitest.mutationtest.build.intercept.equivalent.DivisionByMinusOneFilterFactory;
import org.pitest.mutationtest.build.intercept.equivalent.EqualsPerformanceShortcutFilterFactory;
import org.pitest.mutationtest.build.intercept.equivalent.EquivalentReturnMutationFilter;
import org.pitest.mutationtest.build.intercept.equivalent.NullFinalFieldAssignmentFilterFactory;
import org.pitest.mutationtest.build.intercept.groovy.GroovyFilterFactory;
import org.pitest.mutationtest.build.intercept.javafeatures.AssertionsFilterFactory;
import org.pitest.mutationtest.build.intercept.javafeatures.EnumFilterFactory;
import org.pitest.mutationtest.build.intercept.javafeatures.EnumSwitchFilterFactory;
import org.pitest.mutationtest.build.intercept.javafeatures.ForEachLoopFilterFactory;
import org.pitest.mutationtest.build.intercept.javafeatures.ImplicitNullCheckFilterFactory;
import org.pitest.mutationtest.build.intercept.javafeatures.InlinedFinallyBlockFilterFactory;
import org.pitest.mutationtest.build.intercept.javafeatures.MethodReferenceNullCheckFilterFactory;
import org.pitest.mutationtest.build.intercept.javafeatures.RecordFilterFactory;
import org.pitest.mutationtest.build.intercept.javafeatures.StringSwitchFilterFactory;
import org.pitest.mutationtest.build.intercept.javafeatures.TryWithResourcesFilterFactory;
import org.pitest.mutationtest.build.intercept.jspecify.JSpecifyNullFilterFactory;
import org.pitest.mutationtest.build.intercept.kotlin.KotlinFilterFactory;
import org.pitest.mutationtest.build.intercept.logging.LoggingCallsFilterFactory;
import org.pitest.mutationtest.build.intercept.lombok.LombokFilter;
import org.pitest.mutationtest.build.intercept.staticinitializers.StaticInitializerInterceptorFactory;
import org.pitest.mutationtest.build.intercept.timeout.AvoidForLoopCountersFilterFactory;
import org.pitest.mutationtest.build.intercept.timeout.InfiniteForLoopFilterFactory;
import org.pitest.mutationtest.build.intercept.timeout.InfiniteIteratorLoopFilterFactory;
import org.pitest.mutationtest.config.ReportOptions;

/** Builds the filters that PIT has on by default. */
final class PitFilters {
    private PitFilters() {}

    static MutationInterceptor create(ClassByteArraySource classes) {
        ReportOptions options = new ReportOptions();
        // PIT's Maven plugin and command line detect inlined code by default, though `ReportOptions` does not.
        options.setDetectInlinedCode(true);
        return new CompoundInterceptorFactory(List.of(), factories())
                .createInterceptor(options, null, classes, null, null, null);
    }

    /** The filters are listed here, as PIT's own discovery would search the user's class loader. */
    static List<MutationInterceptorFactory> factories() {
        return List.of(
                new AssertionsFilterFactory(),
                new AvoidForLoopCountersFilterFactory() {
                    @Override
                    public MutationInterceptor createInterceptor(InterceptorParameters parameters) {
                        return new ForLoopCounters();
                    }
                },
                new DivisionByMinusOneFilterFactory(),
                new EnumFilterFactory(),
                new EnumSwitchFilterFactory(),
                new EqualsPerformanceShortcutFilterFactory(),
                new EquivalentReturnMutationFilter(),
                new ExcludedAnnotationInterceptorFactory(),
                new ForEachLoopFilterFactory(),
                new GroovyFilterFactory(),
                new ImplicitNullCheckFilterFactory(),
                new InfiniteForLoopFilterFactory(),
                new InfiniteIteratorLoopFilterFactory(),
                new InlinedFinallyBlockFilterFactory(),
                new JSpecifyNullFilterFactory(),
                new KotlinFilterFactory(),
                new LoggingCallsFilterFactory(),
                new LombokFilter(),
                new MethodReferenceNullCheckFilterFactory(),
                new NullFinalFieldAssignmentFilterFactory(),
                new RecordFilterFactory(),
                new StaticInitializerInterceptorFactory(),
                new StringSwitchFilterFactory(),
                new TryWithResourcesFilterFactory());
    }
}
