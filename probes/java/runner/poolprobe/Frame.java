package poolprobe;

/**
 * Where steps are running.
 *
 * @param place for the stuck report, such as " in task A"
 * @param repeats whether the steps can run many times, so that their outcomes form lists
 * @param turn which run of a task body this is
 * @param subject what a hook was called with
 */
record Frame(String place, boolean repeats, int turn, Runnable subject) {
  static final Frame SCRIPT = new Frame("", false, 0, null);

  static Frame ofTask(String name, int turn) {
    return new Frame(" in task " + name, true, turn, null);
  }

  static Frame ofHook(String point, Runnable subject) {
    return new Frame(" in the " + point + " hook", true, 0, subject);
  }

  Frame spawned() {
    return new Frame("", repeats, 0, null);
  }
}
