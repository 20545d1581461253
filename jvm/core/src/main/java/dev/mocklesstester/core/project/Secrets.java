package dev.mocklesstester.core.project;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds and hides {@link OutsideValues} in a text, also when they are escaped, URL-encoded or in Base64. */
public final class Secrets {
    /** A value that is shorter than this is not treated as a secret, because it is in too many texts by chance. */
    private static final int SHORTEST = 6;

    /** Matches the password in a URL, and each value in a list of arguments or of URL parameters. */
    private static final Pattern PART = Pattern.compile("://[^:/@\\s]*:([^@\\s]+)@|(?:-D|[?&;])[\\w.-]+=([^\\s&;]+)");

    /** Each spelling of each secret, longest first, so that hiding a short one cannot leave part of a long one. */
    private final List<Form> forms;

    private Secrets(List<Form> forms) {
        this.forms = forms;
    }

    /** @param isPublic says whether a value, or a part of one, is no secret */
    static Secrets of(List<Map.Entry<String, String>> values, Predicate<String> isPublic) {
        List<Form> forms = new ArrayList<>();
        for (Map.Entry<String, String> named : values) {
            List<String> parts = new ArrayList<>(List.of(named.getValue()));
            for (Matcher part = PART.matcher(named.getValue()); part.find(); ) {
                parts.add(part.group(1) != null ? part.group(1) : part.group(2));
            }
            parts.removeIf(part -> part.length() < SHORTEST || isPublic.test(part));
            for (String part : parts) {
                spellings(part).forEach(text -> forms.add(new Form(named.getKey(), part, text)));
            }
        }
        forms.sort(Comparator.comparing(form -> -form.text.length()));
        return new Secrets(forms);
    }

    /** The names of the variables, properties and files whose values are in the text. */
    public SortedSet<String> sourcesIn(String text) {
        return forms.stream()
                .filter(form -> text.contains(form.text))
                .map(form -> form.source)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public String hideIn(String text) {
        String hidden = text;
        for (Form form : forms) {
            hidden = hidden.replace(form.text, "[withheld]");
        }
        return hidden;
    }

    /** Keeps only the secrets that occur in the text. */
    public Secrets foundIn(String text) {
        return new Secrets(
                forms.stream().filter(form -> text.contains(form.text)).collect(Collectors.toList()));
    }

    /** Drops the values that occur in a committed text, since anyone with the checkout can read those. */
    public Secrets notStatedIn(String text) {
        return new Secrets(
                forms.stream().filter(form -> !text.contains(form.value)).collect(Collectors.toList()));
    }

    public boolean isEmpty() {
        return forms.isEmpty();
    }

    private static SortedSet<String> spellings(String value) {
        byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
        SortedSet<String> spellings = new TreeSet<>(List.of(
                value,
                value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n"),
                URLEncoder.encode(value, StandardCharsets.UTF_8)));
        // Base64 works on groups of three bytes, so a value has three encodings, depending on its offset.
        for (int start = 0; start < 3; start++) {
            byte[] whole = Arrays.copyOfRange(bytes, start, bytes.length - (bytes.length - start) % 3);
            if (whole.length >= SHORTEST) {
                spellings.add(Base64.getEncoder().encodeToString(whole));
                spellings.add(Base64.getUrlEncoder().encodeToString(whole));
            }
        }
        return spellings;
    }

    private static final class Form {
        final String source;
        final String value;
        final String text;

        Form(String source, String value, String text) {
            this.source = source;
            this.value = value;
            this.text = text;
        }
    }
}
