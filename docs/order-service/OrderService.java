import static java.util.concurrent.TimeUnit.*;

import java.util.*;
import java.util.concurrent.*;

public class OrderService {
  static final ThreadLocal<String> mdc = ThreadLocal.withInitial(() -> "none");

  static void info(String text) {
    System.out.println("[" + mdc.get() + "] " + text);
  }

  static Runnable withMdc(Runnable task) {
    String context = mdc.get();
    return () -> {
      mdc.set(context);
      task.run();
    };
  }

  record Vendor(String name, int price, long latencyMs, long timeoutMs) {
    String quote() {
      try {
        Thread.sleep(latencyMs);
      } catch (InterruptedException e) {
        throw new CompletionException(e);
      }
      return name + " quotes " + price + " for " + mdc.get();
    }
  }

  final List<Vendor> vendors = List.of(new Vendor("acme", 120, 10, 60_000),
      new Vendor("initech", 80, Long.MAX_VALUE, 100), new Vendor("globex", 95, 20, 60_000));
  final CountDownLatch warmUp = new CountDownLatch(3);
  final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(4, 4, 60, SECONDS, new ArrayBlockingQueue<>(16));
  final ScheduledExecutorService timers = new ScheduledThreadPoolExecutor(1);

  void beat() {
    if (warmUp.getCount() > 0)
      info("beat " + (4 - warmUp.getCount()));
    warmUp.countDown();
  }

  void start() throws InterruptedException {
    mdc.set("health");
    timers.scheduleAtFixedRate(withMdc(this::beat), 0, 50, MILLISECONDS);
    warmUp.await();
  }

  void order(String id) {
    mdc.set(id);
    var quotes = new ArrayList<CompletableFuture<String>>();
    for (Vendor vendor : vendors) {
      var quote = CompletableFuture.supplyAsync(vendor::quote, task -> pool.execute(withMdc(task)));
      quote.completeOnTimeout(vendor.name + " timed out", vendor.timeoutMs, MILLISECONDS);
      quotes.add(quote);
    }
    for (var quote : quotes) info(quote.join());
  }

  void stop() {
    mdc.set("stop");
    info("draining");
    try {
      pool.shutdown();
      if (!pool.awaitTermination(500, MILLISECONDS))
        pool.shutdownNow();
      if (pool.awaitTermination(1, MINUTES))
        info(pool.getCompletedTaskCount() + " calls ended");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    timers.shutdown();
  }

  public static void main(String[] args) throws InterruptedException {
    var service = new OrderService();
    Runtime.getRuntime().addShutdownHook(new Thread(service::stop));
    service.start();
    for (String id : List.of("order-1", "order-2")) service.order(id);
    mdc.set("main");
    info("waiting for SIGTERM");
  }
}
