package poolprobe;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;

/** What the thread named main does: builds the pools, then takes a step and settles, to the end. */
final class Script implements Runnable {
  private static final int TRACED_STEPS = 200;

  /** Stands for a step while the pools are built, in which a hook may hold main. */
  private static final int BUILDING = Integer.MAX_VALUE;

  private final Run run;
  private volatile int currentStep = BUILDING;

  /** Null while the pools are being built. */
  private volatile String place;

  Script(Run run) {
    this.run = run;
  }

  /** The index of the step that main is inside, or -1. */
  int currentStep() {
    return currentStep;
  }

  @Override
  public void run() {
    try {
      var trace = new JsonArray();
      boolean tracing = run.scenario.child("options").flag("trace");
      if (buildPools()) {
        takeSteps(trace, tracing ? TRACED_STEPS : 0);
      }
      JsonObject answer = Json.object("observations", run.journal.observations());
      if (answer.toString().contains(Json.of(Names.UNKNOWN).toString())) {
        run.end(new Unsupported("way to tell which task a queued object holds"));
      }
      if (!run.fields.missing.isEmpty()) {
        answer.add("missing", Json.of(run.fields.missing));
      }
      if (tracing) {
        answer.add("trace", trace);
      }
      run.finish(answer);
    } catch (Throwable thrown) {
      JsonObject description = run.interpreter.describe(thrown);
      run.fail(place == null
              ? "the pool's constructor threw " + description + "; " + thrown
              : place + " threw " + description + " and has no `as` to record it; " + thrown);
    }
  }

  private boolean buildPools() throws Exception {
    Node first = run.scenario.child("pool");
    if (!run.interpreter.record(first.text("as"), false, () -> build("", first))) {
      return false;
    }
    Node others = run.scenario.child("pools");
    for (String key : others.keys()) {
      build(key, others.child(key));
    }
    return true;
  }

  private String build(String key, Node spec) throws Exception {
    var pool = new Pool(run, key, spec, run.adapters.get());
    run.pools.put(key, pool);
    pool.finishSetUp(spec);
    return Interpreter.OK;
  }

  private void takeSteps(JsonArray trace, int tracedSteps) {
    var settler = new Settler(run);
    currentStep = -1;
    settler.awaitSettled();
    List<Node> steps = run.scenario.children("steps");
    Node options = run.scenario.child("options");
    for (int i = 0; i < steps.size() && !run.isOver(); i++) {
      place = "steps[" + i + "]";
      run.clock.forgiveLateness();
      currentStep = i;
      run.interpreter.perform(steps.get(i), Frame.SCRIPT);
      currentStep = -1;
      settler.awaitSettled();
      run.lookForDeliberateDifferences();
      if (trace.size() < tracedSteps && options.selects("trace_steps", i)) {
        JsonObject frame = run.fields.traceFrame();
        if (options.has("trace_steps")) {
          frame.addProperty("step", i);
        }
        trace.add(frame);
      }
      run.clock.mainSawSettled();
    }
  }
}
