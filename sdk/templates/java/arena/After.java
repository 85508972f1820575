package arena;

/** Where a move leads. What the seat cannot know, such as the next roll, is made up at random. */
public final class After {
    private final Value fields;

    After(Value fields) {
        this.fields = fields;
    }

    /** The game's own count for a seat. */
    public int points(int seat) {
        return fields.get("points").get(seat).asInt();
    }

    /** Whether the move ends the game. */
    public boolean isOver() {
        return !fields.get("scores").isNull();
    }

    /** A seat's share of the win, which is 0 while the game goes on. */
    public double score(int seat) {
        return isOver() ? fields.get("scores").get(seat).asDouble() : 0;
    }

    /** The seat that moves next, unless the game is over. */
    public int seat() {
        return fields.get("seat").asInt();
    }

    /** What that seat sees. */
    public Value view() {
        return fields.get("view");
    }
}
