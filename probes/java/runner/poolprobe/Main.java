package poolprobe;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Runs scenarios: one from a file, or one a line from standard input. The pools are this JDK's, or
 * those of the adapter that {@link Prepare} has put on the class path.
 */
public final class Main {
  private static final PrintStream OUT = new PrintStream(System.out, true, StandardCharsets.UTF_8);

  /** A shell's status for a command that cannot be run, which ends the whole check. */
  private static final int CANNOT_START = 126;

  private static Supplier<Adapter> adapters = JdkAdapter::new;

  private Main() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length != 1) {
      System.err.println("usage: poolprobe.Main FILE | --serve");
      System.exit(2);
    }
    String lack = Settler.whatIsLacking();
    if (lack != null) {
      System.err.println(lack);
      System.exit(CANNOT_START);
    }
    System.setOut(System.err); // a subject may log
    if (Boolean.getBoolean("poolprobe.subject")) {
      // The runner itself only ever halts.
      Runtime.getRuntime().addShutdownHook(
          new Thread(() -> System.err.println("the subject called System.exit")));
      Supervisor.startCleaner();
      TimerThread.get();
      JvmThreads.noteOurOwn();
      adapters = Prepare::newAdapter;
    }
    if (args[0].equals("--serve")) {
      serve();
    } else {
      OUT.println(answer(Files.readString(Path.of(args[0]))));
    }
    // An orderly exit would wait for any thread that a scenario left behind.
    Runtime.getRuntime().halt(0);
  }

  /** Ends the whole check: no scenario could do better. */
  static Error cannotStart(Throwable cause) {
    System.err.println(Prepare.explain(cause));
    Runtime.getRuntime().halt(CANNOT_START);
    return new Thrown.Abandoned();
  }

  private static void serve() throws IOException, InterruptedException {
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      JsonObject answer = answer(line);
      OUT.println(answer);
      if (answer.has("retire")) {
        return;
      }
    }
  }

  private static JsonObject answer(String text) throws InterruptedException {
    JsonObject answer;
    try {
      var scenario = new Node(JsonParser.parseString(text).getAsJsonObject());
      WarmUp.before(scenario);
      answer = new Supervisor(new Run(scenario, adapters)).supervise();
      answer.add("lacks", Json.of(adapters.get().lacks()));
    } catch (RuntimeException e) {
      answer = Json.object("error", "not a scenario as `poolprobe` hands them over: " + e);
    }
    answer.addProperty("runtime",
        System.getProperty("java.runtime.name") + " (build "
            + System.getProperty("java.runtime.version") + ")");
    answer.addProperty("java_feature", Runtime.version().feature());
    return answer;
  }
}
