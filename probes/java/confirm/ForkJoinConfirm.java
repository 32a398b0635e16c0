import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinPool.ForkJoinWorkerThreadFactory;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** How JDK 17's ForkJoinPool, in first-in, first-out mode, differs from ThreadPoolExecutor. */
public class ForkJoinConfirm extends Confirm {
  private static final ForkJoinWorkerThreadFactory THREADS =
      ForkJoinPool.defaultForkJoinWorkerThreadFactory;

  public static void main(String[] arguments) {
    confirm("returns no tasks from shutdownNow, and cancels their futures",
        ForkJoinConfirm::cancelsDropped);
    confirm("keeps a worker whose task throws, after telling its uncaught-exception handler",
        ForkJoinConfirm::survives);
    confirm("gives a task to an idle worker even below its size", () -> reusesIdle(pool(2)));
    confirm("wakes the worker that became idle last", () -> wakesLatest(() -> pool(3)));
    confirm("leaves one task's interrupt flag set for the next", ForkJoinConfirm::keepsFlag);
    confirm("does not interrupt a task to cancel it", ForkJoinConfirm::cancelsQuietly);
    confirm("does interrupt a task in shutdownNow", ForkJoinConfirm::interruptsInShutdownNow);
    confirm("returns true from a second cancel", ForkJoinConfirm::cancelsTwice);
    confirm("runs a queued child inside its parent's get", ForkJoinConfirm::helpsInGet);
    confirm("runs a worker's own submissions before older ones", ForkJoinConfirm::prefersOwn);
    confirm("accepts work from its own tasks after shutdown", ForkJoinConfirm::acceptsChildren);
    confirm("is not terminating, and keeps idle workers, while it drains", ForkJoinConfirm::drains);
    confirm("wraps a checked exception in a RuntimeException", ForkJoinConfirm::wrapsChecked);
    confirm("throws from get on an interrupt, even if the task is done",
        ForkJoinConfirm::heedsNeedlessInterrupt);
    confirm("goes on with invokeAll after an interrupt", ForkJoinConfirm::invokesAllRegardless);
    confirm("starts a worker for an invokeAll with no time left", ForkJoinConfirm::submitsLate);
    confirm("asks a factory that returns null only once", ForkJoinConfirm::asksOnce);
    confirm(
        "accepts a task although the factory shuts it down", ForkJoinConfirm::acceptsInShutdown);
    confirm("spins in an interrupted get while a later waiter is parked", ForkJoinConfirm::spins);
    finish();
  }

  private static ForkJoinPool pool(int size) {
    return pool(size, THREADS);
  }

  private static ForkJoinPool pool(int size, ForkJoinWorkerThreadFactory factory) {
    return new ForkJoinPool(size, factory, null, true);
  }

  private static boolean cancelsDropped() throws Exception {
    var pool = pool(1);
    Hold.on(pool);
    Future<?> queued = pool.submit(Confirm::nothing);
    return pool.shutdownNow().isEmpty() && queued.isCancelled();
  }

  private static boolean survives() {
    var told = new AtomicInteger();
    var pool = new ForkJoinPool(1, THREADS, (thread, thrown) -> told.incrementAndGet(), true);
    return keepsItsWorker(pool) && told.get() == 1;
  }

  private static boolean keepsFlag() throws Exception {
    var pool = pool(1);
    Hold first = Hold.on(pool);
    var next = new FutureTask<>(Thread::interrupted);
    pool.execute(() -> Thread.currentThread().interrupt());
    pool.execute(next);
    first.release();
    return next.get();
  }

  private static boolean cancelsQuietly() {
    var running = new Hold();
    Future<?> future = pool(1).submit(running);
    running.worker();
    boolean isCancelled = future.cancel(true);
    running.release();
    return isCancelled && !running.wasInterrupted();
  }

  private static boolean interruptsInShutdownNow() {
    var pool = pool(1);
    Hold running = Hold.on(pool);
    pool.shutdownNow();
    return running.wasInterrupted();
  }

  private static boolean cancelsTwice() {
    Future<?> future = pool(1).submit(new Hold());
    return future.cancel(false) && future.cancel(true);
  }

  private static boolean helpsInGet() throws Exception {
    var pool = pool(1);
    Callable<Boolean> parent =
        () -> pool.submit(Thread::currentThread).get() == Thread.currentThread();
    return pool.submit(parent).get();
  }

  private static boolean prefersOwn() throws Exception {
    var pool = pool(1);
    var order = new CopyOnWriteArrayList<String>();
    Hold first = Hold.on(pool);
    pool.execute(() -> pool.execute(() -> order.add("own")));
    pool.execute(() -> order.add("older"));
    first.release();
    until(() -> order.size() == 2);
    return order.equals(List.of("own", "older"));
  }

  private static boolean acceptsChildren() throws Exception {
    var pool = pool(1);
    Callable<Boolean> parent = () -> {
      pool.shutdown();
      return pool.submit(() -> true).get();
    };
    return pool.submit(parent).get();
  }

  private static boolean drains() throws Exception {
    var pool = pool(2);
    Hold.on(pool);
    Hold second = Hold.on(pool);
    pool.shutdown();
    second.releaseUntilIdle();
    return !pool.isTerminating() && pool.getPoolSize() == 2;
  }

  private static boolean wrapsChecked() {
    Future<?> future = pool(1).submit(() -> { throw new InterruptedException(); });
    return thrownBy(future::get).getCause().getClass() == RuntimeException.class;
  }

  private static boolean heedsNeedlessInterrupt() throws Exception {
    Future<?> future = pool(1).submit(Confirm::nothing);
    until(future::isDone);
    Thread.currentThread().interrupt();
    return thrownBy(future::get) instanceof InterruptedException;
  }

  private static boolean invokesAllRegardless() throws Exception {
    var pool = pool(1);
    var task = new Hold();
    var result = new FutureTask<>(() -> pool.invokeAll(List.of(Executors.callable(task))));
    var caller = new Thread(result);
    caller.start();
    task.worker();
    untilParked(caller);
    caller.interrupt();
    until(() -> !caller.isInterrupted()); // it has seen the interrupt
    task.release();
    return !result.get().get(0).isCancelled();
  }

  private static boolean submitsLate() throws Exception {
    var pool = pool(1);
    pool.invokeAll(List.<Callable<Boolean>>of(() -> true), 0, TimeUnit.SECONDS);
    return pool.getPoolSize() == 1;
  }

  private static boolean asksOnce() {
    var calls = new AtomicInteger();
    pool(1, owner -> {
      calls.incrementAndGet();
      return null;
    }).execute(Confirm::nothing);
    return calls.get() == 1;
  }

  private static boolean acceptsInShutdown() {
    var pool = pool(1, owner -> {
      owner.shutdown();
      return THREADS.newThread(owner);
    });
    return thrownBy(() -> pool.execute(Confirm::nothing)) == null && pool.isShutdown();
  }

  /** Leaving `get` takes microseconds. This waiter burns 300 ms, and ends only with the task. */
  private static boolean spins() throws Exception {
    var running = new Hold();
    Future<?> future = pool(1).submit(running);
    running.worker();
    Thread first = waiterFor(future);
    waiterFor(future);
    first.interrupt();
    until(() -> !first.isAlive() || cpuMillis(first) >= 300);
    boolean isSpinning = first.isAlive();
    running.release();
    first.join();
    return isSpinning;
  }

  /** Starts a thread that waits for the future, and returns once it is parked. */
  private static Thread waiterFor(Future<?> future) throws InterruptedException {
    var waiter = new Thread(() -> thrownBy(future::get));
    waiter.start();
    untilParked(waiter);
    return waiter;
  }

  private static long cpuMillis(Thread thread) {
    return ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()) / 1_000_000;
  }
}
