package poolprobe;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** Passes every call on, and has each task named on its way in. */
final class NamingExecutor extends AbstractExecutorService {
  private final ExecutorService service;
  private final Names names;

  NamingExecutor(ExecutorService service, Names names) {
    this.service = service;
    this.names = names;
  }

  @Override
  public void execute(Runnable task) {
    names.of(task);
    service.execute(task);
  }

  @Override
  public void shutdown() {
    service.shutdown();
  }

  @Override
  public List<Runnable> shutdownNow() {
    return service.shutdownNow();
  }

  @Override
  public boolean isShutdown() {
    return service.isShutdown();
  }

  @Override
  public boolean isTerminated() {
    return service.isTerminated();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return service.awaitTermination(timeout, unit);
  }
}
