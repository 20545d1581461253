package dev.mocklesstester.fork.gate.compile;

import dev.mocklesstester.fork.gate.Command;
import dev.mocklesstester.fork.gate.Reply;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;

/** Hands each class file to the source that it came from, and writes nothing to disk. */
final class MemoryFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
    MemoryFiles(StandardJavaFileManager files) {
        super(files);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
            Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
        Reply.Unit unit = ((SourceFile) sibling).unit;
        return new SimpleJavaFileObject(uriOf(className + kind.extension), kind) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        unit.classes.put(className, Base64.getEncoder().encodeToString(toByteArray()));
                    }
                };
            }
        };
    }

    private static URI uriOf(String path) {
        try {
            return new URI("memory", null, "/" + path, null);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(path + " is no name for a class", e);
        }
    }

    static final class SourceFile extends SimpleJavaFileObject {
        final Reply.Unit unit = new Reply.Unit();
        /** This is set at the first syntax error. Later errors are dropped, since they may be about sound code. */
        boolean misparsed;

        private final String text;

        SourceFile(Command.Source source) {
            super(uriOf(source.name + Kind.SOURCE.extension), Kind.SOURCE);
            text = source.text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }
    }
}
