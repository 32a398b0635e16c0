package poolprobe;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * `Prepare SUBJECT FOLDER` turns a class name or a source file into an adapter, which it leaves in
 * FOLDER for {@link Main} to load.
 */
public final class Prepare {
  /** What the user must put right. */
  @SuppressWarnings("serial")
  static final class Refusal extends Exception {
    Refusal(String message) {
      super(message);
    }
  }

  /** The file, on the class path, that holds the name of the adapter's class. */
  private static final String ADAPTER_NAME = "poolprobe-adapter";

  private static volatile Constructor<?> adapterConstructor;

  private final Path folder;

  private Prepare(Path folder) {
    this.folder = folder;
  }

  public static void main(String[] args) throws IOException {
    try {
      new Prepare(Path.of(args[1])).prepare(args[0]);
    } catch (Refusal | ClassNotFoundException | LinkageError e) {
      System.err.println(explain(e));
      System.exit(2);
    }
  }

  /** Each call makes an instance of the prepared adapter. One that cannot be made ends the JVM. */
  static Adapter newAdapter() {
    try {
      if (adapterConstructor == null) {
        try (var file = ClassLoader.getSystemResourceAsStream(ADAPTER_NAME)) {
          String name = new String(file.readAllBytes(), StandardCharsets.UTF_8);
          adapterConstructor = Class.forName(name).getDeclaredConstructor();
          adapterConstructor.setAccessible(true);
        }
      }
      return (Adapter) adapterConstructor.newInstance();
    } catch (NoSuchMethodException e) {
      throw Main.cannotStart(new Refusal("the adapter needs a constructor without parameters"));
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      throw Main.cannotStart(e);
    }
  }

  static String explain(Throwable thrown) {
    Throwable root = thrown;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    if (root instanceof ClassNotFoundException) {
      return "there is no class " + root.getMessage() + " on the --classpath";
    }
    return root instanceof Refusal ? root.getMessage() : root.toString();
  }

  private void prepare(String subject) throws IOException, Refusal, ClassNotFoundException {
    String name = subject.endsWith(".java") ? compileSubject(Path.of(subject)) : subject;
    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Class<?> type = Class.forName(name, false, loader);
      if (!Adapter.class.isAssignableFrom(type)) {
        var source = new AdapterSource(type);
        compile(Files.writeString(folder.resolve(AdapterSource.NAME + ".java"), source.text()));
        name = source.className();
      }
      Files.writeString(folder.resolve(ADAPTER_NAME), name);
    }
  }

  /** Returns the name of the class that the file is named after. */
  private String compileSubject(Path file) throws IOException, Refusal {
    compile(file);
    String stem = file.getFileName().toString().replaceFirst("\\.java$", "");
    try (Stream<Path> made = Files.walk(folder)) {
      Path main = made.filter(path -> path.endsWith(stem + ".class"))
                      .findFirst()
                      .orElseThrow(() -> new Refusal(file + " holds no class named " + stem));
      return folder.relativize(main.resolveSibling(stem)).toString().replace('/', '.');
    }
  }

  private void compile(Path file) throws IOException, Refusal {
    // javac refuses the byte-order mark that some editors write, so it gets a copy.
    Path copy = Files.createDirectories(folder.resolve("source")).resolve(file.getFileName());
    String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    Files.writeString(copy, text.replaceFirst("^\uFEFF", ""));
    String classPath = folder + File.pathSeparator + System.getProperty("java.class.path");
    Path beside = file.toAbsolutePath().getParent();
    var messages = new ByteArrayOutputStream();
    int status = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, "-nowarn",
        "-proc:none", "-encoding", "UTF-8", "-cp", classPath, "-sourcepath", beside.toString(),
        "-d", folder.toString(), copy.toString());
    if (status != 0) {
      throw new Refusal(messages.toString().replace(copy.toString(), file.toString()).strip());
    }
  }
}
