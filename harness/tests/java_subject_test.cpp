// --java-subject: a user's Java pool, with and without an adapter.
#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

class JavaSubject : public Workspace {
 protected:
  void SetUp() override { SKIP_WITHOUT_JDK_17(); }

  void write_subclass(const std::string& body, const std::string& heading = "public class") const {
    write("Mine.java", "package my.pools; import java.util.*; import java.util.concurrent.*;\n" +
                           heading + R"( Mine extends ThreadPoolExecutor {
        Mine(int c, int m, long k, TimeUnit u, BlockingQueue<Runnable> q, ThreadFactory f,
             RejectedExecutionHandler h) { super(c, m, k, u, q, f, h); }
        )" + body + "}");
  }

  void write_adapter(const std::string& body) const {
    write("Mine.java",
          "import java.util.*; import java.util.concurrent.*; import poolprobe.*;\n"
          "class Mine implements Adapter {" +
              body + "}");
  }

  // Unlike most tests these share one cache, so that the runner is compiled once.
  Output poolprobe(const std::string& arguments) const {
    static const ScratchFolder cache;
    return shell("XDG_CACHE_HOME=" + shell_quoted(cache.path().string()) + " poolprobe " +
                 arguments);
  }
  Output check_mine(const std::string& patterns) const {
    return poolprobe("check --java-subject Mine.java " + patterns);
  }
};

TEST_F(JavaSubject, ASubclassThatChangesNothingPassesAllThatItCanRun) {
  write_subclass(R"(protected void terminated() { System.out.println("logged"); })");
  EXPECT_THAT(check_mine("--min-passed 340"), Exits(0, " 0 failed"));
}

TEST_F(JavaSubject, SoDoesAScheduledOneFromAClassPath) {
  write("Timers.java", R"(import java.util.concurrent.*;
    class Timers extends ScheduledThreadPoolExecutor {
      Timers(int c, ThreadFactory f, RejectedExecutionHandler h) { super(c, f, h); } })");
  const std::string javac = shell_quoted(find_reference_jdk().string() + "/bin/javac");
  ASSERT_THAT(shell(javac + " -d 'my classes' Timers.java"), Exits(0));
  EXPECT_THAT(poolprobe("check --java-subject Timers --classpath 'my classes' --min-passed 45"),
              Exits(0));
}

TEST_F(JavaSubject, ItsOwnInvokeAllIsCalled) {
  write_subclass(R"(public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) {
      return tasks.stream().map(this::submit).toList(); })");
  EXPECT_THAT(check_mine("invoke_all --no-causes"),
              Exits(1, "FAIL invoke_all/", "check --java-subject Mine.java invoke_all/"));
}

TEST_F(JavaSubject, AFinalClassLacksOnlyTheHooks) {
  write_subclass("", "final class");
  EXPECT_THAT(check_mine("hooks admission"), Exits(0, "the pool has no before_execute hook"));
}

TEST_F(JavaSubject, AWrapperAroundEachTaskIsSeenThrough) {
  write_subclass("public void execute(Runnable task) { super.execute(() -> task.run()); }");
  EXPECT_THAT(check_mine("shutdown/now_returns_linked_queue_in_order"), Exits(0));
}

TEST_F(JavaSubject, APoolWithThreadsAndMonitorsOfItsOwnSettles) {
  write_adapter(R"(
    final Deque<Runnable> tasks = new ArrayDeque<>();
    boolean closed;
    public Executor create(Context context) {
      for (int i = 0; i < context.core(); i++) new Thread(this::work).start();
      return this::post;
    }
    synchronized void post(Runnable task) {
      if (closed) throw new RejectedExecutionException() {};
      tasks.add(task);
      notify();
    }
    public synchronized void shutdown() { closed = true; notifyAll(); }
    public synchronized int getQueueSize() { return tasks.size(); }
    synchronized Runnable next() {
      while (tasks.isEmpty() && !closed) try { wait(); } catch (InterruptedException e) {}
      return tasks.poll();
    }
    void work() { for (Runnable task; (task = next()) != null;) task.run(); })");
  EXPECT_THAT(check_mine("shutdown --min-passed 8"), Exits(0, "the pool has no shutdownNow"));
}

TEST_F(JavaSubject, RunAndFuzzTakeOne) {
  write_subclass("public int getPoolSize() { return super.getPoolSize() + 1; }");
  EXPECT_THAT(poolprobe("run scenarios/pool/runs.json --java-subject Mine.java"),
              Exits(0, R"("pool_size":2)"));
  EXPECT_THAT(poolprobe("fuzz --count 50 --java-subject Mine.java"), Exits(1, "pool_size"));
}

TEST_F(JavaSubject, AMistakeIsNamed) {
  for (const auto& [subject, cause] :
       {std::pair("no.Such", "no class no.Such on the --classpath"),
        {"Absent.java", "Absent.java"},
        {"java.lang.String", "write an adapter"},
        {"x --classpath absent.jar", "absent.jar, which does not exist"}}) {
    EXPECT_THAT(poolprobe(std::string("check --java-subject ") + subject), Exits(2, cause));
  }
  write("Mine.java",
        "\xEF\xBB\xBF"
        "class Mine {\r\n int x = y; }");
  EXPECT_THAT(check_mine(""), Exits(2, "Mine.java:2", "cannot find symbol"));
  EXPECT_THAT(check_mine("--json Mine.java"), Exits(2, "would overwrite"));
  write_adapter("public Executor create(Context context) { return null; }");
  EXPECT_THAT(check_mine(""), Exits(2, "create returned null"));
  write_subclass("public void shutdown() { System.exit(0); }");
  EXPECT_THAT(check_mine(""), Exits(2, "called System.exit"));
}

TEST_F(JavaSubject, TomcatsFailuresHaveTwoCauses) {
  if (!std::filesystem::exists("/usr/share/java/tomcat10-util.jar"))
    GTEST_SKIP() << note_skipped("it needs libtomcat10-java");
  const std::string source = shell_quoted(POOLPROBE_SOURCE_DIR);
  EXPECT_THAT(poolprobe("check admission queues --java-subject " + source +
                        "/probes/java/adapters/Tomcat.java --classpath $(" + source +
                        "/tools/java-pools.sh classpath Tomcat)"),
              Exits(1, "starts its core threads at once: ", "before it queues: "));
}

}  // namespace
}  // namespace poolprobe
