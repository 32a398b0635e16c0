package poolprobe;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;

/** What the thread named main does: builds the pools, then takes a step and settles, to the end. */
final class Script implements Runnable {
  private static final int TRACED_STEPS = 200;

  private final Run run;
  private volatile int currentStep = -1;
  private String place = "pool";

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
      if (tracing) {
        answer.add("trace", trace);
      }
      run.finish(answer);
    } catch (Throwable thrown) {
      run.fail(place + " threw " + run.interpreter.describe(thrown)
          + " on main, and has no \"as\" to record it");
    }
  }

  private boolean buildPools() {
    Node first = run.scenario.child("pool");
    if (!run.interpreter.record(first.text("as"), false, () -> build("", first))) {
      return false;
    }
    Node others = run.scenario.child("pools");
    for (String key : others.keys()) {
      place = "pools." + key;
      build(key, others.child(key));
    }
    return true;
  }

  private String build(String key, Node spec) {
    run.pools.put(key, new Pool(run, key, spec));
    return Interpreter.OK;
  }

  private void takeSteps(JsonArray trace, int tracedSteps) {
    var settler = new Settler(run);
    List<Node> steps = run.scenario.children("steps");
    for (int i = 0; i < steps.size() && !run.isOver(); i++) {
      place = "steps[" + i + "]";
      run.clock.forgiveLateness();
      currentStep = i;
      run.interpreter.perform(steps.get(i), Frame.SCRIPT);
      currentStep = -1;
      settler.awaitSettled();
      run.lookForDeliberateDifferences();
      if (i < tracedSteps) {
        trace.add(run.fields.traceFrame());
      }
      run.clock.mainSawSettled();
    }
  }
}
