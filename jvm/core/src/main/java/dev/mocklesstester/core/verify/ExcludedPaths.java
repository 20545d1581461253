package dev.mocklesstester.core.verify;

import dev.mocklesstester.core.io.Disk;
import dev.mocklesstester.core.job.Job;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Makes Error Prone treat the {@link OfferedFiles} as it will once they are in the source tree. They lie below the
 * build folder, which builds often exclude, and under another prefix than a pattern may spell out.
 */
public final class ExcludedPaths {
    private static final Pattern FLAG = Pattern.compile("(?<=-XepExcludedPaths:)\\S+");

    private ExcludedPaths() {}

    /** Returns a compiler argument, with any {@code -XepExcludedPaths} in it adapted to the offered files. */
    public static String fitted(Job job, String argument) {
        Matcher flag = FLAG.matcher(argument);
        List<Path> offered = flag.find() ? Disk.filesBelow(job.offeredSources()) : List.of();
        if (offered.isEmpty()) {
            return argument;
        }
        Pattern excluded;
        try {
            excluded = Pattern.compile(flag.group());
        } catch (PatternSyntaxException e) {
            return argument; // The compiler will say so.
        }
        boolean anyTooLenient = false;
        boolean allExcludedThere = true;
        for (Path source : offered) {
            boolean isExcludedThere = matches(excluded, job.outputDir().resolve(source));
            anyTooLenient |=
                    !isExcludedThere && matches(excluded, job.offeredSources().resolve(source));
            allExcludedThere &= isExcludedThere;
        }
        if (allExcludedThere) {
            return flag.replaceFirst(".*");
        }
        if (anyTooLenient) {
            // Exempt only our files from the pattern, so that the output of annotation processors stays excluded.
            return flag.replaceFirst("(?!.*/mocklesstester/verify/sources/)(?:$0)");
        }
        return argument;
    }

    private static boolean matches(Pattern pattern, Path file) {
        return pattern.matcher(file.toString().replace(File.separatorChar, '/')).matches();
    }
}
