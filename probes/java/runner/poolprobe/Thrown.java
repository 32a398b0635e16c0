package poolprobe;

import com.google.gson.JsonObject;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** The exceptions of `throw` steps, and the JSON form of any exception. */
@SuppressWarnings("serial")
final class Thrown {
  /** Unwinds a thread whose run has already ended in an error. */
  static final class Abandoned extends Error {}

  /** Only a scenario's own messages are recorded: the JDK's hold addresses and counts. */
  private interface Scripted {}

  private static final class IllegalState extends IllegalStateException implements Scripted {
    IllegalState(String message) {
      super(message);
    }
  }

  private static final class Cancellation extends CancellationException implements Scripted {
    Cancellation(String message) {
      super(message);
    }
  }

  private static final class Interrupted extends InterruptedException implements Scripted {
    Interrupted(String message) {
      super(message);
    }
  }

  private Thrown() {}

  static Exception illegalState(String message) {
    return new IllegalState(message);
  }

  static Exception by(Node step) {
    String message = step.text("message");
    return switch (step.text("type")) {
      case "cancellation" -> new Cancellation(message);
      case "interrupted" -> new Interrupted(message);
      default -> new IllegalState(message);
    };
  }

  /** The keys are in the C++ runner's order, so that messages which quote it read alike. */
  static JsonObject describe(Throwable thrown) {
    var description = new JsonObject();
    if (thrown instanceof Scripted) {
      description.addProperty("message", thrown.getMessage());
    } else if ((thrown instanceof ExecutionException || thrown instanceof CompletionException)
        && thrown.getCause() != null) {
      description.add("cause", describe(thrown.getCause()));
    }
    description.addProperty("threw", nearestJdkClass(thrown).getSimpleName());
    return description;
  }

  /** A subject's own kind of RejectedExecutionException is caught as the JDK's is. */
  private static Class<?> nearestJdkClass(Throwable thrown) {
    Class<?> type = thrown.getClass();
    while (!type.getName().startsWith("java.")) {
      type = type.getSuperclass();
    }
    return type;
  }

  /** Lets a checked exception leave a Runnable or a hook unwrapped. */
  @SuppressWarnings("unchecked")
  static <T extends Throwable> Error unchecked(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
