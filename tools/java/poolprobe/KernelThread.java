package poolprobe;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What Linux says of one thread. It reads through a RandomAccessFile, because a channel would be
 * closed by the reader's interrupt flag.
 */
final class KernelThread {
  private static final Path TASKS = Path.of("/proc/self/task");

  /**
   * Runs the safepoints and handshakes at which a woken thread can be held while it still reads as
   * waiting.
   */
  static final KernelThread VM = named("VM Thread");

  private static final int STATUS_BYTES = 16384;
  private static final byte[] BUFFER = new byte[STATUS_BYTES];

  private final Path status;
  private RandomAccessFile file;
  private boolean closed;

  private KernelThread(Path id) {
    status = TASKS.resolve(id).resolve("status");
  }

  static KernelThread current() {
    try {
      return new KernelThread(Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static KernelThread named(String name) {
    for (String id : TASKS.toFile().list()) {
      try (var comm = new RandomAccessFile(TASKS.resolve(id).resolve("comm").toFile(), "r")) {
        if (name.equals(comm.readLine())) {
          return new KernelThread(Path.of(id));
        }
      } catch (IOException ended) {
        // That thread has gone since the listing.
      }
    }
    throw new IllegalStateException("this JVM has no thread named " + name);
  }

  /**
   * The thread's context-switch counts if it is asleep, else null. They change whenever it has
   * run.
   */
  String sleepStamp() {
    String text = readStatus();
    return text.contains("\nState:\tS") ? text.substring(text.indexOf("\nvoluntary_ctxt_switches"))
                                        : null;
  }

  /** Empty once the thread has gone. */
  private String readStatus() {
    synchronized (BUFFER) {
      try {
        if (closed) {
          return "";
        }
        if (file == null) {
          file = new RandomAccessFile(status.toFile(), "r");
        }
        file.seek(0);
        return new String(BUFFER, 0, Math.max(0, file.read(BUFFER)), StandardCharsets.ISO_8859_1);
      } catch (IOException e) {
        if (Files.exists(status)) {
          throw new UncheckedIOException(e);
        }
        return "";
      }
    }
  }

  void close() {
    synchronized (BUFFER) {
      closed = true;
      try {
        if (file != null) {
          file.close();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
