package poolprobe;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The JDK's queues, with the scenario's hooks around offer, and before remove and take. */
@SuppressWarnings("serial")
final class HookedQueues {
  private static final int DEFAULT_PRIORITY_ALLOCATION = 11;

  private final Run run;
  private final Context context;
  private final Context.OfferHooks offerHooks;
  private final Consumer<Runnable> beforeRemove;
  private final Runnable beforeTake;

  HookedQueues(Run run, Context context) {
    this.run = run;
    this.context = context;
    offerHooks = context.offerHooks();
    beforeRemove = context.beforeRemove();
    beforeTake = context.beforeTake();
  }

  BlockingQueue<Runnable> make() {
    int capacity = context.capacity();
    return switch (context.queueKind()) {
      case "array" -> array(capacity, context.fair());
      case "synchronous" -> synchronous(context.fair());
      case "priority" ->
        priority(capacity == Integer.MAX_VALUE ? DEFAULT_PRIORITY_ALLOCATION : capacity);
      default -> linked(capacity);
    };
  }

  private Object removing(Object task) {
    beforeRemove.accept((Runnable) task);
    return task;
  }

  private BlockingQueue<Runnable> linked(int capacity) {
    return new LinkedBlockingQueue<Runnable>(capacity) {
      @Override
      public boolean offer(Runnable task) {
        return offerHooks.around(task, super::offer);
      }

      @Override
      public boolean remove(Object task) {
        return super.remove(removing(task));
      }

      @Override
      public Runnable take() throws InterruptedException {
        beforeTake.run();
        return super.take();
      }

      @Override
      public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        beforeTake.run();
        return super.poll(timeout, unit);
      }
    };
  }

  private BlockingQueue<Runnable> array(int capacity, boolean fair) {
    return new ArrayBlockingQueue<Runnable>(capacity, fair) {
      @Override
      public boolean offer(Runnable task) {
        return offerHooks.around(task, super::offer);
      }

      @Override
      public boolean remove(Object task) {
        return super.remove(removing(task));
      }

      @Override
      public Runnable take() throws InterruptedException {
        beforeTake.run();
        return super.take();
      }

      @Override
      public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        beforeTake.run();
        return super.poll(timeout, unit);
      }
    };
  }

  private BlockingQueue<Runnable> synchronous(boolean fair) {
    return new SynchronousQueue<Runnable>(fair) {
      @Override
      public boolean offer(Runnable task) {
        return offerHooks.around(task, super::offer);
      }

      @Override
      public boolean remove(Object task) {
        return super.remove(removing(task));
      }

      @Override
      public Runnable take() throws InterruptedException {
        beforeTake.run();
        return super.take();
      }

      @Override
      public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        beforeTake.run();
        return super.poll(timeout, unit);
      }
    };
  }

  private BlockingQueue<Runnable> priority(int allocation) {
    return new PriorityBlockingQueue<Runnable>(
        allocation, Comparator.comparingLong(this::priorityOf)) {
      @Override
      public boolean offer(Runnable task) {
        return offerHooks.around(task, super::offer);
      }

      @Override
      public boolean remove(Object task) {
        return super.remove(removing(task));
      }

      // The JDK routes these two through the untimed offer, whose hooks they must not fire.
      @Override
      public void put(Runnable task) {
        super.offer(task);
      }

      @Override
      public boolean offer(Runnable task, long timeout, TimeUnit unit) {
        return super.offer(task);
      }

      @Override
      public Runnable take() throws InterruptedException {
        beforeTake.run();
        return head(super.take());
      }

      @Override
      public Runnable poll() {
        return head(super.poll());
      }

      @Override
      public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        beforeTake.run();
        return head(super.poll(timeout, unit));
      }

      private Runnable head(Runnable taken) {
        if (taken != null) {
          run.deliberate.sawOrder(this, List.of(taken));
        }
        return taken;
      }
    };
  }

  private long priorityOf(Runnable task) {
    Node priorities = run.scenario.child("priorities");
    String name = run.names.of(task);
    return priorities.has(name) ? priorities.number(name) : 0;
  }
}
