import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Turns what the probe reports during one run into events. */
final class Recorder implements BiConsumer<String, Object[]> {
    private record Frame(Method method, Object[] arguments, Map<String, Object> values, boolean wasConsistent) {}

    final List<Event> events = new ArrayList<>();
    private final Program program;
    private final Instance instance;
    private final Deque<Frame> stack = new ArrayDeque<>();
    private Throwable lastThrown;

    Recorder(Program program, Instance instance) {
        this.program = program;
        this.instance = instance;
    }

    @Override
    public void accept(String report, Object[] details) {
        switch (report) {
            case "enter" -> enter(
                    program.method((String) details[0]).orElseThrow(), Arrays.copyOfRange(details, 1, details.length));
            case "exit" -> leave(details[0], true);
            case "threw" -> threw((Throwable) details[0]);
            case "passed" -> passed((Throwable) details[0]);
            case "step" -> step();
            default -> throw new IllegalArgumentException(report);
        }
    }

    /** Returns what the method's precondition can read. There is no state before the initialiser. */
    Map<String, Object> valuesOnEntry(Method method, Object[] arguments) {
        Map<String, Object> values = method == program.initialiser() ? new HashMap<>() : instance.state();
        for (int i = 0; i < arguments.length; i++)
            values.put(method.parameters.get(i).name(), instance.valueOf(arguments[i]));
        return values;
    }

    void enter(Method method, Object[] arguments) {
        Map<String, Object> values = valuesOnEntry(method, arguments);
        boolean isConsistent = method == program.initialiser() || Formula.allHold(program.invariants, values);
        stack.push(new Frame(method, arguments, values, isConsistent));
        events.add(new Event.Entered(method, values));
        if (method == program.initialiser()) events.add(new Event.Inconsistent());
    }

    void leave(Object result, boolean isNormal) {
        Frame frame = stack.pop();
        Map<String, Object> state = instance.state();
        Map<String, Object> values = new HashMap<>(frame.values());
        program.abstractNames().forEach(name -> values.put(name + "'", state.get(name)));
        for (int i = 0; i < frame.arguments().length; i++) {
            Object afterwards = frame.arguments()[i] instanceof int[] array ? array.clone() : null;
            values.put(frame.method().parameters.get(i).name() + "'", afterwards);
        }
        values.put("result", instance.valueOf(result));
        events.add(new Event.Left(frame.method(), values, state, isNormal, frame.wasConsistent()));
    }

    void threw(Throwable exception) {
        passed(exception);
        leave(null, false);
    }

    private void step() {
        if (!Formula.allHold(program.invariants, instance.state())) events.add(new Event.Inconsistent());
    }

    /** Records an exception the first time that it reaches a handler, which is before any other event. */
    private void passed(Throwable exception) {
        if (exception == lastThrown || "explicit".equals(exception.getMessage())) return;
        lastThrown = exception;
        List<Integer> lines = new ArrayList<>();
        String jdkMethod = null;
        for (StackTraceElement frame : exception.getStackTrace()) {
            if (frame.getClassName().startsWith(program.packageName() + ".")) {
                lines.add(frame.getLineNumber());
            } else if (lines.isEmpty()) {
                jdkMethod = frame.getMethodName();
            }
        }
        events.add(new Event.Thrown(exception, lines, jdkMethod));
    }
}
