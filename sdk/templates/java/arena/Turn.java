package arena;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** One decision. */
public final class Turn {
    private final Value setup;
    private final Value fields;
    private final Random random;
    private final Supplier<Value> askAfter;
    private final List<Move> moves = new ArrayList<>();
    private Value after;

    Turn(Value setup, Value fields, Random random, Supplier<Value> askAfter) {
        this.setup = setup;
        this.fields = fields;
        this.random = random;
        this.askAfter = askAfter;
        for (Value move : fields.get("moves").asList()) {
            moves.add(new Move(moves.size(), move));
        }
    }

    /** The legal moves. You may sort or shorten this list. */
    public List<Move> moves() {
        return moves;
    }

    /** All that the seat may know. Print it to see its fields. */
    public Value view() {
        return fields.get("view");
    }

    /** Where a move leads. The arena works that out at a turn's first call. */
    public After after(Move move) {
        if (after == null) {
            after = askAfter.get();
        }
        return new After(after.get(move.index));
    }

    /** The text of every move so far, in the games that share it. */
    public List<String> history() {
        List<String> texts = new ArrayList<>();
        fields.get("history").asList().forEach(text -> texts.add(text.asString()));
        return texts;
    }

    /** The bot's seat, from 0. */
    public int seat() {
        return setup.get("seat").asInt();
    }

    /** The number of seats. */
    public int seats() {
        return setup.get("seats").asInt();
    }

    /** The CPU seconds for this move, or infinity without that clock. */
    public double moveTime() {
        return seconds(setup.get("move_time"));
    }

    /** The CPU seconds for the rest of the game, or infinity without that clock. */
    public double timeLeft() {
        return seconds(fields.get("time_left"));
    }

    /** The text of one of the bot's options, as in {@code mybot:depth=3}, or else {@code usual}. */
    public String option(String name, String usual) {
        Value options = setup.get("options");
        return options.has(name) ? options.get(name).asString() : usual;
    }

    /** It is seeded for each game, so that a run's seed repeats its games. */
    public Random random() {
        return random;
    }

    private static double seconds(Value clock) {
        return clock.isNull() ? Double.POSITIVE_INFINITY : clock.asDouble();
    }
}
