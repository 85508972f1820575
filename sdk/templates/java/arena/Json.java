package arena;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JDK has no JSON, and a build can fetch nothing. This reads only the arena's, which is sound. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Value parse(String text) {
        return new Json(text).value();
    }

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            boolean isPlain = c >= ' ' && c != '"' && c != '\\';
            quoted.append(isPlain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
        }
        return quoted.append('"').toString();
    }

    /** The start of the next value or closing bracket. */
    private char peek() {
        while (" \t,:".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return text.charAt(at);
    }

    private Value value() {
        switch (peek()) {
            case '{':
                Map<String, Value> fields = new LinkedHashMap<>();
                for (at++; peek() != '}'; ) {
                    fields.put(string(), value());
                }
                at++;
                return new Value(fields);
            case '[':
                List<Value> items = new ArrayList<>();
                for (at++; peek() != ']'; ) {
                    items.add(value());
                }
                at++;
                return new Value(items);
            case '"':
                return new Value(string());
            default:
                return new Value(word());
        }
    }

    private String string() {
        StringBuilder read = new StringBuilder();
        for (at++; text.charAt(at) != '"'; at++) {
            char c = text.charAt(at);
            if (c != '\\') {
                read.append(c);
            } else if (text.charAt(++at) == 'u') {
                read.append((char) Integer.parseInt(text.substring(at + 1, at + 5), 16));
                at += 4;
            } else {
                read.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at))));
            }
        }
        at++;
        return read.toString();
    }

    private Object word() {
        int start = at;
        while (" ,]}".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        if (Character.isLetter(word.charAt(0))) {
            return word.equals("null") ? null : Boolean.valueOf(word);
        }
        try {
            return Long.valueOf(word);
        } catch (NumberFormatException notWhole) {
            return Double.valueOf(word);
        }
    }
}
