package dev.mocklesstester.fork.gate.compile;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Base64;

/** Converts source files with the very charset that javac will read them with. It never replaces a character. */
public final class SourceEncoding {
    private final Charset charset;

    public SourceEncoding(String name) {
        charset = Charset.forName(name);
    }

    public String decode(String base64) throws CharacterCodingException {
        return charset.newDecoder()
                .decode(ByteBuffer.wrap(Base64.getDecoder().decode(base64)))
                .toString();
    }

    public String encode(String text) throws CharacterCodingException {
        ByteBuffer bytes = charset.newEncoder().encode(CharBuffer.wrap(text));
        return Base64.getEncoder().encodeToString(Arrays.copyOf(bytes.array(), bytes.limit()));
    }
}
