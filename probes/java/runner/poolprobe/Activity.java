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

  boolean isInScript() {
    return frame == Frame.SCRIPT;
  }

  /** What a thread that is blocked here waits for. */
  String describeWait() {
    return Traits.waitIn(step) + frame.place();
  }
}
