import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Compares a program's runs with its verdicts.
 *
 * <p>A proof may assume every obligation before it, so a run counts only as far as its first failure.
 * That failure shows a wrong verdict unless an obligation that could cover it is refuted or unknown.
 */
final class Judge {
    /** These are the rules whose failures a run shows. */
    private static final Set<String> OBSERVED_RULES =
            Set.of("ensures", "modifies", "invariant", "requires", "exception");

    record Wrong(String kind, Method method, String evidence) {}

    private record Failure(String rule, Method method, String description, Predicate<Obligation> isCoveredBy) {}

    private final Program program;
    private final List<Obligation> unproved;
    private final List<Obligation> obligations;
    private final Map<Method, Wrong> wrong = new LinkedHashMap<>();
    /** These methods have a run with a failure, or with an exception that a verifier may count as one. */
    private final Set<Method> refutable = new HashSet<>();

    private int failingRuns;

    Judge(Program program, List<Run> runs, List<Obligation> obligations) {
        this.program = program;
        this.obligations = obligations;
        unproved = obligations.stream()
                .filter(obligation -> !obligation.isProved())
                .toList();
        runs.forEach(this::checkProofs);
        program.methods.forEach(method -> checkRefutations(method, runs));
    }

    /** Returns at most one wrong verdict for each method. */
    List<Wrong> wrongVerdicts() {
        return List.copyOf(wrong.values());
    }

    int failingRuns() {
        return failingRuns;
    }

    private void checkProofs(Run run) {
        List<Method> entered = new ArrayList<>();
        boolean isExcused = false;
        for (Event event : run.events()) {
            List<Failure> failures = List.of();
            if (event instanceof Event.Entered entry) {
                failures = onEntry(entry, List.copyOf(entered));
                entered.add(entry.method());
                isExcused |= unproved.stream().anyMatch(obligation -> isHiddenPremise(obligation, entry.method()));
            } else if (event instanceof Event.Left exit) {
                failures = onExit(exit);
            } else if (event instanceof Event.Inconsistent) {
                // The run does not show at which calls the verifier demands the invariants.
                isExcused |= unproved.stream()
                        .anyMatch(obligation -> obligation.rule().equals("invariant") && isOfAny(obligation, entered));
            } else if (event instanceof Event.Thrown thrown) {
                refutable.add(run.method());
                // A class stays unusable once its initialiser has failed, which an earlier run has shown.
                if (thrown.exception() instanceof NoClassDefFoundError) return;
                Predicate<Obligation> check = obligation -> isCheckFor(obligation, thrown);
                isExcused |= unproved.stream().anyMatch(check);
                if (isFailure(thrown, run)) {
                    failures = List.of(new Failure(
                            "exception",
                            run.method(),
                            thrown.exception() + " at line " + thrown.lines().get(0),
                            check));
                }
            }
            if (failures.isEmpty()) continue;
            failingRuns++;
            refutable.add(run.method());
            if (!isExcused
                    && failures.stream().noneMatch(failure -> unproved.stream().anyMatch(failure.isCoveredBy()))) {
                Failure first = failures.get(0);
                String evidence = String.join("; ", run.history()) + ": " + first.description();
                wrong.putIfAbsent(first.method(), new Wrong("proved " + first.rule(), run.method(), evidence));
            }
            return;
        }
    }

    private List<Failure> onEntry(Event.Entered entry, List<Method> callers) {
        Method callee = entry.method();
        if (Formula.allHold(callee.requires, entry.values())) return List.of();
        String description = callee.name + " does not get what it requires, with a = "
                + entry.values().get("a");
        return List.of(new Failure(
                "requires",
                callee,
                description,
                obligation -> obligation.rule().equals("requires")
                        && (isOfAny(obligation, callers) || isOf(obligation, callee))));
    }

    private List<Failure> onExit(Event.Left exit) {
        List<Failure> failures = new ArrayList<>();
        Method method = exit.method();
        if (exit.isNormal()) {
            for (Formula formula : method.ensures) {
                if (formula.holds(exit.values())) continue;
                Object result = exit.values().get("result");
                String ending = result == null ? "returns" : "returns " + Runner.describe(result);
                failures.add(failure("ensures", method, ending + " without `" + formula.text() + "`"));
            }
        }
        if (!exit.wasConsistent()) return failures;
        String ending = exit.isNormal() ? "returns" : "throws";
        for (Formula invariant : program.invariants) {
            if (!invariant.holds(exit.state()))
                failures.add(failure("invariant", method, ending + " without `" + invariant.text() + "`"));
        }
        for (String name : program.abstractNames()) {
            if (method.hasFrame()
                    && !method.modifies.contains(name)
                    && !exit.values().get(name).equals(exit.state().get(name))) {
                failures.add(failure("modifies", method, ending + " with `" + name + "` changed"));
            }
        }
        return failures;
    }

    private Failure failure(String rule, Method method, String description) {
        return new Failure(
                rule,
                method,
                method.name + " " + description,
                obligation -> obligation.rule().equals(rule) && isOf(obligation, method));
    }

    /**
     * Tells whether an exception is a failure. One that is caught is not. One from the JDK is only if
     * an obligation names the method that threw it, since the verifier may follow it as a throw instead.
     */
    private boolean isFailure(Event.Thrown thrown, Run run) {
        if (thrown.exception() != run.uncaught() || thrown.lines().isEmpty()) return false;
        return thrown.jdkMethod() == null
                || obligations.stream()
                        .anyMatch(obligation -> isCheckFor(obligation, thrown)
                                && obligation.claim().contains("`" + thrown.jdkMethod() + "`")
                                && !obligation.claim().contains("null"));
    }

    /** HotSpot leaves out the stack of an exception that hot code often throws, and then any line may be the one. */
    private static boolean isCheckFor(Obligation obligation, Event.Thrown thrown) {
        return obligation.rule().equals("exception")
                && (thrown.lines().isEmpty() || thrown.lines().contains(obligation.line()));
    }

    /** Tells whether the method's proofs may rest on an obligation whose failure no run would show. */
    private boolean isHiddenPremise(Obligation obligation, Method method) {
        return !OBSERVED_RULES.contains(obligation.rule()) && (obligation.isOfClass() || isOf(obligation, method));
    }

    private void checkRefutations(Method method, List<Run> runs) {
        long count = runs.stream().filter(run -> run.method() == method).count();
        if (!method.isExhaustive || refutable.contains(method) || count == 0) return;
        boolean breaksInvariants = runs.stream()
                .anyMatch(run -> run.method() == method && run.events().contains(new Event.Inconsistent()));
        for (Obligation obligation : unproved) {
            // The verifier may demand the invariants at a call in the middle, where the runs do not check them.
            if (breaksInvariants
                    && obligation.rule().equals("invariant")
                    && !obligation.claim().contains("afterwards")) continue;
            if (obligation.isRefuted()
                    && hasSubject(obligation, method)
                    && OBSERVED_RULES.contains(obligation.rule())) {
                String evidence = obligation.describe() + ", but none of all its " + count + " runs fails";
                wrong.putIfAbsent(method, new Wrong("refuted " + obligation.rule(), method, evidence));
            }
        }
    }

    private boolean isOfAny(Obligation obligation, List<Method> methods) {
        return methods.stream().anyMatch(method -> isOf(obligation, method));
    }

    private boolean isOf(Obligation obligation, Method method) {
        if (hasSubject(obligation, method)) return true;
        return switch (method.shape) {
            case CLASS_INITIALISER -> obligation.isOfClass();
            case INTERFACE -> obligation.claim().contains("Source") || method.lines.contains(obligation.line());
            case LAMBDA, ANONYMOUS, NESTED -> method.lines.contains(obligation.line());
            default -> false;
        };
    }

    private boolean hasSubject(Obligation obligation, Method method) {
        return obligation.subject().startsWith(program.className() + "." + method.name + "(");
    }
}
