package arena;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.util.Random;

/** Seats the class {@code Bot}, by the arena's protocol for programs. */
public final class Main {
    private static final int MAX_TRACE_CHARS = 8000;

    private final BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    private final PrintStream output = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    private Constructor<? extends Player> maker;
    private Value setup;
    private Player player;
    private Random random;

    private Main() {}

    /** Answers messages until there are no more. */
    public static void main(String[] arguments) {
        // Standard output is the protocol's.
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        System.setOut(System.err);
        Main seat = new Main();
        for (Value message = seat.read(); message != null; message = seat.read()) {
            try {
                seat.output.println(seat.answer(message));
            } catch (Throwable failure) {
                seat.output.println(report(failure));
            }
        }
    }

    private Value read() {
        try {
            String line = input.readLine();
            return line == null ? null : Json.parse(line);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private String answer(Value message) throws ReflectiveOperationException {
        switch (message.get("type").asString()) {
            case "load":
                setup = message;
                // The build writes the bot's full name as the jar's title.
                String name = Main.class.getPackage().getImplementationTitle();
                maker = Class.forName(name == null ? "Bot" : name).asSubclass(Player.class).getDeclaredConstructor();
                maker.setAccessible(true);
                return "{\"ready\": true}";
            case "start":
                random = new Random(message.get("seed").asLong());
                player = maker.newInstance();
                return "{}";
            case "turn":
                Move move = player.choose(new Turn(setup, message, random, this::askAfter));
                if (move == null) {
                    return "{\"error\": \"`choose` returned null; return one of `turn.moves()`\", \"fault\": \"illegal_move\"}";
                }
                return "{\"move\": " + move.index + "}";
            default:
                return "{}";
        }
    }

    private Value askAfter() {
        output.println("{\"ask\": \"after\"}");
        return read().get("after");
    }

    /** The first cause, with the frames that are the bot's own. */
    private static String report(Throwable failure) {
        while (failure.getCause() != null) {
            failure = failure.getCause();
        }
        StringBuilder trace = new StringBuilder(failure.toString());
        for (StackTraceElement frame : failure.getStackTrace()) {
            if (frame.getModuleName() == null && !frame.getClassName().startsWith("arena.")) {
                trace.append("\n    at ").append(frame);
            }
        }
        trace.setLength(Math.min(trace.length(), MAX_TRACE_CHARS));
        String fault = failure instanceof OutOfMemoryError ? ", \"fault\": \"memory\"" : "";
        return "{\"error\": " + Json.quote(trace.toString()) + fault + "}";
    }
}
