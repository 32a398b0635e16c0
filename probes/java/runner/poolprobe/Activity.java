package poolprobe;

import java.util.concurrent.CountDownLatch;

/** One performance of a step. Compared by identity: the same step run again is another activity. */
final class Activity {
  private final Node step;
  private final Frame frame;

  /** Set while the step waits at a gate. */
  volatile CountDownLatch gate;

  Activity(Node step, Frame frame) {
    this.step = step;
    this.frame = frame;
  }

  /** What a thread that is blocked here waits for. */
  String describeWait() {
    String what = switch (step.text("do")) {
      case "await" -> "for gate " + step.text("gate");
      case "get" -> "for the future of " + step.text("task");
      case "acquire" -> "for a permit of " + step.text("semaphore");
      case "invoke_all" -> "for all of " + String.join(", ", step.texts("tasks"));
      case "invoke_any" -> "for any of " + String.join(", ", step.texts("tasks"));
      case "take" -> "for a task in the queue";
      case "put", "requeue" -> "for room in the queue";
      case "completion_take" -> "for a completed task";
      default -> "inside " + step.text("do");
    };
    return "waits " + what + frame.place();
  }
}
