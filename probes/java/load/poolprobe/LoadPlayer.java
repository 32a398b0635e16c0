package poolprobe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;

/**
 * Plays a load on the JDK's executor, in real time, for `poolprobe load --jdk`. It draws no number
 * and works out no statistic: it is given each task, and says what happened to it.
 *
 * <p>Each line of input gets one line in answer. Times are nanoseconds from the start.
 *
 * <ol>
 *   <li>The settings, as JSON. The answer names the JDK.
 *   <li>Then batches: a time, and for each task that arrives before it, its arrival and the lengths
 *       of its parts. The answer comes `lead` before that time. It is "more" or "done", and the
 *       events since the last answer.
 * </ol>
 */
public final class LoadPlayer {
  private static final int WARM_UP_TASKS = 3000;

  private LoadPlayer() {}

  public static void main(String[] args) throws IOException {
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
      thrown.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    JsonObject settings = JsonParser.parseString(in.readLine()).getAsJsonObject();
    warmUp(settings);
    System.out.println("JDK " + System.getProperty("java.version"));

    long lead = settings.get("lead").getAsLong();
    LoadRun run = new LoadRun(settings, settings.get("end").getAsLong(), lead);
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      long[] batch = Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray();
      run.add(batch);
      run.log.sleepUntil(batch[0] - lead);
      System.out.println(run.log.take());
    }
    System.exit(0);
  }

  /** Loads and compiles the code on a pool of its own, or the first tasks would wait for that. */
  private static void warmUp(JsonObject settings) {
    int numbersPerTask = 1 + settings.getAsJsonArray("holds").size();
    long[] batch = new long[1 + WARM_UP_TASKS * numbersPerTask];
    batch[0] = 1;
    LoadRun run = new LoadRun(settings, 0, 0);
    run.add(batch);
    while (!run.log.take().startsWith("done")) {
      Thread.yield();
    }
    System.gc();
  }
}
