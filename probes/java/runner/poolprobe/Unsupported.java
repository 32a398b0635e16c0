package poolprobe;

/** Thrown for what the pool has no equivalent of. An Error, so that the pool does not catch it. */
@SuppressWarnings("serial")
public final class Unsupported extends Error {
  /** `what` completes "the pool has no ...". */
  public Unsupported(String what) {
    super("the pool has no " + what);
  }
}
