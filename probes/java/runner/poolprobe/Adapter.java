package poolprobe;

import java.util.List;
import java.util.concurrent.Executor;

/**
 * What you implement to run the scenarios on a Java pool of your own. See docs/java-pools.md.
 *
 * <p>An adapter maps calls; it does not add behaviour. Each pool gets a new one. A step calls the
 * public method that has ThreadPoolExecutor's name and parameters for it: the adapter's if it has
 * one, or else the pool's. If neither has, the scenario is unsupported, or the field is missing.
 */
public interface Adapter {
  Executor create(Context context) throws Exception;

  /** What the pool lacks by design, such as "interruption". */
  default List<String> lacks() {
    return List.of();
  }

  /** After the scenario, for a pool that has neither shutdownNow nor shutdown. */
  default void cleanUp() throws Exception {}
}
