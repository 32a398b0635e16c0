import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The JDK as a peer, with the workloads and protocol of workloads.hpp. Argument: the queue. */
final class Bench {
  private static final VarHandle MARK = MethodHandles.arrayElementVarHandle(byte[].class);
  private static final ThreadLocal<Integer> CONTEXT = ThreadLocal.withInitial(() -> 1);

  private interface Post {
    void post(byte[] marks, int index);
  }

  private record Ranked(long priority, byte[] marks, int index)
      implements Runnable, Comparable<Ranked> {
    @Override
    public void run() {
      mark(marks, index);
    }

    @Override
    public int compareTo(Ranked other) {
      return Long.compare(priority, other.priority);
    }
  }

  private final boolean array;
  private final int producers;
  private final int workers;
  private final int count;
  private final int parameter;

  private Bench(boolean array, String[] request) {
    this.array = array;
    producers = Integer.parseInt(request[1]);
    workers = Integer.parseInt(request[2]);
    count = Integer.parseInt(request[3]);
    parameter = Integer.parseInt(request[4]);
  }

  public static void main(String[] arguments) throws Exception {
    require(Runtime.version().feature() == 17, "this is JDK 17");
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String[] request = line.split(" ");
      var bench = new Bench(arguments[0].equals("array"), request);
      ThreadPoolExecutor pool = bench.poolFor(request[0]);
      double[] result = bench.run(request[0], pool);
      pool.shutdown();
      require(pool.awaitTermination(1, TimeUnit.MINUTES), "the pool terminates");
      System.gc(); // so that no round pays for the garbage of the one before
      System.out.println(result[0] + " " + (result.length > 1 ? result[1] : 0));
    }
  }

  interface Operation {
    void run(int index) throws Exception;
  }

  /** Nanoseconds for each of the `units` that a call of `operation` stands for. */
  static double[] eachOf(int calls, int units, Operation operation) throws Exception {
    long start = System.nanoTime();
    for (int i = 0; i < calls; i++) operation.run(i);
    return new double[] {(double) (System.nanoTime() - start) / calls / units};
  }

  static void onThreads(int count, Operation body) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int index = i;
      threads.add(new Thread(() -> {
        try {
          body.run(index);
        } catch (Exception e) {
          throw new IllegalStateException(e);
        }
      }));
      threads.get(i).start();
    }
    for (Thread thread : threads) thread.join();
  }

  static double[] medianAnd99th(long[] times) {
    Arrays.sort(times);
    return new double[] {times[times.length / 2], times[times.length * 99 / 100]};
  }

  static void require(boolean condition, String claim) {
    if (!condition)
      throw new AssertionError("not true: " + claim);
  }

  private static void mark(byte[] marks, int index) {
    MARK.setRelease(marks, index, (byte) (marks[index] + 1));
  }

  private static long awaitAll(byte[] marks) {
    long start = System.nanoTime();
    for (int i = 0; i < marks.length; i++) {
      while ((byte) MARK.getAcquire(marks, i) == 0) {
        long waited = System.nanoTime() - start;
        require(waited < 60e9, "every task ran");
        LockSupport.parkNanos((long) Math.max(50e3, waited * shareLeft(marks) / 8));
      }
    }
    long end = System.nanoTime();
    for (byte mark : marks) require(mark == 1, "each ran once");
    return end;
  }

  private static double shareLeft(byte[] marks) {
    final int samples = 61;
    double left = 0;
    for (long i = 0; i < samples; i++)
      left += marks[(int) (marks.length * i / samples)] == 0 ? 1 : 0;
    return left / samples;
  }

  private static void burn(int rounds, byte[] marks, int index) {
    long state = 88172645463325252L + rounds;
    for (int i = 0; i < rounds; i++) {
      state ^= state << 13;
      state ^= state >>> 7;
      state ^= state << 17;
    }
    if (state != 0)
      mark(marks, index);
  }

  private long scrambled(int index) {
    return index * 2654435761L % parameter;
  }

  <T> BlockingQueue<T> queue(int capacity) {
    return array ? new ArrayBlockingQueue<>(capacity) : new LinkedBlockingQueue<>(capacity);
  }

  private ThreadPoolExecutor fixed(BlockingQueue<Runnable> queue) {
    return new ThreadPoolExecutor(workers, workers, 60, TimeUnit.SECONDS, queue);
  }

  private ThreadPoolExecutor poolFor(String workload) {
    return switch (workload) {
      case "caller_runs" -> fixed(queue(1024));
      case "cached" -> (ThreadPoolExecutor) Executors.newCachedThreadPool();
      case "priority" -> fixed(new PriorityBlockingQueue<>());
      case "timers_cancelled", "timers_fired", "replace_timeouts", "periodic", "latency_timer",
          "untuned_schedule" ->
        new ScheduledThreadPoolExecutor(workers);
      case "hooks" -> hooked();
      case "untuned_discard", "untuned_blocking" -> fixed(queue(parameter));
      default -> fixed(queue(Math.max(count, 100_000)));
    };
  }

  private ThreadPoolExecutor hooked() {
    final class Counting extends Thread {
      int depth;

      Counting(Runnable body) {
        super(body);
      }
    }
    return new ThreadPoolExecutor(
        workers, workers, 60, TimeUnit.SECONDS, queue(count), Counting::new) {
      @Override
      protected void beforeExecute(Thread thread, Runnable task) {
        ((Counting) thread).depth++;
      }

      @Override
      protected void afterExecute(Runnable task, Throwable thrown) {
        require(--((Counting) Thread.currentThread()).depth == 0, "hooks pair up");
      }
    };
  }

  private double[] run(String workload, ThreadPoolExecutor pool) throws Exception {
    Post tiny = (marks, i) -> pool.execute(() -> mark(marks, i));
    return switch (workload) {
      case "tiny", "cached", "hooks" -> throughput(tiny);
      case "burn" -> throughput((marks, i) -> pool.execute(() -> burn(parameter, marks, i)));
      case "priority" -> throughput((marks, i) -> pool.execute(new Ranked(scrambled(i), marks, i)));
      case "caller_runs" -> callerRuns(pool, tiny);
      case "submit", "invoke_all" -> batches(pool, workload.equals("invoke_all"));
      case "round_trip" -> roundTrips(pool);
      case "timers_cancelled" -> timersCancelled((ScheduledThreadPoolExecutor) pool);
      case "timers_fired" -> timersFired((ScheduledThreadPoolExecutor) pool);
      case "light_load" -> lightLoad(tiny);
      case "decorated" -> throughput((marks, i) -> pool.execute(withContext(() -> mark(marks, i))));
      case "latency_queue", "latency_timer" ->
        new Latency(producers, count, parameter, pool).run(workload);
      case "untuned_blocking" -> {
        pool.setRejectedExecutionHandler(Untuned::putInQueue);
        yield throughput(tiny);
      }
      default -> runInAnotherClass(workload, pool);
    };
  }

  private double[] runInAnotherClass(String workload, ThreadPoolExecutor pool) throws Exception {
    if (workload.startsWith("stage_"))
      return new Stages(count, parameter, pool).run(workload);
    if (workload.startsWith("untuned_"))
      return new Untuned(this, count, parameter, pool).run(workload);
    return new Operations(this, producers, count, parameter, pool).run(workload);
  }

  private static Runnable withContext(Runnable task) {
    Integer carried = CONTEXT.get();
    return () -> {
      CONTEXT.set(carried);
      task.run();
    };
  }

  private double[] throughput(Post post) throws Exception {
    double perTask = 0;
    for (long tasks : new long[] {count / 10, count}) {
      byte[] marks = new byte[(int) tasks];
      var ready = new CyclicBarrier(producers);
      List<FutureTask<Long>> starts = new ArrayList<>();
      for (int producer = 0; producer < producers; producer++) {
        int first = (int) (tasks * producer / producers);
        int end = (int) (tasks * (producer + 1) / producers);
        Callable<Long> produce = () -> {
          ready.await();
          long start = System.nanoTime();
          for (int i = first; i < end; i++) post.post(marks, i);
          return start;
        };
        starts.add(new FutureTask<>(produce));
        new Thread(starts.get(producer)).start();
      }
      long start = Long.MAX_VALUE;
      for (Future<Long> started : starts) start = Math.min(start, started.get());
      perTask = (double) (awaitAll(marks) - start) / tasks;
    }
    return new double[] {perTask};
  }

  private double[] callerRuns(ThreadPoolExecutor pool, Post tiny) throws Exception {
    pool.setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
    double time = throughput(tiny)[0];
    return new double[] {time, 1 - (double) pool.getCompletedTaskCount() / (count + count / 10)};
  }

  private double[] batches(ThreadPoolExecutor pool, boolean invokeAll) throws Exception {
    long start = 0;
    for (int round = -1; round < parameter; round++) {
      if (round == 0)
        start = System.nanoTime();
      List<Callable<Integer>> functions = new ArrayList<>(invokeAll ? count : 0);
      List<Future<Integer>> futures = new ArrayList<>(invokeAll ? 0 : count);
      for (int i = 0; i < count; i++) {
        int value = i;
        if (invokeAll) {
          functions.add(() -> value);
        } else {
          futures.add(pool.submit(() -> value));
        }
      }
      long sum = 0;
      for (Future<Integer> future : invokeAll ? pool.invokeAll(functions) : futures) {
        sum += future.get();
      }
      require(sum == (long) count * (count - 1) / 2, "every future has its value");
    }
    return new double[] {(double) (System.nanoTime() - start) / count / parameter};
  }

  private double[] roundTrips(ThreadPoolExecutor pool) throws Exception {
    long[] times = new long[count];
    for (int i = 0; i < count; i++) {
      int value = i;
      if (parameter > 0)
        Thread.sleep(parameter / 1000);
      long start = System.nanoTime();
      require(pool.submit(() -> value).get() == value, "the future has its value");
      times[i] = System.nanoTime() - start;
    }
    return medianAnd99th(times);
  }

  private double[] timersCancelled(ScheduledThreadPoolExecutor pool) {
    pool.setRemoveOnCancelPolicy(true);
    List<Future<?>> timers = new ArrayList<>(count);
    long start = System.nanoTime();
    for (int i = 0; i < count; i++) {
      timers.add(pool.schedule(() -> {}, 3_600_000_000L + scrambled(i), TimeUnit.MICROSECONDS));
    }
    for (Future<?> timer : timers) require(timer.cancel(false), "the timer was cancelled");
    require(pool.getQueue().isEmpty(), "no timer is left");
    return new double[] {(double) (System.nanoTime() - start) / count};
  }

  private double[] timersFired(ScheduledThreadPoolExecutor pool) throws Exception {
    return throughput(
        (marks, i) -> pool.schedule(() -> mark(marks, i), scrambled(i), TimeUnit.MICROSECONDS));
  }

  /** Counts the Java threads only: the process's own clock is too coarse, and includes the JIT. */
  private double[] lightLoad(Post tiny) throws InterruptedException {
    byte[] marks = new byte[count];
    long before = cpuNanos();
    for (int i = 0; i < count; i++) {
      tiny.post(marks, i);
      Thread.sleep(1);
    }
    awaitAll(marks);
    return new double[] {(double) (cpuNanos() - before) / count};
  }

  private static long cpuNanos() {
    var threads = ManagementFactory.getThreadMXBean();
    return Arrays.stream(threads.getAllThreadIds()).map(threads::getThreadCpuTime).sum();
  }
}
