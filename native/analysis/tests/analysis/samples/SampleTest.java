package p;

import java.io.IOException;
import java.io.StringWriter;

class SampleTest {
    private static final char[] MARKS = {'a', '\n'};
    private Sample sample;

    private static class Fixed implements Sample.Source<String> {
        @Override
        public String next() {
            return """
                text \
                block""" + MARKS[0];
        }
    }

    void setUp() throws IOException {
        sample = new Sample(new Fixed());
        fill(2);
    }

    private void fill(int count) {
        for (int i = 0; i < count; i++) {
            sample.with(label(i));
        }
    }

    private static String label(long number) {
        return "item" + (number - -1L);
    }

    void testCounts() {
        sample.with("last");
        assert sample.count(1.5, () -> 2.5) == 0;
    }

    void testWrapsAWriter() throws IOException {
        try (StringWriter out = new StringWriter()) {
            out.write("x");
            var other = new Sample(new Sample.Source<StringBuffer>() {
                public StringBuffer next() {
                    return out.getBuffer();
                }
            });
            other.close();
        }
    }
}
