package dev.mocklesstester.core.engine;

import com.google.gson.annotations.SerializedName;
import java.util.List;

/** A broken contract or a crash. {@code docs/contracts.md} describes the fields. */
public final class Finding {
    public String id;

    @SerializedName("class")
    String className;

    String method;
    String disagreesWith;
    public String contract;
    String rule;
    public String clause;
    String source;
    public String file;
    public Integer line;
    public String message;

    /** The path of the failing test, relative to the work folder. */
    public String test;

    String testSource;
    public boolean suppressed;

    public String place() {
        return className + "#" + method + (line == null ? "" : ":" + line);
    }

    /** Returns the words between {@link #place} and {@link #contract} in a sentence. */
    public String verb() {
        return "crash".equals(source) ? " fails with " : " breaks ";
    }

    /** The fields of {@code findings.json} that the console shows. */
    public static final class File {
        public List<Finding> findings;
        public List<CheckedClass> classes;
        public List<String> left;
        public List<String> notes;
    }

    public static final class CheckedClass {
        @SerializedName("class")
        public String name;

        public List<String> notes;
    }
}
