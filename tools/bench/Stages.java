import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/** The workloads of juc_stages.cpp. The values stay below 128, so that boxing allocates nothing. */
record Stages(int count, int size, Executor pool) {
  private static final int WRAP = 100;

  double[] run(String workload) throws Exception {
    var longLived = new CompletableFuture<Integer>();
    return switch (workload) {
      case "stage_pending" -> graphs(Stages::onPending);
      case "stage_finished" ->
        graphs(n -> chainFrom(CompletableFuture.completedFuture(0), n).join());
      case "stage_async" -> graphs(this::asyncChain);
      case "stage_fan_in" -> graphs(this::fanIn);
      case "stage_compose" -> singles(s -> s.thenCompose(CompletableFuture::completedFuture));
      case "stage_combine" -> singles(s -> s.thenCombine(s.copy(), (a, b) -> a * b));
      case "stage_any_of" -> singles(s -> anyOf(s, longLived));
      case "stage_timeout" -> singles(s -> s.orTimeout(1, TimeUnit.HOURS));
      case "stage_failure" ->
        singles(s
            -> chainFrom(s, 1).exceptionally(thrown -> 1),
            s -> s.completeExceptionally(new IllegalStateException("failed")));
      default -> throw new IllegalArgumentException(workload);
    };
  }

  private static int next(int value) {
    return value + 1 == WRAP ? 0 : value + 1;
  }

  private double[] graphs(IntUnaryOperator graph) throws Exception {
    return Bench.eachOf(count / size, size,
        i -> Bench.require(graph.applyAsInt(size) % WRAP == size % WRAP, "each stage ran"));
  }

  private static CompletableFuture<Integer> chainFrom(
      CompletableFuture<Integer> stage, int length) {
    for (int i = 0; i < length; i++) stage = stage.thenApply(Stages::next);
    return stage;
  }

  private static int onPending(int length) {
    var source = new CompletableFuture<Integer>();
    var end = chainFrom(source, length);
    source.complete(0);
    return end.join();
  }

  private int asyncChain(int length) {
    var source = new CompletableFuture<Integer>();
    var end = source;
    for (int i = 0; i < length; i++) end = end.thenApplyAsync(Stages::next, pool);
    source.complete(0);
    return end.join();
  }

  private int fanIn(int width) {
    var stages = new CompletableFuture<?>[width];
    for (int i = 0; i < width; i++)
      stages[i] = chainFrom(CompletableFuture.supplyAsync(() -> 0, pool), 1);
    CompletableFuture.allOf(stages).join();
    int sum = 0;
    for (var stage : stages) sum += (Integer) stage.join();
    return sum;
  }

  @SuppressWarnings("unchecked") // both have an Integer
  private static CompletableFuture<Integer> anyOf(
      CompletableFuture<?> one, CompletableFuture<?> other) {
    return (CompletableFuture<Integer>) (Object) CompletableFuture.anyOf(one, other);
  }

  private double[] singles(UnaryOperator<CompletableFuture<Integer>> attach) throws Exception {
    return singles(attach, source -> source.complete(1));
  }

  private double[] singles(UnaryOperator<CompletableFuture<Integer>> attach,
      Consumer<CompletableFuture<Integer>> end) throws Exception {
    return Bench.eachOf(count, 1, i -> {
      var source = new CompletableFuture<Integer>();
      var stage = attach.apply(source);
      end.accept(source);
      Bench.require(stage.join() == 1, "the stage has its value");
    });
  }
}
