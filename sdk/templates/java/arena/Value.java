package arena;

import java.util.List;
import java.util.Map;

/** A view or a part of one: a number, a text, a boolean, a list, named fields, or nothing. */
public final class Value {
    private final Object content;

    Value(Object content) {
        this.content = content;
    }

    /** A field, as in {@code view.get("roll")}. */
    public Value get(String field) {
        if (!has(field)) {
            throw new IllegalArgumentException("there is no field `" + field + "` in " + this);
        }
        return (Value) ((Map<?, ?>) content).get(field);
    }

    /** Whether it has this field. */
    public boolean has(String field) {
        return content instanceof Map && ((Map<?, ?>) content).containsKey(field);
    }

    /** An item of a list, from 0. */
    public Value get(int index) {
        return asList().get(index);
    }

    /** Whether it is nothing, as a Python bot's {@code None}. */
    public boolean isNull() {
        return content == null;
    }

    /** A whole number. */
    public int asInt() {
        return Math.toIntExact(asLong());
    }

    /** A whole number that may be large, such as a set of bits. */
    public long asLong() {
        return as(Long.class, "a whole number");
    }

    /** Any number. */
    public double asDouble() {
        return as(Number.class, "a number").doubleValue();
    }

    /** True or false. */
    public boolean asBoolean() {
        return as(Boolean.class, "a boolean");
    }

    /** A text. */
    public String asString() {
        return as(String.class, "a text");
    }

    /** A list's items. */
    @SuppressWarnings("unchecked")
    public List<Value> asList() {
        return as(List.class, "a list");
    }

    /** A list of whole numbers, as a new array. */
    public int[] asInts() {
        return asList().stream().mapToInt(Value::asInt).toArray();
    }

    /** A list of such lists, as a board's cells are. */
    public int[][] asGrid() {
        return asList().stream().map(Value::asInts).toArray(int[][]::new);
    }

    @Override
    public String toString() {
        return String.valueOf(content);
    }

    private <T> T as(Class<T> kind, String words) {
        if (!kind.isInstance(content)) {
            throw new IllegalStateException(this + " is not " + words);
        }
        return kind.cast(content);
    }
}
