package arena;

/** A legal move. Its fields are those on the game's page of rules. */
public final class Move {
    final int index;
    private final Value fields;

    Move(int index, Value fields) {
        this.index = index;
        this.fields = fields;
    }

    /** The move as people write it. */
    public String text() {
        return get("text").asString();
    }

    /** One of its fields, as in {@code move.get("column").asInt()}. */
    public Value get(String field) {
        return fields.get(field);
    }

    @Override
    public String toString() {
        return text();
    }
}
