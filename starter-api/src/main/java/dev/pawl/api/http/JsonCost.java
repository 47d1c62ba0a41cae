package dev.pawl.api.http;

import java.io.OutputStream;

/** Estimates from a JSON body's bytes how much heap it takes to parse and store it. A body's length says too little. */
final class JsonCost extends OutputStream {
    /** An object for a name or a value, and its place in a list or a map. */
    private static final int PER_VALUE = 96;

    private boolean inString;
    private boolean escaped;
    private long length;
    private int bytesPerChar = 1;

    private long size;
    private long values;
    private long strings;
    private long parsing;

    /** The strings stay. Beside them are first the parser's buffers, and then their decoded bytes. */
    long heapBytes() {
        return values * PER_VALUE + strings + Math.max(Math.max(parsing, parsingThis()), size);
    }

    @Override
    public void write(int value) {
        size++;
        if (!inString) {
            inString = value == '"';
            values += value == ',' || value == ':' || value == '[' || value == '{' ? 1 : 0;
        } else if (value == '"' && !escaped) {
            strings += length * bytesPerChar;
            parsing = Math.max(parsing, parsingThis());
            inString = false;
            length = 0;
            bytesPerChar = 1;
        } else {
            length++;
            if ((value & 0x80) != 0 || (escaped && value == 'u')) {
                bytesPerChar = 2;
            }
            escaped = !escaped && value == '\\';
        }
    }

    /** The parser collects two-byte characters, and joins them in a builder as wide as the string. */
    private long parsingThis() {
        return length * (bytesPerChar == 1 ? 3 : 4);
    }
}
