package poolprobe;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What Linux says of one thread. It reads through a RandomAccessFile, because a channel would be
 * closed by the reader's interrupt flag.
 */
final class KernelThread {
  private static final File TASKS = new File("/proc/self/task");
  private static final byte[] BUFFER = new byte[16384];

  /** Opening a file costs as much as reading it, but the JVM needs descriptors too. */
  private static final long FILES_TO_KEEP =
      ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
          .getMaxFileDescriptorCount()
      / 2;

  /** BUFFER's monitor guards these. */
  private static final Map<File, RandomAccessFile> OPEN = new HashMap<>();

  /**
   * Runs the safepoints and handshakes at which a woken thread can be held while it still reads as
   * waiting. Null if there is none.
   */
  static final KernelThread VM = named("VM Thread");

  final String id;
  private final File stat;
  private final File status;
  private boolean closed;

  private KernelThread(String id) {
    this.id = id;
    stat = new File(TASKS, id + "/stat");
    status = new File(TASKS, id + "/status");
  }

  static KernelThread current() {
    try {
      return new KernelThread(
          Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName().toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> allIds() {
    return TASKS.isDirectory() ? List.of(TASKS.list()) : List.of();
  }

  static boolean isAsleep(String id) {
    var thread = new KernelThread(id);
    try {
      return thread.isAsleep();
    } finally {
      thread.close();
    }
  }

  private static KernelThread named(String name) {
    for (String id : allIds()) {
      var thread = new KernelThread(id);
      if (thread.read(thread.stat).contains("(" + name + ")")) {
        return thread;
      }
      thread.close();
    }
    return null;
  }

  boolean isAsleep() {
    String text = read(stat);
    return text.startsWith(") S", text.lastIndexOf(')'));
  }

  /** They change whenever the thread has run. Null if the kernel keeps none. */
  String switchCounts() {
    String text = read(status);
    int start = text.indexOf("\nvoluntary_ctxt_switches");
    return start < 0 ? null : text.substring(start);
  }

  void close() {
    synchronized (BUFFER) {
      closed = true;
      close(OPEN.remove(stat));
    }
  }

  /** Empty once the thread has gone. */
  private String read(File path) {
    synchronized (BUFFER) {
      try {
        return closed ? "" : readOrThrow(path);
      } catch (IOException e) {
        if (path.exists()) {
          throw new UncheckedIOException(e);
        }
        return "";
      }
    }
  }

  private static String readOrThrow(File path) throws IOException {
    RandomAccessFile file = OPEN.get(path);
    if (file == null) {
      file = new RandomAccessFile(path, "r");
      OPEN.put(path, file);
    }
    try {
      file.seek(0);
      return new String(BUFFER, 0, Math.max(0, file.read(BUFFER)), StandardCharsets.ISO_8859_1);
    } finally {
      if (OPEN.size() > FILES_TO_KEEP) {
        close(OPEN.remove(path));
      }
    }
  }

  private static void close(RandomAccessFile file) {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
