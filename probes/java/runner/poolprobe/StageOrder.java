package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/** One `stage` step: the call that makes the stage, and the stage's function. */
final class StageOrder {
  /** What the pool is given for an async stage, so that it goes by its function's name. */
  record Queued(StageOrder order, Runnable inside) implements Runnable, Names.Named {
    @Override
    public String name() {
      return order.step.text("task");
    }

    @Override
    public void run() {
      inside.run();
    }

    /** The JDK's own task would leave it pending. */
    void cancelStage() {
      if (order.stage != null) {
        order.stage.cancel(false);
      }
    }
  }

  private final Run run;
  private final Node step;
  private volatile CompletableFuture<?> stage;

  StageOrder(Run run, Node step) {
    this.run = run;
    this.step = step;
  }

  @SuppressWarnings("unchecked") // a Void's value is null, which is an Object too
  CompletableFuture<Object> make(List<CompletableFuture<Object>> sources) {
    var array = sources.toArray(new CompletableFuture<?>[0]);
    stage = switch (step.text("op")) {
      case "new" -> new CompletableFuture<>();
      case "copy" -> sources.get(0).copy();
      case "all_of" -> CompletableFuture.allOf(array);
      case "any_of" -> CompletableFuture.anyOf(array);
      case "supply_async" -> CompletableFuture.supplyAsync(this::call, executor());
      case "run_async" -> CompletableFuture.runAsync(this::call, executor());
      default -> follow(sources.get(0), sources.get(sources.size() - 1));
    };
    return (CompletableFuture<Object>) stage;
  }

  private CompletableFuture<?> follow(
      CompletableFuture<Object> first, CompletableFuture<Object> second) {
    boolean async = step.flag("async");
    Executor pool = executor();
    return switch (step.text("op")) {
      case "then_apply" ->
        async ? first.thenApplyAsync(this::call, pool) : first.thenApply(this::call);
      case "then_accept" ->
        async ? first.thenAcceptAsync(this::call, pool) : first.thenAccept(this::call);
      case "then_run" -> async ? first.thenRunAsync(this::call, pool) : first.thenRun(this::call);
      case "then_compose" ->
        async ? first.thenComposeAsync(this::compose, pool) : first.thenCompose(this::compose);
      case "handle" -> async ? first.handleAsync(this::call, pool) : first.handle(this::call);
      case "when_complete" ->
        async ? first.whenCompleteAsync(this::call, pool) : first.whenComplete(this::call);
      case "exceptionally" ->
        async ? first.exceptionallyAsync(this::call, pool) : first.exceptionally(this::call);
      case "exceptionally_compose" ->
        async ? first.exceptionallyComposeAsync(this::compose, pool)
              : first.exceptionallyCompose(this::compose);
      case "then_combine" ->
        async ? first.thenCombineAsync(second, this::call, pool)
              : first.thenCombine(second, this::call);
      case "then_accept_both" ->
        async ? first.thenAcceptBothAsync(second, this::call, pool)
              : first.thenAcceptBoth(second, this::call);
      case "run_after_both" ->
        async ? first.runAfterBothAsync(second, this::call, pool)
              : first.runAfterBoth(second, this::call);
      case "apply_to_either" ->
        async ? first.applyToEitherAsync(second, this::call, pool)
              : first.applyToEither(second, this::call);
      case "accept_either" ->
        async ? first.acceptEitherAsync(second, this::call, pool)
              : first.acceptEither(second, this::call);
      case "run_after_either" ->
        async ? first.runAfterEitherAsync(second, this::call, pool)
              : first.runAfterEither(second, this::call);
      default -> throw run.fail("the Java runner has no op " + step.text("op"));
    };
  }

  private Executor executor() {
    Calls pool = run.pool(step).calls;
    Executor naming = task -> {
      try {
        pool.execute(new Queued(this, task));
      } catch (Unsupported lack) {
        throw run.end(lack); // or the stage would keep it to itself
      } catch (UndeclaredThrowableException wrapper) {
        throw Thrown.<Error>unchecked(wrapper.getCause());
      }
    };
    return step.has("delay_ms")
        ? CompletableFuture.delayedExecutor(step.number("delay_ms"), MILLISECONDS, naming)
        : naming;
  }

  private Object call(Object... arguments) {
    var text = new StringJoiner(",", step.text("task") + "(", ")");
    for (Object argument : arguments) {
      text.add(textOf(argument));
    }
    run.journal.stageCalled(text.toString());
    run.task(step.text("task")).call();
    return text.toString();
  }

  private CompletableFuture<Object> compose(Object argument) {
    call(new Object[] {argument});
    return run.stages.named(step.text("returns"));
  }

  private static String textOf(Object argument) {
    if (!(argument instanceof Throwable thrown)) {
      return String.valueOf(argument);
    }
    String name = Thrown.describe(thrown).get("threw").getAsString();
    return thrown instanceof CompletionException ? name + ":" + textOf(thrown.getCause()) : name;
  }
}
