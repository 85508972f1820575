package arena;

/** What the class {@code Bot} implements. The arena makes one for each game. */
public interface Player {
    /** Gives one of {@code turn.moves()}. It is called only when there are two or more. */
    Move choose(Turn turn);
}
