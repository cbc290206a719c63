import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Runs a program, both along random sequences of calls and from every state that its invariants allow. */
final class Runner {
    private static final int SEQUENCE_LENGTH = 6;
    private static final int MOST_INPUTS = 64;

    private final Program program;
    private final TracedClasses classes;
    private final Dice dice;
    private final List<Method> callable;
    private final List<Run> runs = new ArrayList<>();
    private final List<String> history = new ArrayList<>();
    private Instance instance;

    private Runner(Program program, TracedClasses classes) {
        this.program = program;
        this.classes = classes;
        dice = program.dice;
        callable = program.methods.stream()
                .filter(method -> method.hasFrame() || method.shape.isIndirect())
                .toList();
    }

    static List<Run> run(Program program, TracedClasses classes) throws ReflectiveOperationException {
        Runner runner = new Runner(program, classes);
        int sequences = program.hasInitialisers ? 6 : program.fields.isEmpty() ? 1 : 2;
        for (int i = 0; i < sequences; i++) runner.sequence();
        runner.everyState();
        return runner.runs;
    }

    private void sequence() throws ReflectiveOperationException {
        instance = new Instance(program, classes.freshLoader());
        history.clear();
        call(program.initialiser(), randomInput(program.initialiser()), false);
        for (int i = 0; i < SEQUENCE_LENGTH && isConsistent(); i++) {
            Method method = dice.pick(callable);
            call(method, randomInput(method), program.hasInterrupts && dice.chance(30));
        }
    }

    /** Sets the fields directly, since a verdict is about all states that satisfy the invariants. */
    private void everyState() throws ReflectiveOperationException {
        instance = new Instance(program, classes.freshLoader());
        for (List<Object> input : inputs(program.initialiser())) {
            history.clear();
            call(program.initialiser(), input, false);
            String start = history.get(0);
            for (int counter = 0; counter < (program.hasField("x") ? 3 : 1); counter++) {
                for (int on = 0; on < (program.hasField("isOn") ? 2 : 1); on++) {
                    for (int open = 0; open < (program.hasNodes ? 4 : 1); open++)
                        everyCall(start, counter, on == 1, open);
                }
            }
        }
    }

    private void everyCall(String start, int counter, boolean isOn, int openNodes) throws ReflectiveOperationException {
        instance.force(counter, isOn, openNodes);
        if (!isConsistent()) return;
        List<String> state = new ArrayList<>();
        if (program.hasField("x")) state.add("x = y = " + counter);
        if (program.hasField("isOn")) state.add("isOn = " + isOn);
        if (program.hasNodes) state.add(Program.OPEN + " = " + instance.state().get(Program.OPEN));
        for (Method method : callable) {
            for (List<Object> input : inputs(method)) {
                for (boolean isInterrupted : program.hasInterrupts ? List.of(false, true) : List.of(false)) {
                    instance.force(counter, isOn, openNodes);
                    history.clear();
                    history.add(start);
                    history.addAll(state);
                    call(method, input, isInterrupted);
                }
            }
        }
    }

    private boolean isConsistent() {
        return Formula.allHold(program.invariants, instance.state());
    }

    private List<Object> randomInput(Method method) {
        return method.parameters.stream()
                .map(parameter -> dice.pick(parameter.values()))
                .toList();
    }

    /** Returns every combination of the parameters' values, or a sample if they are too many. */
    private List<List<Object>> inputs(Method method) {
        List<List<Object>> inputs = new ArrayList<>(List.of(List.of()));
        for (Parameter parameter : method.parameters) {
            List<List<Object>> longer = new ArrayList<>();
            for (List<Object> input : inputs) {
                for (Object value : parameter.values()) {
                    List<Object> extended = new ArrayList<>(input);
                    extended.add(value);
                    longer.add(extended);
                }
            }
            inputs = longer;
        }
        while (inputs.size() > MOST_INPUTS) {
            method.isExhaustive = false;
            inputs.remove(dice.between(0, inputs.size() - 1));
        }
        return inputs;
    }

    /** Calls the method and records the run, unless its precondition does not hold. */
    private void call(Method method, List<Object> input, boolean isInterrupted) throws ReflectiveOperationException {
        Recorder recorder = new Recorder(program, instance);
        Object[] arguments = instance.arguments(method, input);
        if (!Formula.allHold(method.requires, recorder.valuesOnEntry(method, arguments))) return;
        classes.listen(recorder);
        boolean reportsItself = method.shape == Method.Shape.CALLEE;
        if (!reportsItself) recorder.enter(method, arguments);
        if (isInterrupted) {
            history.add("interrupt");
            Thread.currentThread().interrupt();
        }
        history.add(method.name + input.stream().map(Runner::describe).collect(Collectors.joining(", ", "(", ")")));
        Throwable uncaught = null;
        try {
            Object result = instance.call(method, arguments);
            if (!reportsItself) recorder.leave(result, true);
        } catch (InvocationTargetException e) {
            uncaught = e.getCause();
            if (!reportsItself) recorder.threw(uncaught);
        } finally {
            Thread.interrupted();
        }
        runs.add(new Run(method, List.copyOf(history), recorder.events, uncaught));
    }

    static String describe(Object value) {
        if (value instanceof int[] elements) return Arrays.toString(elements);
        if (value instanceof Character character) return Integer.toString(character);
        return value instanceof String text ? '"' + text + '"' : String.valueOf(value);
    }
}
